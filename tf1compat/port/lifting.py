"""Turning the tensors of the old graph into nodes of TF2 source, on demand.

A tensor is ported as the result of the outermost library call that a rule accepts, or else as the
output of its op. Since only what a result needs is ever asked for, there is no dead code to remove.
"""

from typing import Any, Callable, Dict, Iterable, List, Optional, Sequence, Set, Tuple, Union

import numpy as np

from tf1compat._tf import tf, v1
from tf1compat.port import ir, rules
from tf1compat.port.ir import Function, Node, Value
from tf1compat.port.literals import is_folded, is_optional, literal
from tf1compat.port.rules.registry import CallRule, Code, Decline, Unportable
from tf1compat.port.tracing import Call, Trace
from tf1compat.session import op_types
from tf1compat.session.walks import descendants, op_of


class Lifter:
    """What all the scopes of one model share."""

    def __init__(self, graph: Any, trace: Trace, fed: Set[Any], weights: Dict[Any, np.ndarray]) -> None:
        self.graph, self.trace, self.fed, self.weights = graph, trace, fed, weights
        self.watched = watched = set(rules.differentiated_tensors(trace))
        #: Tensors that must keep a name of their own, since they are fed or a tape watches them.
        self.pinned = {*fed, *watched, *(op.outputs[0] for op in graph.get_operations() if is_optional(op))}
        self.trainable = {it.op for it in graph.get_collection(v1.GraphKeys.TRAINABLE_VARIABLES)}
        sources = {it.op for it in watched}
        #: The ops that depend on a variable, or on anything else that the script asks a gradient for.
        self.differentiable = descendants(
            graph, lambda op: op.type in op_types.VARIABLES or op in sources, op_types.INPUTS
        )
        #: The ops that change a variable or wait for one that does. No other control input matters.
        self.effectful = descendants(graph, lambda op: op.type in op_types.WRITES, op_types.INPUTS)
        #: The model's attributes: variables by their op, objects by a key of their rule's choosing.
        self.members: Dict[Any, Value] = {}
        #: The arrays that are too large for source.
        self.arrays: Dict[Value, np.ndarray] = {}
        #: Python functions and data of the user's that `py_func` needs, as source by name.
        self.python = rules.PythonSource(self.constant)
        #: For each method, the ops that the old session ran for it.
        self.runs: Dict[Any, Set[Any]] = {}
        #: Arguments that tell shared code which methods it runs for: each is True in the methods of its key.
        self.switches: Dict[frozenset, Value] = {}
        self.top = Scope(self)

    def is_forward(self, op: Any) -> bool:
        """Whether `op` belongs to the model proper, rather than to a gradient that a tape will compute."""
        return not any(call.name == rules.GRADIENTS for call in self.trace.origin(op).lines)

    def must_wait_for(self, op: Any) -> bool:
        """Whether a control input orders side effects, rather than tying an op to its branch, loop or gradient."""
        first = op.inputs[0].op.type if op.inputs and not op.control_inputs else None
        is_pivot = (op.type, first) in (("Identity", "Switch"), ("Merge", "Enter"))
        return (op in self.effectful or op.type == "PyFunc") and not is_pivot and self.is_forward(op)

    def constant(self, array: np.ndarray, hint: str) -> Value:
        value = Value(hint=hint)
        value.definition, self.arrays[value] = "", array
        return value

    def variable(self, op: Any) -> Value:
        if op not in self.members:
            self.members[op] = rules.declare_variable(self.top, op)
        return self.members[op]


class Scope:
    """The values of one function: those made by the ops that it `owns`. The rest are its parent's."""

    def __init__(self, lifter: Lifter, parent: Optional["Scope"] = None, owns: Optional[Callable] = None) -> None:
        self.lifter, self.trace, self.parent, self.owns = lifter, lifter.trace, parent, owns
        #: Calls that this scope lies inside, and ops whose custom gradient it already stands under.
        self.entered: Set[Any] = set(parent.entered) if parent else set()
        self._values: Dict[Any, Value] = {}
        self._nodes: Dict[Value, Node] = {}
        self._calls: Dict[Call, Node] = {}
        self._expanded: Set[Node] = set()

    def inner(self, owns: Callable[[Any], bool], entered: Iterable[Any] = ()) -> "Scope":
        scope = Scope(self.lifter, self, owns)
        scope.entered.update(entered)
        return scope

    def inside(self, call: Call) -> "Scope":
        """A scope for what happens during `call`."""
        callers = list(self.trace.origin(call.ops[0]).lines)
        return self.inner(set(call.ops).__contains__, callers[: callers.index(call)])

    def parameter(self, tensor: Any, hint: str) -> Value:
        """Let a new parameter stand for `tensor` here."""
        return self.bind(tensor, Value(_plain(tensor), hint))

    def bind(self, tensor: Any, value: Value) -> Value:
        self._values[_plain(tensor)] = value
        return value

    def value(self, source: Any) -> Value:
        source = _plain(source)
        if source not in self._values:
            op = op_of(source)
            if op.type in op_types.VARIABLES and source not in self.lifter.fed:
                return self.lifter.variable(op)
            if self.parent and self.owns and not self.owns(op):
                return self.parent.value(source)
            self._values[source] = Value(source)
            self._values[source].scope = self
        return self._values[source]

    def __call__(self, *arguments: Any, **keywords: Any) -> str:
        """The source of an argument list, or of one value. Keywords that are None are left out."""
        parts = [literal(it, self._token) for it in arguments]
        parts += [f"{name}={literal(it, self._token)}" for name, it in keywords.items() if it is not None]
        return ", ".join(parts)

    def static(self, value: Any) -> Any:
        """A constant tensor as Python data, for shapes and axes; anything else as it is."""
        is_constant = isinstance(value, tf.Tensor) and value.op.type == "Const" and value not in self.lifter.pinned
        is_small = is_constant and value.shape.num_elements() <= rules.LONGEST_LITERAL
        return np.asarray(tf.get_static_value(value))[()] if is_small else value

    def tensor(self, value: Any) -> str:
        """The source of `value` where a Python number or list would not do."""
        return f"tf.constant({self(value)})" if self.is_literal(value) else self(value)

    def is_literal(self, tensor: Any) -> bool:
        """Whether its source is plain Python."""
        if not isinstance(tensor, tf.Tensor) or not is_folded(tensor) or self.value(tensor).scope is None:
            return False
        scope = self.value(tensor).scope
        node = scope._expand(scope.node(self.value(tensor)))
        return node.inline and not ir.mentioned(node.text) and not node.text.lstrip("(").startswith("tf.")

    def tensors(self, nest: Any) -> str:
        return literal(nest, self.tensor)

    def _token(self, value: Any) -> str:
        if isinstance(value, Value):
            return str(value)
        if not isinstance(value, (tf.Tensor, tf.Variable, tf.IndexedSlices, tf.TensorArray)):
            raise Decline
        return str(self.value(value))

    def function(self, hint: str, parameters: Sequence[Any], result: str, **details: Any) -> Function:
        nodes, result = self.collect(result)
        return Function(hint, list(parameters), nodes, result, **details)

    def collect(self, result: str, effects: Iterable[Value] = (), stop: Any = ()) -> Tuple[List[Node], str]:
        """The nodes of this scope that an expression and some effects need, and the expression in their terms."""
        root = Node(result, after=list(effects))
        self._expand(root)
        found: Dict[Node, None] = {}
        pending = root.needs
        while pending:
            value = pending.pop()
            if value.scope is self and value.source not in stop and self.node(value) not in found:
                found[self.node(value)] = None
                pending += self._expand(self.node(value)).needs
        return ir.in_order(it for it in found if not it.inline), root.text

    def node(self, value: Value) -> Node:
        """The node that computes one of this scope's values."""
        if value not in self._nodes:
            try:
                self._from_call(value) or self._from_op(value)
            except Unportable as error:
                # Its inputs are still visited, so that one error can list everything.
                op = op_of(value.source)
                inputs = [it for it in op.inputs if it.dtype not in (tf.resource, tf.variant)]
                self._add(Code(self(inputs)), op.outputs, [op], value).problem = str(error)
        return self._nodes[value]

    def _expand(self, node: Node) -> Node:
        """Write literals and other names for values into the text of `node`."""

        def replacement(value: Value) -> str:
            if value.scope is None or not value.scope.node(value).inline:
                return str(value)
            inner = value.scope._expand(value.scope.node(value))
            node.after += inner.after
            return inner.text if inner.text == "".join(map(str, inner.inputs)) else f"({inner.text})"

        if node not in self._expanded:
            self._expanded.add(node)
            node.text = ir.substitute(node.text, replacement)
            for value in [it for it in node.after if it.scope is not None and it.scope.node(it).inline]:
                node.after += value.scope._expand(value.scope.node(value)).needs
            node.after = ir.unique(node.after)
            if node.gradient:
                targets, sources = node.gradient
                node.gradient = (ir.uses(" ".join(map(replacement, targets))), sources)
        return node

    def _from_call(self, value: Value) -> Optional[Node]:
        op = op_of(value.source)
        for call in self.trace.origin(op).lines:
            if call.is_users or call in self.entered:
                continue
            for rule in rules.CALLS.get(call.name, ()):
                try:
                    node = self._from_rule(rule, call, value)
                except Decline:
                    continue
                if node is not None:
                    return node
        return None

    def _from_rule(self, rule: CallRule, call: Call, value: Value) -> Optional[Node]:
        outputs, op = rule.outputs(call), op_of(value.source)
        results = [_plain(it) for it in ir.leaves(outputs) if _is_in_graph(it)]
        for slices in (it for it in results if isinstance(it, tf.IndexedSlices)):
            for part in ("values", "indices", "dense_shape"):
                if getattr(slices, part) is value.source and slices is not value.source:
                    return self._add(Code(f"{self(slices)}.{part}", inline=True), value.source, [op], value)
        is_result = any(it is value.source for it in results)
        if not is_result and not (op in self.lifter.effectful and op.type != "Const" and rule.absorbs(call, op)):
            return None
        node = self._calls.get(call)
        if node is None:
            if self._is_opaque(call, rule, results):
                return None
            node = self._calls[call] = self._add(rule(self, call), outputs, call.ops, value)
        else:
            node.markers.append(value)
            self._nodes[value] = node
        return node

    def _is_opaque(self, call: Call, rule: CallRule, results: List[Any]) -> bool:
        """Whether one expression for `call` would hide a custom gradient, or a tensor that the script feeds."""
        ops = set(call.ops)
        if any(it.op in ops and it not in results for it in self.lifter.fed):
            return True
        return not rule.has_body and any(rules.has_custom_gradient(self, op) for op in ops)

    def _from_op(self, value: Value) -> Node:
        source = value.source
        if isinstance(source, tf.IndexedSlices):
            text = f"tf.IndexedSlices({self(source.values, source.indices, source.dense_shape)})"
            return self._add(Code(text), source, [source.op], value)
        op = op_of(source)
        if op.type in op_types.INPUTS:
            return self._add("", source, [op], value)  # An argument of every method that uses it.
        return self._add(rules.port_op(self, op), op.outputs[0] if len(op.outputs) == 1 else op.outputs, [op], value)

    def _add(self, code: Union[str, Code], outputs: Any, ops: Sequence[Any], value: Value) -> Node:
        """Make the node for `ops`, on behalf of `value`."""
        code = Code(code) if isinstance(code, str) else code
        is_whole = code.outputs is None
        own = set(ops)
        # Only the calls that made all of the ops: not, say, a gradient function that made the last.
        first, last = self.trace.origin(ops[0]), self.trace.origin(ops[-1])
        origin = last._replace(lines={call: line for call, line in last.lines.items() if call in first.lines})

        def output(source: Any) -> Value:
            # A call may hand back one of its arguments, which has a node already.
            is_new = _is_in_graph(source) and (not is_whole or op_of(_plain(source)) in own)
            return self.value(source) if is_new and self.value(source) not in self._nodes else Value(hint="_")

        node = Node(code.text, ir.map_nest(output, outputs if is_whole else code.outputs), origin)
        node.gradient, node.hint = code.gradient, code.hint
        node.effect = code.effect or any(it.effect for it in ir.nested_nodes([], code.text))
        node.inline = code.inline and not any(it.source in self.lifter.pinned for it in node.provides)
        if code.inline and not node.inline:
            node.text = f"tf.identity({code.text})" if node.inputs else f"tf.convert_to_tensor({code.text})"
        if value not in node.provides:
            node.markers.append(value)
        # An op leaves out a control input that one of its inputs has, and a rule may not mention a constant input.
        constants = [it.op for op in ops for it in op.inputs if it.op.type == "Const"]
        waited_for = ir.unique(it for op in (*ops, *constants) for it in op.control_inputs if it not in own)
        node.after = [self.value(it) for it in waited_for if self.lifter.must_wait_for(it)]
        self._nodes.update(dict.fromkeys(node.provides, node))
        return node


def _is_in_graph(value: Any) -> bool:
    return isinstance(value, (tf.Tensor, tf.IndexedSlices, tf.TensorArray, tf.Operation))


def _plain(source: Any) -> Any:
    """The tensor that stands for a variable, or for the contents of a TensorArray."""
    if isinstance(source, tf.Variable):
        return source.op.outputs[0]
    return source.flow if isinstance(source, tf.TensorArray) else source
