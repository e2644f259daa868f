"""Lines of generated source, and the comments that point back to the old script."""

from typing import Iterator, List, NamedTuple, Optional

from tf1compat.locations import Location
from tf1compat.port.naming import place

_STATEMENTS_PER_COMMENT = 10
_LARGEST_GAP = 15


class Statement(NamedTuple):
    lines: List[str]
    location: Optional[Location] = None


def indented(lines: List[str]) -> List[str]:
    return [f"    {line}" if line else line for line in lines]


def commented(statements: List[Statement], folder: str) -> List[str]:
    lines: List[str] = []
    for block in _blocks(statements):
        located = [it.location for it in block if it.location]
        if located:
            first, last = min(located), max(located)
            lines.append(f"# {place(first, folder)}" + f"-{last.line}" * (last != first))
        lines += [line for it in block for line in it.lines]
    return lines


def _blocks(statements: List[Statement]) -> Iterator[List[Statement]]:
    """Runs of statements from nearby lines of one file. A `with` has comments inside, and so ends a run."""
    block: List[Statement] = []
    for statement in statements:
        here, seen = statement.location, [it.location for it in block if it.location]
        is_far = here and seen and (here.file != seen[-1].file or abs(here.line - seen[-1].line) > _LARGEST_GAP)
        is_full = here and len(seen) >= _STATEMENTS_PER_COMMENT
        if is_far or is_full or (block and block[-1].lines[0].startswith("with ")):
            yield block
            block = []
        block.append(statement)
    yield block
