"""Which lines of an edited file stand for which lines of the original."""

import difflib
from typing import Dict, List, Set


class LineMap:
    """Compares two versions of a file. Lines are counted from 1."""

    def __init__(self, before: bytes, after: bytes) -> None:
        self._before, self._after = before.splitlines(), after.splitlines()
        self._edits = difflib.SequenceMatcher(None, self._before, self._after, autojunk=False).get_opcodes()
        self._kept: Dict[int, int] = {}
        for tag, start, end, new_start, new_end in self._edits:
            if tag == "equal":
                self._kept.update(zip(range(start + 1, end + 1), range(new_start + 1, new_end + 1)))

    @property
    def length_before(self) -> int:
        return len(self._before)

    @property
    def changed_count(self) -> int:
        """How many lines of the original have been changed, moved or deleted."""
        return len(self._before) - len(self._kept)

    @property
    def new_lines(self) -> Set[int]:
        """The lines of the edited file that the original did not have."""
        return set(range(1, len(self._after) + 1)) - set(self._kept.values())

    def in_place(self, line: int) -> int:
        """Return what has become of a line, if the edits have left the statements in their order."""
        for _, start, end, new_start, new_end in self._edits:
            if start < line <= end and end - start == new_end - new_start:
                return line - start + new_start
            if start < line <= end:
                return self._most_like(line, list(range(new_start + 1, new_end + 1))) or max(new_start, 1)
        return max(len(self._after), 1)

    def anywhere(self, line: int) -> int:
        """Return what has become of a line that may also have been moved."""
        if line in self._kept or line > len(self._before):
            return self.in_place(line)
        return self._most_like(line, sorted(self.new_lines), at_least=0.6) or self.in_place(line)

    def _most_like(self, line: int, candidates: List[int], at_least: float = 0.0) -> int:
        """Return the candidate whose text is closest to that of the original's line, or 0."""
        texts = {self._after[number - 1].strip(): number for number in reversed(candidates)}
        closest = difflib.get_close_matches(self._before[line - 1].strip(), texts, 1, at_least)
        return texts[closest[0]] if closest else 0
