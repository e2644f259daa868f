"""The places that a port leaves to its user."""

from typing import Dict, Iterator, NamedTuple, Tuple

import libcst as cst

from tf1compat.port.files import File


class Problem(NamedTuple):
    file: File
    node: cst.CSTNode
    text: str

    @property
    def line(self) -> int:
        return self.file.line(self.node)


class Problems:
    def __init__(self) -> None:
        self._found: Dict[Tuple[cst.CSTNode, str], Problem] = {}

    def add(self, file: File, node: cst.CSTNode, text: str) -> None:
        self._found.setdefault((node, text), Problem(file, node, text))

    def __iter__(self) -> Iterator[Problem]:
        return iter(sorted(self._found.values(), key=lambda problem: (problem.file.name, problem.line)))
