"""Python 2's `re`. Classes such as `\\w` knew only ASCII unless asked, and empty matches counted for less."""

import functools
import re
from string import ascii_letters
from typing import Any, List, Pattern, Union

from tf1compat.aliases import Function
from tf1compat.source.python2.text import Text, as_text, has_high_bytes

_PatternOrText = Union[Text, Pattern[str]]
_Replacement = Union[Text, Function]

_INLINE_FLAGS = re.compile(r"\(\?[iLmsux]+\)")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_HIGH_BYTE = re.compile(r"\\\\|\\x([89a-fA-F][0-9a-fA-F])")
_LETTERS_OF_PATTERNS, _LETTERS_OF_TEMPLATES = "AbBdDsSwWZafnrtvx", "abfgnrtv"


@functools.lru_cache(maxsize=512)
def compile(pattern: _PatternOrText, flags: int = 0) -> Pattern[str]:
    if not isinstance(pattern, (str, bytes)):
        return pattern
    inline = _INLINE_FLAGS.findall(as_text(pattern))  # They could stand anywhere.
    text = "".join(inline) + _INLINE_FLAGS.sub("", as_text(pattern))
    text = _ESCAPE.sub(lambda escape: escape[1] if _is_unknown(escape[1], _LETTERS_OF_PATTERNS) else escape[0], text)
    is_unicode = flags & re.UNICODE or any("u" in group for group in inline)
    return re.compile(text, flags & ~re.LOCALE | (0 if is_unicode else re.ASCII))


def _is_unknown(escaped: str, known_letters: str) -> bool:
    """Return whether a backslash before this character is an error now."""
    return escaped in ascii_letters and escaped not in known_letters


def suited_to(string: Text, pattern: Pattern[str]) -> Pattern[str]:
    """Return the pattern in which an escape such as `\\xe9` means a byte, if the string has such bytes."""
    if "\\x" not in pattern.pattern or not has_high_bytes(as_text(string)):
        return pattern
    text = _HIGH_BYTE.sub(lambda escape: "\\udc" + escape[1] if escape[1] else escape[0], pattern.pattern)
    return re.compile(text, pattern.flags)


def _replacement(repl: _Replacement) -> Any:
    if callable(repl):
        return lambda found: as_text(repl(found))
    return _ESCAPE.sub(
        lambda escape: "\\" + escape[0] if _is_unknown(escape[1], _LETTERS_OF_TEMPLATES) else escape[0], as_text(repl)
    )


def split(pattern: _PatternOrText, string: Text, maxsplit: int = 0, flags: int = 0) -> List[Any]:
    """Split a string, but not at an empty match."""
    text = as_text(string)
    matches = [found for found in suited_to(text, compile(pattern, flags)).finditer(text) if found.group()]
    pieces, start = [], 0
    for found in matches[: maxsplit or None]:
        pieces += [text[start : found.start()], *found.groups()]
        start = found.end()
    return [*pieces, text[start:]]


def subn(pattern: _PatternOrText, repl: _Replacement, string: Text, count: int = 0, flags: int = 0) -> tuple:
    """Replace matches, but not an empty one right after another match."""
    compiled, text, repl = suited_to(string, compile(pattern, flags)), as_text(string), _replacement(repl)
    if not compiled.match(""):
        return compiled.subn(repl, text, count)
    pieces, start, replaced = [], 0, 0
    for found in compiled.finditer(text):
        if (found.group() or found.start() > start or not replaced) and (not count or replaced < count):
            pieces += [text[start : found.start()], repl(found) if callable(repl) else found.expand(repl)]
            start, replaced = found.end(), replaced + 1
    return "".join(pieces) + text[start:], replaced


def sub(pattern: _PatternOrText, repl: _Replacement, string: Text, count: int = 0, flags: int = 0) -> str:
    return subn(pattern, repl, string, count, flags)[0]


def _searching(method: str) -> Function:
    return lambda pattern, string, flags=0: getattr(suited_to(string, compile(pattern, flags)), method)(as_text(string))


match, search, findall, finditer = map(_searching, ("match", "search", "findall", "finditer"))
