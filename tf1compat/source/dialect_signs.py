"""What in one file speaks for Python 2, or for Python 3."""

import ast
import enum
import re
from pathlib import Path
from typing import AbstractSet, Iterator, List, Mapping, NamedTuple, Sequence, Tuple

from tf1compat.source import python2_idioms, python3_features
from tf1compat.source.contexts import Context, main_block_of
from tf1compat.source.files import read_text
from tf1compat.source.findings import Finding, Place
from tf1compat.source.nodes import called_name, name_of
from tf1compat.source.python2.names import is_python2_name
from tf1compat.source.reading import ParsedCode
from tf1compat.source.uses import Use


class Strength(enum.IntEnum):
    """How much a sign counts, strongest first. The strongest sign in a program decides its dialect.

    What one Python cannot even import comes first. A program that was ported keeps some of Python 2's idioms in
    code that it never runs, so Python 3's features outweigh those, and anything outweighs an idiom in a branch.
    """

    PYTHON2_SYNTAX = enum.auto()
    PYTHON3_SYNTAX = enum.auto()
    PYTHON2_IMPORT = enum.auto()
    PYTHON3_FEATURE = enum.auto()
    PYTHON2_SHEBANG = enum.auto()
    PYTHON3_SHEBANG = enum.auto()
    PYTHON2_IDIOM = enum.auto()
    PYTHON2_PIN = enum.auto()
    PYTHON3_PIN = enum.auto()
    PYTHON3_HABIT = enum.auto()
    PYTHON2_IDIOM_IN_BRANCH = enum.auto()

    @property
    def is_python2(self) -> bool:
        return self.name.startswith("PYTHON2")

    @property
    def is_syntax(self) -> bool:
        return self.name.endswith("SYNTAX")


class Sign(NamedTuple):
    strength: Strength
    finding: Finding
    context: Context = Context()
    #: It is no sign in a program that defines or imports one of these names.
    unless: Tuple[str, ...] = ()


def signs_in(
    path: Path,
    units: Sequence[ParsedCode],
    contexts: Mapping[ast.AST, Context],
    uses: Sequence[Use],
    bound: AbstractSet[str],
) -> List[Sign]:
    """Return the signs in a file whose code binds the names `bound`."""
    signs = [*_signs_in_syntax(path, units), *_signs_in_names(uses), *_signs_in_code(path, units, contexts, bound)]
    return signs + list(_signs_in_text(path)) if units and path.suffix != ".ipynb" else signs


def _signs_in_syntax(path: Path, units: Sequence[ParsedCode]) -> Iterator[Sign]:
    for unit in units:
        line = unit.python2_line or python3_features.line_of_python3_syntax(unit.tree)
        if line is not None:
            strength = Strength.PYTHON2_SYNTAX if unit.python2_line else Strength.PYTHON3_SYNTAX
            message = f"only Python {2 if strength.is_python2 else 3} accepts this line"
            yield Sign(strength, Finding(Place(str(path), line, unit.cell), "syntax", "python", message))


def _signs_in_names(uses: Sequence[Use]) -> Iterator[Sign]:
    for use in uses:
        if is_python2_name(use.path):
            strength = Strength.PYTHON2_IMPORT if use.is_import else Strength.PYTHON2_IDIOM
        elif python3_features.NAMES.fullmatch(use.path):
            strength = Strength.PYTHON3_FEATURE
        elif use.path.partition(".")[0] in python3_features.BACKPORTED_MODULES:
            strength = Strength.PYTHON3_HABIT
        else:
            continue
        message = f"only Python {2 if strength.is_python2 else 3} has {use.path}"
        yield Sign(strength, Finding(use.place, "name", use.path, message), use.context)


def _signs_in_code(
    path: Path, units: Sequence[ParsedCode], contexts: Mapping[ast.AST, Context], bound: AbstractSet[str]
) -> Iterator[Sign]:
    idioms = python2_idioms.Idioms(contexts, bound)
    cells = {id(unit.tree): unit.cell for unit in units}
    cell = None
    for node, context in contexts.items():
        cell = cells.get(id(node), cell)
        idiom = idioms.idiom_at(node)
        if idiom is not None:
            strength, message = Strength.PYTHON2_IDIOM, idiom.message
        elif python3_features.is_python3_call(node, bound):
            strength, message = Strength.PYTHON3_FEATURE, "only Python 3 takes this call"
        elif python3_features.prints_several_values(node, bound):
            strength, message = Strength.PYTHON3_HABIT, "print is called as in Python 3"
        else:
            continue
        place = Place(str(path), getattr(node, "lineno", 1), cell)
        finding = Finding(place, "idiom", called_name(node) or name_of(node), message)
        yield Sign(strength, finding, context, idiom.unless if idiom else ())


def _signs_in_text(path: Path) -> Iterator[Sign]:
    source = read_text(path)
    shebang = re.match(r"#!.*\bpython([23])", source.text)
    if shebang is not None:
        finding = Finding(Place(str(path), 1), "shebang", "python", f"the first line asks for Python {shebang[1]}")
        yield Sign(Strength[f"PYTHON{shebang[1]}_SHEBANG"], finding, Context(inside=(main_block_of(path),)))
    declares_encoding = source.encoding != "utf-8" or re.match(r"(?:.*\n)?.*coding[:=]", source.text)
    if not source.text.isascii() and not declares_encoding:
        finding = Finding(Place(str(path), 1), "dialect", "python", "it is not ASCII, and has no coding line")
        yield Sign(Strength.PYTHON3_HABIT, finding)
