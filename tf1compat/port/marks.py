"""Marking the places that are left to do with comments in the code."""

import contextlib
import io
import re
import tokenize
from pathlib import Path
from typing import Dict, List, NamedTuple, Sequence, Tuple

from tf1compat.source.files import decode
from tf1compat.source.findings import printable

MARK = "# TODO(port): "
_BETWEEN_STATEMENTS = (tokenize.COMMENT, tokenize.NL, tokenize.INDENT, tokenize.DEDENT, tokenize.ENCODING)


class Leftover(NamedTuple):
    """Something that the user has to do by hand, at a line of the ported file."""

    path: Path
    line: int
    text: str


def marked(source: bytes, leftovers: Sequence[Leftover]) -> Tuple[bytes, List[Leftover]]:
    """Put a comment above each statement that has a leftover. Return the new source, and the leftovers' new lines."""
    lines, encoding = source.splitlines(keepends=True), decode(source).encoding.replace("-sig", "")
    starts = _statement_starts(source)
    comments: Dict[int, List[str]] = {}
    for leftover in leftovers:
        above = comments.setdefault(starts.get(leftover.line, leftover.line), [])
        above += [leftover.text] if leftover.text not in above else []

    newline = b"\r\n" if lines and lines[0].endswith(b"\r\n") else b"\n"
    for start in sorted(comments, reverse=True):
        line = lines[start - 1] if start <= len(lines) else b""
        lead = re.match(rb"(\xef\xbb\xbf)?([ \t]*)", line)
        assert lead
        byte_order_mark, indent = lead[1] or b"", lead[2]
        added = [indent + (MARK + printable(text)).encode(encoding, "backslashreplace") for text in comments[start]]
        lines[start - 1 : start] = [byte_order_mark + newline.join([*added, line[len(byte_order_mark) :]])]

    def moved(line: int) -> int:
        return line + sum(len(texts) for start, texts in comments.items() if start <= line)

    return b"".join(lines), [leftover._replace(line=moved(leftover.line)) for leftover in leftovers]


def _statement_starts(source: bytes) -> Dict[int, int]:
    """Return for each line of a statement the line on which that statement begins."""
    starts: Dict[int, int] = {}
    start = 0
    with contextlib.suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.tokenize(io.BytesIO(source).readline):
            if token.type == tokenize.NEWLINE:
                starts.update(dict.fromkeys(range(start, token.end[0] + 1), start))
                start = 0
            elif not start and token.type not in _BETWEEN_STATEMENTS:
                start = token.start[0]
    return starts
