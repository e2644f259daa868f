"""Every use of an imported name in a file, followed through its aliases."""

import ast
from typing import Any, Dict, Iterable, List, NamedTuple, Optional

from tf1compat.check.findings import Place
from tf1compat.check.sources import Unit

_CAUGHT = {"ImportError", "ModuleNotFoundError", "AttributeError", "TypeError", "Exception", "BaseException"}
_PROBES = ("version", "hasattr", "py2", "py3")
# What `from utils import *` commonly brings along.
_CUSTOMARY = {"tf": "tensorflow", "np": "numpy"}


class Use(NamedTuple):
    #: The full dotted name, such as "tensorflow.nn.relu". A method of an unknown object is ".name".
    path: str
    place: Place
    #: Whether the code around it is prepared for it to be missing.
    guarded: bool
    is_import: bool = False
    call: Optional[ast.Call] = None


def uses_in(file: str, units: Iterable[Unit]) -> List[Use]:
    collector = _Collector(file)
    for unit in units:
        collector.cell = unit.cell
        collector.visit(unit.tree)
    collector.visit_functions()
    return sorted(collector.uses, key=lambda use: (use.place.cell or 0, use.place.line))


class _Collector(ast.NodeVisitor):
    def __init__(self, file: str) -> None:
        self.uses: List[Use] = []
        self.cell: Optional[int] = None
        self._file = file
        self._aliases: Dict[str, str] = {}
        self._guarded = False
        # A function's body runs later, when all the imports around it have been made.
        self._functions: List[Any] = []

    def visit_functions(self) -> None:
        while self._functions:
            node, outer, self._guarded, self.cell = self._functions.pop()
            parameters = {it.arg for it in ast.iter_child_nodes(node.args) if isinstance(it, ast.arg)}
            self._aliases = {name: path for name, path in outer.items() if name not in parameters}
            self._visit_all(node.body if isinstance(node.body, list) else [node.body])

    def visit_FunctionDef(self, node: Any) -> None:
        self._visit_all([node.args, *getattr(node, "decorator_list", ())])
        self._aliases.pop(getattr(node, "name", ""), None)
        self._functions.append((node, self._aliases, self._guarded, self.cell))

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        # What a class body binds is not visible in its methods.
        outer, self._aliases = self._aliases, dict(self._aliases)
        first = len(self._functions)
        self.generic_visit(node)
        self._functions[first:] = [(it[0], outer, *it[2:]) for it in self._functions[first:]]
        self._aliases = outer
        self._aliases.pop(node.name, None)

    def visit_ListComp(self, node: Any) -> None:
        outer, self._aliases = self._aliases, dict(self._aliases)
        self._visit_all([*node.generators, *(it for it in ast.iter_child_nodes(node) if it not in node.generators)])
        self._aliases = outer

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            top = alias.name.partition(".")[0]
            self._add(alias.name, node, is_import=True)
            self._bind(alias.asname or top, alias.name if alias.asname else top)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        for alias in node.names:
            if alias.name == "*":
                self._aliases.update({**_CUSTOMARY, **self._aliases})
            if node.level:
                self._aliases.pop(alias.asname or alias.name, None)
            else:
                path = f"{node.module}.{alias.name}".rstrip(".*")
                self._add(path, node, is_import=True)
                self._bind(alias.asname or alias.name, path)

    def visit_Assign(self, node: ast.Assign) -> None:
        path = self._path(node.value)
        self._visit_all([node.value, *node.targets])
        if path and isinstance(node.targets[0], ast.Name):
            self._bind(node.targets[0].id, path)

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Load):
            self._aliases.pop(node.id, None)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        path = self._path(node) if isinstance(node.ctx, ast.Load) else None
        if path:
            self._add(path, node)
        else:
            self.visit(node.value)

    def visit_Call(self, node: ast.Call) -> None:
        path = self._path(node.func)
        if path is None:
            self.visit(node.func)
        if path or isinstance(node.func, ast.Attribute):
            self._add(path or f".{node.func.attr}", node, call=node)  # type: ignore[attr-defined]
        self._visit_all([*node.args, *node.keywords])

    def visit_Try(self, node: ast.Try) -> None:
        caught = {
            getattr(name, "id", None) if handler.type else "Exception"
            for handler in node.handlers
            for name in getattr(handler.type, "elts", [handler.type])
        }
        self._visit_all([*node.body, *node.handlers], guard=bool(caught & _CAUGHT))
        self._visit_all([*node.orelse, *node.finalbody])

    def visit_If(self, node: Any) -> None:
        words = (getattr(it, "id", None) or getattr(it, "attr", "") for it in ast.walk(node.test))
        probes = any(probe in word.lower() for word in words for probe in _PROBES)
        self._visit_all(ast.iter_child_nodes(node), guard=probes)

    visit_IfExp = visit_If

    def _visit_all(self, nodes: Iterable[ast.AST], guard: bool = False) -> None:
        outer = self._guarded
        self._guarded = outer or guard
        for node in nodes:
            self.visit(node)
        self._guarded = outer

    def _bind(self, name: str, path: str) -> None:
        # Of two guarded alternatives only one runs, so what is reached through the name is in doubt.
        if self._guarded and self._aliases.get(name, path) != path:
            del self._aliases[name]
        else:
            self._aliases[name] = path

    def _path(self, node: ast.AST) -> Optional[str]:
        if isinstance(node, ast.Attribute):
            owner = self._path(node.value)
            return owner and f"{owner}.{node.attr}"
        return self._aliases.get(node.id) if isinstance(node, ast.Name) else None

    def _add(self, path: str, node: Any, is_import: bool = False, call: Optional[ast.Call] = None) -> None:
        self.uses.append(Use(path, Place(self._file, node.lineno, self.cell), self._guarded, is_import, call))
