"""Ops that have no rule of their own."""

from typing import TYPE_CHECKING, Any, Dict

from tf1compat._tf import tf
from tf1compat._tf.construction import function_called_by
from tf1compat.port.literals import decoded
from tf1compat.port.rules.functions import function_call
from tf1compat.port.rules.registry import Code, Decline, Unportable
from tf1compat.session import op_types
from tf1compat.session.variables import variable_behind

if TYPE_CHECKING:
    from tf1compat.port.lifting import Scope

_FEED_IT = "Compute its result outside the model, and feed it through a placeholder."


def raw_op(s: "Scope", op: Any) -> Code:
    if function_called_by(op) is not None:
        return Code(function_call(s, op))
    # The updates of ref variables have twins for the variables of TF2.
    name = f"Resource{op.type}" if op.type in op_types.WRITES and not op.type.startswith("Resource") else op.type
    if not hasattr(tf.raw_ops, name):
        raise Unportable(f"{op.type} is not an op of stock TensorFlow. Write it with TensorFlow's own ops.")
    arguments = _inputs(s, op)
    inferred = {it for arg in op.op_def.input_arg for it in (arg.type_attr, arg.number_attr, arg.type_list_attr)}
    for attr in op.op_def.attr:
        if "func" in attr.type:
            raise Unportable(f"{op.type} calls a traced function. Write it as plain graph code, or as a Defun.")
        if attr.name not in inferred and op.node_def.attr[attr.name] != attr.default_value:
            try:
                arguments[attr.name] = s(_attribute(op, attr))
            except Decline:
                raise Unportable(f"the attribute {attr.name} of {op.type} has no source form. {_FEED_IT}") from None
    spelled = ", ".join(f"{name}{'_' * (name == 'lambda')}={text}" for name, text in arguments.items())
    if op.type in op_types.WRITES:
        return Code(f"tf.raw_ops.{name}({spelled})", outputs=(), effect=True)
    returns_list = any(it.number_attr or it.type_list_attr for it in op.op_def.output_arg)
    if returns_list and len(op.op_def.output_arg) > 1:
        return Code(f"tf.nest.flatten(tf.raw_ops.{name}({spelled}))")
    return Code(f"tf.raw_ops.{name}({spelled})", outputs=list(op.outputs) if returns_list else None)


def _inputs(s: "Scope", op: Any) -> Dict[str, str]:
    if any(it.is_ref or it.type == tf.resource.as_datatype_enum for it in op.op_def.output_arg) and not op.inputs:
        raise Unportable(f"{op.type} keeps state in the session. {_FEED_IT}")
    arguments, remaining = {}, list(op.inputs)
    for argument in op.op_def.input_arg:
        if argument.number_attr or argument.type_list_attr:
            count = op.get_attr(argument.number_attr or argument.type_list_attr)
            count = count if argument.number_attr else len(count)
            arguments[argument.name], remaining = s(remaining[:count]), remaining[count:]
            continue
        tensor = remaining.pop(0)
        if argument.is_ref or tensor.dtype == tf.resource:
            variable = variable_behind(tensor)
            if variable is None:
                raise Unportable(f"{op.type} uses state that the session keeps, and that is no variable. {_FEED_IT}")
            arguments[argument.name] = f"{s(variable.outputs[0])}.handle"
        else:
            arguments[argument.name] = s(tensor)
    return arguments


def _attribute(op: Any, attr: Any) -> Any:
    value = op.get_attr(attr.name)
    convert = tf.TensorShape if "shape" in attr.type else decoded
    return [convert(it) for it in value] if isinstance(value, list) else convert(value)
