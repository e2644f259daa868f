"""Reading and assigning variables, and the collections that held them."""

import re

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Node, Role, known, nodes_in
from tf1compat.port.plan import state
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


@rule("Variable.load")
def load(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return syntax.call(cst.Attribute(call.receiver, cst.Name("assign")), call["value"])


@rule("global_variables_initializer", "local_variables_initializer", "variables_initializer")
def initializer(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    if call.name.startswith("local"):
        return context.call("support.Initializer", context.collections.variables(call, "local_variables_of"))
    is_restart = not context.stages.restarts.isdisjoint(context.facts.nodes[call.original])
    analysis = context.plan.analysis
    last = max((run.statement.first for run in analysis.runs if run.fetched & context.stages.restarts), default=0)
    is_overwritten = any(node.name == "Saver.restore" and node.order > last for node in analysis.nodes)
    if is_restart and not is_overwritten and any(_starts_at_random(context, node) for node in analysis.nodes):
        context.problem(call.original, "running this again drew new initial values, but now brings back the first ones")
    given = [call["var_list"]] if "var_list" in call else context.collections.holders(call.original)
    return context.call("support.Initializer", *given)


def _starts_at_random(context: Context, node: Node) -> bool:
    if node.role is Role.RANDOM:
        return node in context.stages.initial
    if node.name != "get_variable" and not state.builds_lazily(node):
        return False
    given = [value for key, value in node.arguments.items() if key.endswith("initializer")]
    return not given or any(
        re.search("normal|uniform|xavier|scaling|orthogonal", part.name) for value in given for part in nodes_in(value)
    )


@rule(
    "trainable_variables",
    "global_variables",
    "local_variables",
    "contrib.layers.get_variables",
    "contrib.layers.get_trainable_variables",
    "contrib.layers.get_variables_to_restore",
    "model_variables",
    "contrib.layers.get_model_variables",
)
def variables(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    for name in [name for name in ("include", "exclude") if name in call]:
        context.problem(call.original, f"{name} is not carried over")
    return context.collections.variables(call, _picker(call.name))


def _picker(name: str) -> str:
    """Return the function of the support module that picks the variables of an old collection."""
    prefix = next((f"{word}_" for word in ("trainable", "local", "model") if f"{word}_variables" in name), "")
    return f"{prefix}variables_of"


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
        is_builtin = key in (
            "trainable_variables",
            "global_variables",
            "variables",
            "local_variables",
            "model_variables",
        )
        return context.collections.variables(call, _picker(str(key)), None if is_builtin else call["key"])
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
