"""Variable scopes and name scopes."""

from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.calls.registry import rule
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import Renderer
from tf1compat.port.syntax import Expression, expression, operand


@rule("variable_scope")
def variable_scope(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    dropped = ["values", "caching_device", "use_resource", "auxiliary_name_scope"] + (
        [] if context.erasure.keeps_reuse else ["reuse"]
    )
    for name in ("partitioner", "custom_getter"):
        if name in call:
            context.problem(call.original, f"a variable scope's {name} is not carried over")
    return call.rebuilt(context.refer("support.layer_scope"), {**dict.fromkeys(dropped), "name_or_scope": "name"}, 2)


@rule("name_scope", "op_scope")
def name_scope(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    if "default_name" in call or call.name == "op_scope":
        return context.call(
            "tf.name_scope",
            expression(
                "{name} or {default}", name=operand(call.get("name")), default=operand(call.get("default_name"))
            ),
        )
    return call.rebuilt(context.refer("tf.name_scope"), {"values": None}, 1)
