"""Sharing code between methods, so that each layer is written once.

In turn: the user's own functions become methods; a method calls another that computes part of it;
and what several methods still have in common becomes a helper.
"""

from typing import Any, Dict, Iterable, List, Optional, Sequence, Set, Tuple

from tf1compat.port import ir
from tf1compat.port.ir import Function, Node, Value
from tf1compat.port.lifting import Lifter
from tf1compat.port.literals import literal
from tf1compat.port.methods import Method, nodes_of
from tf1compat.port.tracing import Call

# Below this many of the user's statements, a call is no easier to read than the code.
_FEWEST_STATEMENTS = 3
_MOST_RESULTS = 4
_MOST_VARIABLE_ARGUMENTS = 6


class Outliner:
    def __init__(self, lifter: Lifter, methods: List[Method]) -> None:
        self._lifter, self._methods = lifter, methods

    def run(self) -> None:
        self._users_functions()
        self._whole_methods()
        self._common_parts()
        self._pass_switches()

    def _users_functions(self) -> None:
        depth: Dict[Call, int] = {}
        for node in nodes_of(self._methods):
            depth.update({call: index for index, call in enumerate(node.origin.lines) if call.is_users})
        by_code: Dict[object, List[Call]] = {}
        for call in sorted(depth, key=lambda it: -depth[it]):
            if call.has_returned and call.name.isidentifier() and call.name != "__init__":
                by_code.setdefault(call.code, []).append(call)
        for calls in by_code.values():
            groups = {call: [it for it in nodes_of(self._methods) if call in it.origin.lines] for call in calls}
            functions = [it for it in (self._function(nodes, call) for call, nodes in groups.items()) if it]
            is_a_method = any(set(it.function.nodes) == set(groups[calls[0]]) for it in self._methods)
            if len(calls) == 1 and is_a_method:
                continue
            if len(functions) == len(calls) and self._generalize(functions):
                for function in functions:
                    self._replace(function, self._methods)

    def _generalize(self, functions: List[Function]) -> bool:
        """Turn the variables in which calls of one function differ into parameters. False if they differ in more."""
        if len({shape_of(it) for it in functions}) > 1:
            # A discriminator may be asked for more in one place than in another, but a layer helper has its own
            # variables each time, and a method for each would only hide them.
            return len({frozenset(_members(it)) for it in functions}) == 1 and len(functions) == 2
        varying = [column for column in zip(*map(_members, functions)) if len(set(column)) > 1]
        if len(varying) > _MOST_VARIABLE_ARGUMENTS:
            return False
        for index, function in enumerate(functions):
            function.parameters = sorted([*function.parameters, *(it[index] for it in varying)], key=_is_optional)
        return True

    def _whole_methods(self) -> None:
        forward = sorted((it for it in self._methods if not it.effects), key=lambda it: -len(it.function.nodes))
        for callee in forward:
            function = callee.function
            results = ir.uses(function.result)
            function.outputs = results[0] if len(results) == 1 else tuple(results)
            if not function.nodes or function.result.strip("()") != ", ".join(map(str, results)):
                continue
            callers = [
                it
                for it in self._methods
                if it is not callee
                and set(function.nodes) <= set(it.function.nodes)
                and (len(it.function.nodes) > len(function.nodes) or it.effects)
                and self._is_separable(function.nodes, [it])
                and set(self._results(function.nodes, [it])) <= set(results)
            ]
            function.parameters += self._switches(function)
            self._replace(function, callers)

    def _common_parts(self) -> None:
        shared: Dict[Tuple[Method, ...], List[Node]] = {}
        for node in nodes_of(self._methods):
            shared.setdefault(tuple(it for it in self._methods if node in it.function.nodes), []).append(node)
        for methods, nodes in shared.items():
            function = self._function(nodes, None) if len(methods) > 1 else None
            if function is not None:
                self._replace(function, methods)

    def _pass_switches(self) -> None:
        """A method that the script ran knows whether it updates; the others leave it to their caller."""
        for method in self._methods:
            function = method.function
            is_called = any(
                it.function is function for node in nodes_of(self._methods) for it in ir.mentioned(node.text)
            )
            for updating, switch in self._lifter.switches.items():
                if switch in function.parameters and not is_called:
                    function.parameters.remove(switch)
                if switch not in function.parameters:
                    function.fixed[switch] = str(method in updating)

    def _switches(self, function: Function) -> List[Value]:
        return [it for it in function.free if it in self._lifter.switches.values()]

    def _function(self, nodes: List[Node], call: Optional[Call]) -> Optional[Function]:
        """A method for `nodes`, if they can be taken out together and it is worth it."""
        users = [it for it in self._methods if set(nodes) & set(it.function.nodes)]
        results = self._results(nodes, users)
        statements = {
            (it.origin.location(), next(reversed([None, *filter(_is_users, it.origin.lines)]))) for it in nodes
        }
        parts = [part for node in ir.in_order(nodes) for part in whole_parts(node.outputs, results)]
        outputs = parts[0] if len(parts) == 1 else tuple(parts)
        if len(statements) < _FEWEST_STATEMENTS or not 0 < len(parts) <= _MOST_RESULTS:
            return None
        if any(not set(nodes) <= set(it.function.nodes) for it in users) or not self._is_separable(nodes, users):
            return None
        trace = self._lifter.trace
        name = call.name if call else f"compute_{trace.name(results[-1].source)[1] or 'features'}"
        if call and name in ("__call__", "call"):
            name = type(call.arguments.get("self")).__name__
        function = Function(name.lstrip("_"), [], ir.in_order(nodes), literal(outputs, str), kind="method", call=call)
        function.outputs = outputs
        inputs = [it for it in function.free if it.member is None]
        function.parameters = sorted(inputs, key=lambda it: (bool(it.default), it.source is None))
        return function

    def _results(self, nodes: Sequence[Node], methods: Iterable[Method]) -> List[Value]:
        """What the rest of `methods` uses of `nodes`."""
        inside = set(nodes)
        used: Set[Value] = set()
        for function in (it.function for it in methods):
            used.update(ir.uses(function.result), *(it.inputs for it in function.nodes if it not in inside))
        return [it for node in ir.in_order(nodes) for it in ir.leaves(node.outputs) if it in used]

    def _is_separable(self, nodes: Sequence[Node], methods: Sequence[Method]) -> bool:
        inside = set(nodes)
        made = {it for node in nodes for it in node.provides}
        used_inside = {it for node in nodes for it in node.inputs}
        for function in (it.function for it in methods):
            others = [it for it in function.nodes if it not in inside]
            # A tape must be able to watch its sources before they are used, and see its targets being computed.
            if any(it.gradient and (made & used_inside).intersection(it.gradient[1]) for it in others):
                return False
            needs = [it for node in nodes for it in node.needs if it not in made]
            if inside & ir.ancestors(needs, function.nodes):
                return False
            targets = [it for node in nodes if node.gradient for it in node.gradient[0]]
            if not ir.ancestors(targets, function.nodes) <= inside:
                return False
        return not any(it.effect and it.outputs == () for it in nodes)

    def _replace(self, function: Function, methods: Iterable[Method]) -> None:
        """Have those of `methods` that hold the function's nodes call it instead."""
        nodes, results = set(function.nodes), ir.uses(function.result)
        arguments = [f"{it.hint}={it}" if it.source is None and it.default else f"{it}" for it in function.parameters]
        origin = function.nodes[-1].origin
        if function.call is not None:
            outside = list(origin.lines)[: list(origin.lines).index(function.call)]
            origin = origin._replace(lines={it: origin.lines[it] for it in outside})
        call = Node(f"{function.as_value()}({', '.join(arguments)})", function.outputs, origin)
        made = ir.unique(it for node in function.nodes for it in node.provides)
        call.markers = [it for it in made if it not in results]
        call.after = [it for node in function.nodes for it in node.after if it not in made]
        call.effect = any(it.effect for it in nodes)
        for method in methods:
            if nodes <= set(method.function.nodes):
                method.function.nodes = ir.in_order([call, *(it for it in method.function.nodes if it not in nodes)])


def whole_parts(nest: Any, wanted: Sequence[Value]) -> List[Any]:
    """The largest pieces of `nest` whose values are all wanted."""
    if all(it in wanted for it in ir.leaves(nest)):
        return [nest] if list(ir.leaves(nest)) else []
    return [] if isinstance(nest, Value) else [part for item in nest for part in whole_parts(item, wanted)]


def _is_optional(value: Value) -> bool:
    return value.default is not None


def _is_users(call: Call) -> bool:
    return call.is_users


def _members(function: Function) -> List[Value]:
    return [it for it in function.free if it.member is not None]


def shape_of(function: Function, numbers: Optional[Dict[Value, int]] = None) -> str:
    """Equal for functions that differ only in their values."""
    known = {} if numbers is None else numbers

    def numbered(value: Value) -> str:
        if value.function is not None:
            held: Set[Value] = set(_members(value.function)) if value.function.kind == "method" else set()
            return shape_of(value.function, known if value.function.kind == "local" else None) + str(
                sorted(map(str, held))
            )
        return f"<{known.setdefault(value, len(known))}>"

    texts = [
        f"{list(map(numbered, ir.leaves(it.outputs)))} {ir.substitute(it.text, numbered)}" for it in function.nodes
    ]
    return f"{texts} {ir.substitute(function.result, numbered)}"
