"""Ops whose arguments need more than a new name."""

import libcst as cst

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
