"""Variables, the objects that hold some of them, and assignments."""

import re
from typing import TYPE_CHECKING, Any, Callable, Dict, Optional

from tf1compat._tf import tf
from tf1compat.port import ir
from tf1compat.port.ir import Member, Value
from tf1compat.port.rules.arithmetic import filled
from tf1compat.port.rules.registry import Code, Decline, op_rule
from tf1compat.session import op_types
from tf1compat.session.variables import initializer_of, variable_behind

if TYPE_CHECKING:
    from tf1compat.port.lifting import Scope

_ASSIGNMENTS = {
    **{"Assign": "assign", "AssignAdd": "assign_add", "AssignSub": "assign_sub"},
    **{"AssignVariableOp": "assign", "AssignAddVariableOp": "assign_add", "AssignSubVariableOp": "assign_sub"},
}
_SCATTERS = {
    f"{prefix}Scatter{how}": f"scatter_{how.lower()}"
    for prefix in ("", "Resource")
    for how in ("Update", "Add", "Sub", "Mul", "Div", "Min", "Max")
}


def declare_variable(s: "Scope", op: Any) -> Value:
    def construct(name: str) -> str:
        trainable = None if op in s.lifter.trainable else False
        return f"tf.Variable({initial_source(s, op)}, {s(trainable=trainable, name=name)})"

    value = Value(op.outputs[0])
    value.member = Member(_hint(s, op), s.trace.origin(op), construct)
    return value


def _hint(s: "Scope", op: Any) -> str:
    """The graph's name for a variable, unless that says nothing and the user had a better one."""
    scope, _, last = op.name.rpartition("/")
    if last == "ExponentialMovingAverage" and scope in {it.name for it in op.graph.get_operations()}:
        original = op.graph.get_operation_by_name(scope)
        is_variable = original.type in op_types.VARIABLES
        return f"{_hint(s, original) if is_variable else s.trace.name(original.outputs[0])[1] or scope}/average"
    given = s.trace.name(op)[1]
    return f"{scope}/{given}" if re.fullmatch(r"Variable(_\d+)?", last) and given else op.name


def initial_source(s: "Scope", op: Any) -> str:
    """The initializer of a variable as one expression, or else the value that the variable had."""
    initializer, scope = initializer_of(op), s.inner(lambda op: True)
    if initializer is not None:
        nodes, text = scope.collect(scope(initializer.inputs[1]))
        producer = ir.producers(nodes)
        is_simple = all(isinstance(it.outputs, Value) and not it.problem and "raw_ops" not in it.text for it in nodes)
        used = [it for part in (text, *(node.text for node in nodes)) for it in ir.mentioned(part)]
        if is_simple and all(it in s.lifter.arrays or (it in producer and used.count(it) == 1) for it in used):

            def spelled(value: Value) -> str:
                return f"({ir.substitute(producer[value].text, spelled)})" if value in producer else str(value)

            is_array = len(nodes) == 1 and any(it in s.lifter.arrays for it in used)
            return (
                str(used[-1]) if is_array and nodes[0].text.startswith("tf.constant(") else ir.substitute(text, spelled)
            )
    array = s.lifter.weights[op]
    if array.size and (array == array.flat[0]).all():
        return filled(s, list(array.shape), array.flat[0], tf.as_dtype(array.dtype))
    return str(s.lifter.constant(array, f"initial_{op.name}"))


def declare_object(s: "Scope", hint: str, variables: Dict[str, Any], construct: Callable[[str], str]) -> Value:
    """An attribute of the model that holds `variables` under those names. Layers that share them share it."""
    held = {name: _own_op(variable) for name, variable in variables.items() if variable is not None}
    key = (construct(""), *held.values())
    if key not in s.lifter.members:
        if any(it.member and it.member.owner for it in map(s.lifter.variable, held.values())):
            raise Decline
        owner = s.lifter.members[key] = Value()
        owner.member = Member(hint, s.trace.origin(next(iter(held.values()))), construct)
        for name, op in held.items():
            s.lifter.variable(op).member = Member(name, owner.member.origin, construct, owner)
    return s.lifter.members[key]


def _own_op(variable: Any) -> Any:
    # A custom getter may have put a computed tensor in the variable's place.
    if not isinstance(variable, tf.Variable):
        raise Decline
    return variable.op


def scope_of(variable: Any) -> str:
    """The variable scope that a layer's variable lies in."""
    return _own_op(variable).name.rpartition("/")[0]


def _target(s: "Scope", op: Any) -> str:
    if variable_behind(op.inputs[0]) is None:
        raise Decline
    return s(op.inputs[0])


def _update(op: Any, text: str) -> Code:
    outputs: Optional[tuple] = None if op.outputs else ()
    return Code(text, outputs, hint="updated", effect=True)


@op_rule(*_ASSIGNMENTS)
def assign(s: "Scope", op: Any) -> Code:
    return _update(op, f"{_target(s, op)}.{_ASSIGNMENTS[op.type]}({s(s.static(op.inputs[1]))})")


@op_rule(*_SCATTERS)
def scatter(s: "Scope", op: Any) -> Code:
    slices = f"tf.IndexedSlices({s.tensor(op.inputs[2])}, {s.tensor(op.inputs[1])})"
    return _update(op, f"{_target(s, op)}.{_SCATTERS[op.type]}({slices})")


@op_rule(*(f"{prefix}ScatterNd{how}" for prefix in ("", "Resource") for how in ("Update", "Add", "Sub")))
def scatter_nd(s: "Scope", op: Any) -> Code:
    return _update(op, f"{_target(s, op)}.scatter_nd_{op.type.partition('Nd')[2].lower()}({s(*op.inputs[1:])})")
