"""Every use of an imported name in a file, followed through its aliases."""

import ast
import builtins
from typing import Any, Dict, Iterable, List, Mapping, NamedTuple, Optional, Set, Tuple, Union

from tf1compat.source.contexts import Context
from tf1compat.source.findings import Place
from tf1compat.source.nodes import called_name, string
from tf1compat.source.reading import ParsedCode

_AnyFunction = Union[ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda]

# What `from utils import *` commonly brings along.
_CUSTOMARY = {"tf": "tensorflow", "np": "numpy"}
_UNBOUND = "*"


class Use(NamedTuple):
    #: The full dotted name, such as "tensorflow.nn.relu". A method of an unknown object is ".name".
    path: str
    place: Place
    context: Context
    is_import: bool = False
    call: Optional[ast.Call] = None
    #: Whether the code only asks if the name exists, as `hasattr(tf, "pack")` does.
    is_probe: bool = False


class Uses(NamedTuple):
    of_imports: List[Use]
    #: Those of names that the file does not bind, where it has a star import. Their paths start with that name.
    unbound: List[Use]
    #: The full name behind each of the file's global names that comes from an import.
    aliases: Dict[str, str]
    #: The modules from which it imports all names.
    starred: List[str]


def uses_in(file: str, units: Iterable[ParsedCode], contexts: Mapping[ast.AST, Context], bound: Set[str]) -> Uses:
    collector = _Collector(file, contexts, bound)
    for unit in units:
        collector.cell = unit.cell
        collector.visit(unit.tree)
    aliases = {name: path for name, path in collector.aliases.items() if not path.startswith(_UNBOUND)}
    collector.visit_functions()
    uses = sorted(collector.uses, key=lambda use: (use.place.cell or 0, use.place.line))
    unbound = [use._replace(path=use.path[1:]) for use in uses if use.path.startswith(_UNBOUND)]
    return Uses([use for use in uses if not use.path.startswith(_UNBOUND)], unbound, aliases, collector.starred)


class _Collector(ast.NodeVisitor):
    def __init__(self, file: str, contexts: Mapping[ast.AST, Context], bound: Set[str]) -> None:
        self.uses: List[Use] = []
        self.starred: List[str] = []
        self._bound = bound
        self.cell: Optional[int] = None
        self._file = file
        self._contexts = contexts
        self.aliases: Dict[str, str] = {}
        #: The functions that are still to be visited, with their aliases and cell. They run after all imports.
        self._functions: List[Tuple[_AnyFunction, Dict[str, str], Optional[int]]] = []

    def visit_functions(self) -> None:
        while self._functions:
            node, outer, self.cell = self._functions.pop()
            parameters = {child.arg for child in ast.iter_child_nodes(node.args) if isinstance(child, ast.arg)}
            self.aliases = {name: path for name, path in outer.items() if name not in parameters}
            self._visit_all(node.body if isinstance(node.body, list) else [node.body])

    def visit_FunctionDef(self, node: _AnyFunction) -> None:
        self._visit_all([node.args, *getattr(node, "decorator_list", ())])
        self.aliases.pop(getattr(node, "name", ""), None)
        self._functions.append((node, self.aliases, self.cell))

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        # What a class body binds is not visible in its methods.
        outer, self.aliases = self.aliases, dict(self.aliases)
        first = len(self._functions)
        self.generic_visit(node)
        self._functions[first:] = [(method, outer, cell) for method, _, cell in self._functions[first:]]
        self.aliases = outer
        self.aliases.pop(node.name, None)

    def visit_ListComp(self, node: Union[ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp]) -> None:
        outer, self.aliases = self.aliases, dict(self.aliases)
        results = [child for child in ast.iter_child_nodes(node) if child not in node.generators]
        self._visit_all([*node.generators, *results])
        self.aliases = outer

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            top = alias.name.partition(".")[0]
            self._add(alias.name, node, is_import=True)
            self._bind(alias.asname or top, alias.name if alias.asname else top, node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        for alias in node.names:
            if alias.name == "*":
                self.starred.append(node.module or "")
                self.aliases.update({**_CUSTOMARY, **self.aliases})
            if node.level:
                self.aliases.pop(alias.asname or alias.name, None)
            else:
                path = f"{node.module}.{alias.name}".rstrip(".*")
                self._add(path, node, is_import=True)
                self._bind(alias.asname or alias.name, path, node)

    def visit_Assign(self, node: ast.Assign) -> None:
        path = self._path(node.value)
        self._visit_all([node.value, *node.targets])
        if path and isinstance(node.targets[0], ast.Name):
            self._bind(node.targets[0].id, path, node)

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Load):
            self.aliases.pop(node.id, None)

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
        if path:
            self._add(path, node, call=node)
        if isinstance(node.func, ast.Attribute) and (path or _UNBOUND).startswith(_UNBOUND):
            self._add(f".{called_name(node)}", node, call=node)
        if (called_name(node), len(node.args)) in (("hasattr", 2), ("getattr", 3)):
            self._add_probe(node.args[0], node.args[1])
        self._visit_all([*node.args, *node.keywords])

    def visit_Compare(self, node: ast.Compare) -> None:
        listing = node.comparators[0]
        if isinstance(listing, ast.Call) and called_name(listing) in ("dir", "vars") and listing.args:
            self._add_probe(listing.args[0], node.left)
        self.generic_visit(node)

    def _visit_all(self, nodes: Iterable[ast.AST]) -> None:
        for node in nodes:
            self.visit(node)

    def _bind(self, name: str, path: str, statement: ast.AST) -> None:
        # Of two guarded alternatives only one runs, so what is reached through the name is in doubt.
        if self._contexts[statement].guarded and self.aliases.get(name, path) != path:
            del self.aliases[name]
        else:
            self.aliases[name] = path

    def _path(self, node: ast.AST) -> Optional[str]:
        if isinstance(node, ast.Attribute):
            owner = self._path(node.value)
            return owner and f"{owner}.{node.attr}"
        if not isinstance(node, ast.Name):
            return None
        is_unbound = self.starred and node.id not in self._bound and not hasattr(builtins, node.id)
        return self.aliases.get(node.id, _UNBOUND + node.id if is_unbound else None)

    def _add(self, path: str, node: Union[ast.expr, ast.stmt], **details: Any) -> None:
        self.uses.append(Use(path, Place(self._file, node.lineno, self.cell), self._contexts[node], **details))

    def _add_probe(self, owner: ast.expr, name: ast.expr) -> None:
        if self._path(owner) and string(name):
            place = Place(self._file, name.lineno, self.cell)
            self.uses.append(Use(f"{self._path(owner)}.{string(name)}", place, Context(True), is_probe=True))
