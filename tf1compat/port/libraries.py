"""Respelling what NumPy, SciPy and other libraries have renamed or dropped since the program was written."""

import functools
from pathlib import Path
from typing import AbstractSet, Dict, List, NamedTuple, Optional, Set, Tuple

import libcst as cst

from tf1compat import old_libs
from tf1compat.old_libs import networkx
from tf1compat.old_libs.tables import LIBRARIES, LibraryTable, tables_of
from tf1compat.port import syntax

#: The module that a port gets if it needs the image functions of `scipy.misc`.
IMAGES = "scipy_misc"
_REMOVED_CALLS = {"numpy.asfarray": "{numpy}.asarray({value}, float)", "numpy.asscalar": "{value}.item()"}
#: The functions whose sparse matrices have become arrays, for which `*` is no matrix product.
_SPARSE_MATRICES = [f"networkx.{name}" for name in networkx.MATRICES.split()]


def image_functions() -> bytes:
    return (Path(old_libs.__file__).with_name("scipy") / "misc.py").read_bytes()


@functools.lru_cache(maxsize=None)
def _tables() -> List[LibraryTable]:
    return [table for library in sorted(set(LIBRARIES.values())) for table in tables_of(library)]


@functools.lru_cache(maxsize=None)
def _new_names() -> Dict[str, str]:
    """Return "module:name" for each old dotted name that has merely moved."""
    rows = [row for table in _tables() for row in table.names.items()]
    targets = {old: new.replace(".misc:", f"{IMAGES}:") for old, new in rows if isinstance(new, str) and ":" in new}
    return {old: new for old, new in targets.items() if not new.startswith((".", "tf1compat"))}


@functools.lru_cache(maxsize=None)
def _new_modules() -> Dict[str, str]:
    """Return the module that has taken over all the names of each old one."""
    rows = [row for table in _tables() for row in table.modules.items()]
    only = {old: str(homes[0]) for old, homes in rows if "." in old and len(homes) == 1}
    return {old: home for old, home in only.items() if home.partition(".")[0] in LIBRARIES}


class Seen(NamedTuple):
    """What the old run has shown of one module. The sets hold its lines."""

    ragged: AbstractSet[Optional[int]] = frozenset()
    tied: AbstractSet[Optional[int]] = frozenset()
    is_version_0: bool = False


def with_new_names(source: bytes, seen: Seen) -> bytes:
    """Return a module for today's libraries."""
    last_words = {
        old.rpartition(".")[2].encode() for old in (*_new_names(), *_new_modules(), *_SPARSE_MATRICES, *_REMOVED_CALLS)
    }
    words = (*last_words, b".load(", b".as_matrix(", b"ExponentialMovingAverage")
    if not (seen.ragged or seen.tied or any(word in source for word in words)):
        return source
    try:
        return cst.MetadataWrapper(cst.parse_module(source)).visit(_Respelling(seen)).bytes
    except cst.ParserSyntaxError:
        return source  # The search for leftovers reports that.


def _home_of(module: str, name: str) -> Tuple[str, str]:
    """Return from which module, and by which name, something is imported today."""
    if f"{module}.{name}" in _new_modules():
        home, _, new = _new_modules()[f"{module}.{name}"].rpartition(".")
    else:
        unmoved = f"{_new_modules().get(module, module)}:{name}"
        home, _, new = _new_names().get(f"{module}.{name}", unmoved).partition(":")
    return (home, new) if home and new.isidentifier() else (module, name)


def _with_keyword(call: cst.Call, keyword: str, value: str) -> cst.Call:
    return call.with_changes(args=[*call.args, syntax.argument(syntax.expression(value), keyword)])


def _with_old_order(call: cst.Call, is_function: bool) -> cst.Call:
    """Return a call of `argsort` on wider keys, for which NumPy still has its old algorithm."""
    owner = cst.ensure_type(call.func, cst.Attribute).value
    if not is_function:
        widened = syntax.expression('{keys}.astype("longdouble")', keys=owner)
        return call.with_changes(func=call.func.with_changes(value=widened))
    widened = syntax.expression('{numpy}.asarray({keys}, "longdouble")', numpy=owner, keys=call.args[0].value)
    return call.with_changes(args=[call.args[0].with_changes(value=widened), *call.args[1:]])


class _Respelling(cst.CSTTransformer):
    METADATA_DEPENDENCIES = (cst.metadata.PositionProvider, cst.metadata.ParentNodeProvider)

    def __init__(self, seen: Seen) -> None:
        super().__init__()
        self._seen = seen
        #: The dotted name behind each imported one. The customary ones may also come in by `import *`.
        self._imported = {"np": "numpy", "numpy": "numpy", "scipy": "scipy"}
        self._wanted: Set[str] = set()

    def visit_Import(self, node: cst.Import) -> bool:
        for alias in node.names:
            name = alias.evaluated_name if alias.asname else alias.evaluated_name.partition(".")[0]
            self._imported[alias.evaluated_alias or name] = name
        return False

    def visit_ImportFrom(self, node: cst.ImportFrom) -> bool:
        return False

    def leave_ImportFrom(self, original_node: cst.ImportFrom, updated_node: cst.ImportFrom) -> cst.ImportFrom:
        if original_node.relative or not original_node.module or isinstance(original_node.names, cst.ImportStar):
            return updated_node
        module, homes, aliases = syntax.code(original_node.module), set(), []
        for alias in original_node.names:
            name = alias.evaluated_name
            self._imported[alias.evaluated_alias or name] = f"{module}.{name}"
            home, new = _home_of(module, name)
            renamed = alias.with_changes(name=cst.Name(new), asname=alias.asname or cst.AsName(cst.Name(name)))
            homes.add(home)
            aliases.append(alias if new == name else renamed)
        if len(homes) > 1:
            return updated_node
        return updated_node.with_changes(module=cst.parse_expression(homes.pop()), names=aliases)

    def _dotted(self, node: cst.CSTNode) -> Optional[str]:
        if isinstance(node, cst.Attribute):
            owner = self._dotted(node.value)
            return owner and f"{owner}.{node.attr.value}"
        return self._imported.get(node.value) if isinstance(node, cst.Name) else None

    def leave_Attribute(self, original_node: cst.Attribute, updated_node: cst.Attribute) -> syntax.Expression:
        module, _, name = _new_names().get(self._dotted(original_node) or "", "").partition(":")
        if not name:
            return updated_node
        if module == self._dotted(original_node.value):
            return updated_node.with_changes(attr=cst.Name(name))
        self._wanted.update([] if module == "builtins" else [module])
        return syntax.expression(name if module == "builtins" else f"{module}.{name}")

    def leave_Call(self, original_node: cst.Call, updated_node: cst.Call) -> cst.Call:
        name, keywords = (
            self._dotted(original_node.func),
            {given.keyword.value for given in original_node.args if given.keyword},
        )
        line = self.get_metadata(cst.metadata.PositionProvider, original_node).start.line
        parent = self.get_metadata(cst.metadata.ParentNodeProvider, original_node)
        holds_objects = "encoding" in keywords or (isinstance(parent, cst.Attribute) and parent.attr.value == "item")
        if name in ("numpy.array", "numpy.asarray") and len(original_node.args) == 1 and line in self._seen.ragged:
            return _with_keyword(updated_node, "dtype", "object")
        method = original_node.func.attr.value if isinstance(original_node.func, cst.Attribute) else None
        if method in ("argsort", "argpartition") and line in self._seen.tied:
            return _with_old_order(updated_node, is_function=name == f"numpy.{method}")
        if method == "as_matrix" and not original_node.args and "pandas" in self._imported.values():
            return syntax.expression("{table}.to_numpy(copy=True)", table=updated_node.func.value)
        if method == "ExponentialMovingAverage" and self._seen.is_version_0 and "zero_debias" not in keywords:
            return _with_keyword(_with_keyword(updated_node, "zero_debias", "True"), "first_count", "1")
        if name in _REMOVED_CALLS and len(original_node.args) == 1 and isinstance(updated_node.func, cst.Attribute):
            numpy, value = updated_node.func.value, syntax.operand(updated_node.args[0].value)
            return syntax.expression(_REMOVED_CALLS[name], numpy=numpy, value=value)
        if name in _SPARSE_MATRICES:
            self._wanted.add("scipy.sparse")
            return syntax.call("scipy.sparse.csr_matrix", updated_node)
        if name == "numpy.load" and holds_objects and "allow_pickle" not in keywords:
            return _with_keyword(updated_node, "allow_pickle", "True")
        return updated_node

    def leave_Module(self, original_node: cst.Module, updated_node: cst.Module) -> cst.Module:
        lines = list(updated_node.body)
        position = syntax.end_of_imports(lines, int(updated_node.get_docstring() is not None))
        lines[position:position] = [cst.parse_statement(f"import {module}") for module in sorted(self._wanted)]
        return updated_node.with_changes(body=lines)
