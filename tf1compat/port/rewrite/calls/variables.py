"""Reading and assigning variables, and the collections that held them."""

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Role, known
from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.calls.registry import rule
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import Renderer
from tf1compat.port.syntax import Expression, operand


@rule("assign", "assign_add", "assign_sub")
def assign(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return syntax.call(cst.Attribute(operand(call["ref"]), cst.Name(call.name.rpartition(".")[2])), call["value"])


@rule("scatter_update", "scatter_add", "scatter_sub")
def scatter(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    method = syntax.string(call.name.rpartition(".")[2])
    return context.call("support.scatter", method, call["ref"], call["indices"], call["updates"])


@rule("Variable.initialized_value", "Variable.read_value", "Variable.value")
def current_value(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.call("tf.convert_to_tensor", call.receiver)


@rule("local_variables_initializer", "variables_initializer")
def reset_metrics(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.call("support.metrics_resetter", *context.collections.holders(call.original))


@rule(
    "trainable_variables",
    "global_variables",
    "model_variables",
    "contrib.layers.get_variables",
    "contrib.layers.get_trainable_variables",
    "contrib.layers.get_model_variables",
    "contrib.layers.get_variables_to_restore",
)
def variables(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.collections.variables(call, "trainable" in call.name)


@rule("get_collection")
def get_collection(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    made = context.facts.made(call.original)
    assert made
    key, scope = known(made.arguments["key"]), {"scope": call["scope"]} if "scope" in call else {}
    if key == "update_ops":
        return context.call("support.update_moving_averages", **scope)
    if key == "regularization_losses":
        return context.call("support.regularization_losses", *context.collections.holders(call.original), **scope)
    if made.role is Role.VARIABLES:
        return context.collections.variables(
            call, key == "trainable_variables", None if "variables" in str(key) else call["key"]
        )
    return context.call("support.get_collection", call["key"], **scope)


@rule(
    "losses.get_regularization_losses",
    "losses.get_regularization_loss",
    "losses.get_total_loss",
    "contrib.losses.get_total_loss",
)
def total_loss(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    name = call.name.rpartition("get_")[2]
    return context.call(
        f"support.{name}",
        *context.collections.holders(call.original),
        **{key: call[key] for key in call.names if key != "name"},
    )
