"""An explanation as text."""

import os
import textwrap
from typing import List

import tf1compat
from tf1compat.explain.explanation import Explanation
from tf1compat.explain.parts import Part

_ROOT = os.path.dirname(os.path.dirname(os.path.abspath(tf1compat.__file__)))


def as_text(explanation: Explanation) -> str:
    lines = [explanation.name, _paragraph(f"{explanation.releases} {explanation.today}", "  ")]
    if explanation.differences:
        lines += ["", "What changed, and in which release:"]
        lines += [_paragraph(what, f"  {version!s:<6}") for version, what in explanation.differences]
    if explanation.parts is None:
        return "\n".join(lines)
    own = [line for part in explanation.parts if not part.is_borrowed for line in _part_lines(part)]
    borrowed = [line for part in explanation.parts if part.is_borrowed for line in _part_lines(part)]
    lines += ["", "The parts of its shim:", *own] if own else ["", "It has no shim of its own."]
    if borrowed:
        lines += ["", "Shims of what it calls or inherits:", *borrowed]
    if own or borrowed:
        lines += ["", f"The files are below {_ROOT}."]
    return "\n".join(lines)


def _part_lines(part: Part) -> List[str]:
    role, reason = part.role, part.reason
    if part.before:
        role += f", for releases before {part.before.since}"
        if part.is_borrowed and not reason:
            reason = f"Since then, {part.before.what}."
    place = f"  {os.path.relpath(part.location.file, _ROOT)}:{part.location.line}"
    return [place, _paragraph(f"{role[0].upper()}{role[1:]}. {reason}", " " * 6)]


def _paragraph(text: str, prefix: str) -> str:
    indent = " " * len(prefix)
    return textwrap.fill(text, 100, initial_indent=prefix, subsequent_indent=indent, break_long_words=False)
