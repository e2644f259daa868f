"""Rewriting the places where Python 2 bound a name in another scope, or for longer, than Python 3 does."""

import ast
import builtins
from typing import Any, Iterable, Iterator, List, Sequence, Set, Union

from tf1compat.source.python2 import EXEC_LOCALS
from tf1compat.source.rewriting import assign, helper_call, insert_at_top, load

_OWN_SCOPE = (ast.FunctionDef, ast.ClassDef, ast.Lambda, ast.GeneratorExp, ast.SetComp, ast.DictComp)
_COMPREHENSIONS = (ast.ListComp, ast.GeneratorExp, ast.SetComp, ast.DictComp)


class Scopes(ast.NodeTransformer):
    def visit_Module(self, node: ast.Module) -> ast.AST:
        self.generic_visit(node)
        insert_at_top(node, _leak_comprehension_variables(node))
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self.generic_visit(node)
        prologue = _leak_comprehension_variables(node)
        if any(map(_binds_unknown_names, _in_scope(node.body))):
            _ExecInFunction(node).rewrite()
            prologue += _parsed_at(f"{EXEC_LOCALS} = {{}}", node)
        if node.args.kwarg:
            name = node.args.kwarg.arg
            prologue.append(ast.copy_location(assign(name, helper_call("keywords", load(name))), node))
        insert_at_top(node, prologue)
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        self.generic_visit(node)
        bound: Set[str] = set()
        for position, statement in enumerate(node.body):
            node.body[position] = _InClassBody(bound).visit(statement)
            bound |= _bound_names([statement]) if isinstance(statement, (ast.Assign, ast.FunctionDef)) else set()
        return node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        """Keep the name of a caught exception, which Python 3 deletes at the end of the block."""
        self.generic_visit(node)
        if node.name:
            node.body.insert(0, ast.copy_location(assign(node.name, load("__python2_caught__")), node))
            node.name = "__python2_caught__"
        return node


def _parsed_at(source: str, place: ast.AST) -> List[Any]:
    """Parse generated statements, and give all of them the line of `place`."""
    module = ast.parse(source)
    for node in ast.walk(module):
        ast.copy_location(node, place)
    return module.body


def _in_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yield these nodes and all below them, except the insides of what had a scope of its own in Python 2."""
    for node in nodes:
        yield node
        if not isinstance(node, _OWN_SCOPE):
            yield from _in_scope(ast.iter_child_nodes(node))


def _bound_names(nodes: Sequence[ast.AST]) -> Set[str]:
    names = set()
    for node in _in_scope(nodes):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            names.add(node.name)
        elif isinstance(node, ast.alias) and node.name != "*":
            names.add(node.asname or node.name.partition(".")[0])
    return names - _loop_variables_only(nodes)


def _loop_variables_only(nodes: Sequence[ast.AST]) -> Set[str]:
    """Return the names that list comprehensions bind, and nothing else does."""
    targets = [node.target for node in _in_scope(nodes) if isinstance(node, ast.comprehension)]
    in_targets = {id(part) for target in targets for part in ast.walk(target)}
    stores = [node for node in _in_scope(nodes) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    return {node.id for node in stores} - {node.id for node in stores if id(node) not in in_targets}


def _target_names(loops: List[ast.comprehension]) -> Set[str]:
    parts = [part for loop in loops for part in ast.walk(loop.target)]
    return {part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)}


def _names_used(node: ast.AST) -> Set[str]:
    """Return the names that are read in `node`, other than as the variable of a comprehension around them."""
    if isinstance(node, ast.Name):
        return set() if isinstance(node.ctx, ast.Store) else {node.id}
    used = set().union(*map(_names_used, ast.iter_child_nodes(node)))
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        used.add(node.target.id)
    if isinstance(node, _COMPREHENSIONS):
        return used - _target_names(node.generators) | _names_used(node.generators[0].iter)
    return used


def _declared_global(scope: Union[ast.Module, ast.FunctionDef]) -> Set[str]:
    return {name for node in _in_scope(scope.body) if isinstance(node, ast.Global) for name in node.names}


def _leak_comprehension_variables(scope: Union[ast.Module, ast.FunctionDef]) -> List[ast.stmt]:
    """Make list comprehensions assign those of their variables that the scope around them reads.

    `[x for x in xs]` becomes `[x for item in xs if setter(item)]`. Returns the definitions of the setters.
    """
    loops = [loop for node in _in_scope(scope.body) if isinstance(node, ast.ListComp) for loop in node.generators]
    if not loops:
        return []
    declared = _declared_global(scope)
    leaking = _names_used(scope) | declared
    for node in _in_scope(scope.body):  # A lambda reads the variable when the comprehension is over.
        if isinstance(node, ast.ListComp) and any(isinstance(part, ast.Lambda) for part in ast.walk(node.elt)):
            leaking |= _target_names(node.generators)
    # A variable leaks from all of its loops or from none, since an inner loop may reuse that of an outer one.
    for _ in loops:
        leaking |= _target_names([loop for loop in loops if _target_names([loop]) & leaking])

    definitions = []
    for number, loop in enumerate(loop for loop in loops if _target_names([loop]) & leaking):
        names = _target_names([loop])
        local = sorted(names - declared) if isinstance(scope, ast.FunctionDef) else []
        declarations = "; ".join(f"{'nonlocal' if name in local else 'global'} {name}" for name in sorted(names))
        setter_name = f"__python2_set_{loop.target.lineno}_{number}__"
        (setter,) = _parsed_at(f"def {setter_name}(__item__): {declarations}; _ = __item__; return True", loop.target)
        setter.body[-2].targets = [loop.target]
        if local:  # An assignment that never runs makes them variables of the function.
            definitions += _parsed_at(f"if False: {' = '.join(local)} = None", loop.target)
        definitions.append(setter)
        loop.target = ast.Name("__item__", ast.Store())
        loop.ifs.insert(0, ast.Call(load(setter_name), [load("__item__")], []))
    return definitions


class _InClassBody(ast.NodeTransformer):
    """Hands a list comprehension in the body of a class the names of that class, which Python 3 hides from it."""

    def __init__(self, bound: Set[str]) -> None:
        self._bound = bound

    def visit(self, node: ast.AST) -> Any:
        if not isinstance(node, ast.ListComp):
            return node if isinstance(node, _OWN_SCOPE) else self.generic_visit(node)
        names = ", ".join(sorted(_names_used(node) & self._bound))
        call = _parsed_at(f"(lambda {names}: None)({names})", node)[0].value
        call.func.body = node
        return call


def _binds_unknown_names(node: ast.AST) -> bool:
    """Return whether this is an `exec` or `execfile` without a namespace, or an `import *`."""
    if isinstance(node, ast.ImportFrom):
        return node.names[0].name == "*"
    call = getattr(node, "value", None) if isinstance(node, ast.Expr) else None
    return isinstance(call, ast.Call) and getattr(call.func, "id", None) in ("exec", "execfile") and len(call.args) == 1


class _ExecInFunction(ast.NodeTransformer):
    """Lets a function see the names that an `exec` in it binds. They are kept in the dict `EXEC_LOCALS`."""

    def __init__(self, function: ast.FunctionDef) -> None:
        self._function = function
        parameters = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
        self._locals = (parameters | _bound_names(function.body)) - _declared_global(function)
        self._settled = {*self._locals, *_declared_global(function), *_loop_variables_only(function.body)}

    def rewrite(self) -> None:
        body = ast.Interactive(self._function.body)  # Its defaults and decorators lie outside the function.
        self.generic_visit(body)
        self._function.body = body.body

    def visit(self, node: Any) -> Any:
        if isinstance(node, _OWN_SCOPE):
            return node
        if _binds_unknown_names(node):
            if isinstance(node, ast.ImportFrom):
                (node,) = _parsed_at(f"exec('from {'.' * node.level}{node.module or ''} import *')", node)
            copies = [f"if {name!r} in {EXEC_LOCALS}: {name} = {EXEC_LOCALS}[{name!r}]" for name in self._locals]
            return [self.generic_visit(node), *_parsed_at("\n".join(sorted(copies)), node)]
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            name = node.id
            if name not in self._settled and not hasattr(builtins, name) and not name.startswith("__"):
                return _parsed_at(f"{EXEC_LOCALS}[{name!r}] if {name!r} in {EXEC_LOCALS} else {name}", node)[0].value
        return self.generic_visit(node)
