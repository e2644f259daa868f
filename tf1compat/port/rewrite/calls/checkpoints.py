"""Saving and restoring variables."""

from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.calls.registry import rule
from tf1compat.port.rewrite.collections import saves_everything
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import Renderer
from tf1compat.port.syntax import Expression


@rule("train.Saver")
def saver(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    is_whole = all(map(saves_everything, context.facts.nodes[call.original]))
    if not is_whole and context.stages.is_computed(context.facts.values[call.source("var_list")]):
        context.problem(call.original, "some of these variables are made in a step, so take them from their layers")
    saved = context.collections.holders(call.original) if is_whole else [call["var_list"]]
    return context.call(
        "support.Saver", *saved, **({"max_to_keep": call["max_to_keep"]} if "max_to_keep" in call.names else {})
    )


@rule("Saver.save", "Saver.restore")
def save_or_restore(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return call.rebuilt(
        call.updated.func, {name: None for name in call.names if name not in ("save_path", "global_step")}, 2
    )


@rule("MovingAverage.variables_to_restore")
def averages_to_restore(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    every = context.call("support.variables_of", context.call("support.tracked_so_far"))
    return call.updated if "moving_avg_variables" in call else call.rebuilt(call.updated.func, {}, variables=every)
