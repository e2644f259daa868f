"""Respelling Python 2's syntax, builtins and modules with fissix."""

import ast
import re
from pathlib import Path

from fissix import refactor

from tf1compat.source.python2.syntax import python3_text

# Not those that put list() around a result, as they do so wherever they are in doubt.
_FIXERS = """
    apply asserts basestring execfile funcattrs getcwdu has_key imports imports2 input intern isinstance itertools
    itertools_imports long methodattrs next nonzero operator raw_input reduce renames standarderror sys_exc throw types
    unicode urllib xreadlines
"""
_SETS_DEFAULT_ENCODING = re.compile(r"^(reload\(sys\)|sys\.setdefaultencoding\(.*\))[ \t]*\r?\n", re.MULTILINE)


def respelled(text: str, path: Path, is_in_package: bool) -> str:
    """Return the source in Python 3's spelling. In a package, an import of a file beside `path` becomes relative."""
    old, fixers = _SETS_DEFAULT_ENCODING.sub("", text), tuple(_FIXERS.split())
    new = python3_text(old, fixers, keep_tabs=True)
    try:
        ast.parse(new)
    except IndentationError:  # Python 2 let tabs and spaces mix.
        new = python3_text(old, fixers)
    if is_in_package:
        tool = refactor.RefactoringTool(["fissix.fixes.fix_import"], {"print_function": True})
        new = str(tool.refactor_string(new + "\n", str(path)))[:-1]
    return re.sub(r"\bimport pickle as pickle\b", "import pickle", new)
