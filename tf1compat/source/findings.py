"""Something that was found in the user's files, and where."""

from typing import NamedTuple, Optional


class Place(NamedTuple):
    file: str
    line: int
    #: In a notebook, the cell, counted from 1; `line` then counts within it.
    cell: Optional[int] = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.cell is None else f"{self.file}:cell {self.cell}:{self.line}"


class Finding(NamedTuple):
    place: Place
    #: Such as "name", "syntax" or "pin".
    category: str
    #: The name, package or file that it is about.
    subject: str
    message: str

    def __str__(self) -> str:
        """Return the finding as one line, in which no file name can reach a terminal as control codes."""
        return printable(f"{self.place}: {self.message}")


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)
