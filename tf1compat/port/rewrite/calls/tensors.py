"""Ops whose arguments need more than a new name."""

import libcst as cst

from tf1compat.port.analysis.flow import RESULT, Role, known, nodes_in
from tf1compat.port.plan.stages import only_ops
from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.calls.registry import rule
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import Renderer
from tf1compat.port.syntax import Expression, expression, operand


@rule("to_float", "to_double", "to_int32", "to_int64")
def cast(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    wanted = call.name.rpartition("to_")[2]
    return context.call(
        "tf.cast", call["x"], expression(f"tf.{ {'float': 'float32', 'double': 'float64'}.get(wanted, wanted) }")
    )


@rule("nn.dropout")
def dropout(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    rate = {"rate": expression("1 - {keep}", keep=operand(call["keep_prob"]))} if "keep_prob" in call else {}
    return call.rebuilt(context.refer("tf.nn.dropout"), {"keep_prob": None}, 1, **rate)


@rule("group", "no_op")
def group(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    """A step runs its effects in the order in which they are written, so a group is only a list."""
    given = [argument for argument in call.updated.args if not argument.keyword]
    return cst.List([(cst.StarredElement if argument.star else cst.Element)(argument.value) for argument in given])


@rule("cond")
def cond(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    """Branches that gave ops now give whatever their updates return, which need not match."""
    results = (frame.cell(RESULT).value for frame in context.facts.callees[call.original])
    function = "support.run_either" if any(map(only_ops, results)) else "tf.cond"
    return call.rebuilt(context.refer(function), {"strict": None, "fn1": "true_fn", "fn2": "false_fn"}, 3)


@rule("concat")
def concat(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    """Up to 0.12 the axis came first."""
    if "concat_dim" in call.names or _is_axis_first(context, call, 1):
        call = OldCall(call.original, call.updated, ["concat_dim", "values", "name"])
        return context.call("tf.concat", call["values"], call["concat_dim"])
    return call.updated.with_changes(func=expression(context.refer("tf.concat")))


@rule("split")
def split(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    if "split_dim" in call.names or _is_axis_first(context, call, 2):
        call = OldCall(call.original, call.updated, ["split_dim", "num_split", "value", "name"])
        return context.call("tf.split", call["value"], call["num_split"], call["split_dim"])
    return call.updated.with_changes(func=expression(context.refer("tf.split")))


def _is_axis_first(context: Context, call: OldCall, position: int) -> bool:
    given = [argument.value for argument in call.original.args if not argument.keyword and not argument.star]
    if len(given) <= position:
        return False
    first, other = (context.facts.values[given[index]] for index in (0, position))
    has_tensors = any(node.role is not Role.SHAPE for node in nodes_in(other))
    return isinstance(known(first), int) or (has_tensors and not nodes_in(first))
