"""Finding what remains of TensorFlow 1 in ported files, and what the port has broken in them.

It reads the text that will be written and trusts nothing that the rewriter says, so that a fault there is noticed too.
"""

import ast
import builtins
import re
import symtable
import warnings
from pathlib import Path
from typing import Dict, Iterator, List, Mapping, Optional, Set, Tuple

from tf1compat.port import stock
from tf1compat.port.marks import Leftover
from tf1compat.source.contexts import contexts_in
from tf1compat.source.files import decode
from tf1compat.source.nodes import called_name, name_of
from tf1compat.source.reading import ParsedCode
from tf1compat.source.uses import uses_in

#: A line, and what is wrong with it.
Remark = Tuple[int, str]

_PREDEFINED = {*vars(builtins), "__builtins__", "__cached__", "__class__", "__file__", "__path__"}
_GRAPH_METHODS = frozenset(
    {"get_operation_by_name", "get_tensor_by_name", "gradient_override_map", "make_callable", "partial_run"}
    | {"make_initializable_iterator", "make_one_shot_iterator"}
)
_IS_RUN_BY_SESSIONS = re.compile(r"(^|_)(sess|session|op|init|initializer|train_step)\d*$", re.IGNORECASE)


def find_leftovers(before: Mapping[Path, bytes], after: Mapping[Path, bytes]) -> List[Leftover]:
    """Return the leftovers in the files `after`. What was undefined in them `before` is not held against the port."""
    old, new = _Program(before), _Program(after)
    lost_attributes = old.attributes - new.attributes
    found = [Leftover(path, line, text) for path, (line, text) in new.faults.items()]
    for path, tree in new.trees.items():
        excused = {text for _, text in old.undefined_names(path)} if path in old.trees else set()
        remarks = [
            *(remark for remark in new.undefined_names(path) if remark[1] not in excused),
            *_old_names(tree),
            *_old_idioms(tree, new),
            *_lost_attributes(tree, lost_attributes),
        ]
        remarks += _gradients_of_ops(old.trees[path], tree) if path in old.trees else ()
        found += [Leftover(path, line, text) for line, text in sorted(set(remarks))]
    return found


class _Program:
    """The names that a set of files define and use."""

    def __init__(self, sources: Mapping[Path, bytes]) -> None:
        self.trees: Dict[Path, ast.Module] = {}
        self.faults: Dict[Path, Remark] = {}
        self._tables: Dict[Path, symtable.SymbolTable] = {}
        for path, source in sources.items():
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                try:
                    compile(source, str(path), "exec", dont_inherit=True)
                except SyntaxError as error:
                    self.faults[path] = (error.lineno or 1, f"this is not valid Python 3: {error.msg}")
                    continue
                self.trees[path] = ast.parse(source)
                self._tables[path] = symtable.symtable(decode(source).as_saved.lstrip("\ufeff"), str(path), "exec")
        nodes = [node for tree in self.trees.values() for node in ast.walk(tree)]
        self.functions = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        self.parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
        in_classes = [part for node in nodes if isinstance(node, ast.ClassDef) for part in node.body]
        fields = [target for part in in_classes if isinstance(part, ast.Assign) for target in part.targets]
        stored = [node for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)]
        self.attributes = self.functions.union(map(name_of, [*fields, *stored]))

    def undefined_names(self, path: Path) -> Iterator[Remark]:
        """Yield the globals that nothing defines, and the names that the program's other modules do not have."""
        tree, defined = self.trees[path], self._globals(path)
        scopes = _scopes(self._tables[path])
        used = {symbol.get_name() for scope in scopes for symbol in scope.get_symbols() if symbol.is_global()}
        missing = set() if defined is None else used - defined - _PREDEFINED
        for name in missing:
            lines = [node.lineno for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id == name]
            yield from ((line, f"{name} is not defined") for line in sorted(lines)[:1])
        for use in uses_in("", [ParsedCode(tree)], contexts_in([tree], ""), set()).of_imports:
            owner, _, name = use.path.rpartition(".")
            module = self._module(owner, path)
            names = module and module.name != "__init__.py" and self._globals(module)
            if names and name not in names and not (use.is_probe or name.startswith("__")):
                yield use.place.line, f"{module} has no {name}"

    def _globals(self, path: Path, seen: Tuple[Path, ...] = ()) -> Optional[Set[str]]:
        """Return the names of a module, or None if it imports `*` from one that is not known."""
        top = self._tables[path]
        names = {
            symbol.get_name()
            for scope in _scopes(top)
            for symbol in scope.get_symbols()
            if (scope is top or symbol.is_declared_global()) and (symbol.is_assigned() or symbol.is_imported())
        }
        for node in ast.walk(self.trees[path]):
            if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
                module = self._module(node.module or "", path)
                if module not in seen:
                    imported = self._globals(module, (*seen, path)) if module else None
                    if imported is None:
                        return None
                    names |= imported
        return names

    def _module(self, name: str, importer: Path) -> Optional[Path]:
        """Return the one file that `name` can mean in an import of `importer`."""
        relative = Path(*name.split("."))
        files = [
            file
            for folder in importer.parents
            for file in (Path(f"{folder / relative}.py"), folder / relative / "__init__.py")
        ]
        found = [file for file in files if file in self.trees and file != importer]
        return found[0] if name and len(found) == 1 else None


def _scopes(table: symtable.SymbolTable) -> List[symtable.SymbolTable]:
    return [table, *(scope for child in table.get_children() for scope in _scopes(child))]


def _old_names(tree: ast.Module) -> Iterator[Remark]:
    for use in uses_in("", [ParsedCode(tree)], contexts_in([tree], ""), set()).of_imports:
        keywords = [keyword.arg for keyword in use.call.keywords if keyword.arg] if use.call else []
        objection = None if use.is_probe else stock.objection_to(use.path, keywords)
        if objection:
            yield use.place.line, objection


def _old_idioms(tree: ast.Module, program: _Program) -> Iterator[Remark]:
    """Yield the uses of sessions and graphs that no name of TensorFlow's gives away."""
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.alias)]
    libraries = {alias.asname or alias.name.partition(".")[0] for alias in imports}
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node.attr == "value" and _is_dimension(node.value):
            yield node.lineno, "a size in a shape is a plain number now, and has no .value"
        if not isinstance(node, ast.Call):
            continue
        method, owner = called_name(node), getattr(node.func, "value", None)
        if any(keyword.arg == "feed_dict" for keyword in node.keywords) and "feed_dict" not in program.parameters:
            yield node.lineno, "this call still feeds a graph"
        elif owner is None or (isinstance(owner, ast.Name) and owner.id in libraries):
            continue
        elif method == "run" and _IS_RUN_BY_SESSIONS.search(called_name(owner) or name_of(owner)):
            yield node.lineno, "this call still runs a graph in a session"
        elif method == "eval" and "eval" not in program.functions and "torch" not in libraries and not _has_text(node):
            yield node.lineno, ".eval() needs a session"
        elif method in _GRAPH_METHODS and method not in program.functions:
            yield node.lineno, f".{method}() needs a graph of TensorFlow 1"


def _gradients_of_ops(old: ast.Module, new: ast.Module) -> Iterator[Remark]:
    """Yield the gradients that were registered for every op of a type, and not under a name for an override."""
    lines = {node.name: node.lineno for node in ast.walk(new) if isinstance(node, ast.FunctionDef)}
    for function in [node for node in ast.walk(old) if isinstance(node, ast.FunctionDef)]:
        for call in [
            call
            for call in function.decorator_list
            if isinstance(call, ast.Call) and called_name(call) == "RegisterGradient"
        ]:
            op_type = getattr(next(iter(call.args), None), "value", None)
            if isinstance(op_type, str) and stock.is_op_type(op_type):
                yield lines.get(function.name, 1), f"this is no longer registered as the gradient of every {op_type}"


def _is_dimension(node: ast.expr) -> bool:
    shape = node.value if isinstance(node, ast.Subscript) else None
    return name_of(shape) == "shape" or called_name(shape) == "get_shape"


def _has_text(call: ast.Call) -> bool:
    """Return whether the first argument is a string, as it is for the `eval` of pandas."""
    return any(isinstance(getattr(given, "value", None), str) for given in call.args[:1])


def _lost_attributes(tree: ast.Module, lost: Set[str]) -> Iterator[Remark]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node.attr in lost and getattr(node.value, "id", None) == "self":
            if stock.objection_to(f"keras.Model.{node.attr}") and node.attr != "name":
                yield node.lineno, f"self.{node.attr} is no longer set"
