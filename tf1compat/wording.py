"""The phrases that the commands' reports share."""

from typing import Iterable, List


def counted(number: int, noun: str) -> str:
    """Return the number with its noun, as in "1 file" and "2 files"."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def abridged(names: Iterable[str], shown: int = 3) -> str:
    """Join the first few distinct names with commas, and say how many more there are."""
    distinct = list(dict.fromkeys(names))
    text = ", ".join(distinct[:shown])
    return f"{text} and {len(distinct) - shown} more" if len(distinct) > shown else text


def first_lines(lines: Iterable[str], shown: int = 10) -> List[str]:
    """Return the first lines of a list in a report, with a last line that says where to find the rest."""
    lines = list(lines)
    return [*lines[:shown], f"and {len(lines) - shown} more, which --json lists"] if len(lines) > shown else lines
