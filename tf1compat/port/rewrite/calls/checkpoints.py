"""Saving and restoring variables."""

from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.calls.registry import rule
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import Renderer
from tf1compat.port.syntax import Expression


@rule("train.Saver")
def saver(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    saved = (
        [call["var_list"]] if "var_list" in call else context.collections.holders(call.original, with_optimizers=True)
    )
    return context.call(
        "support.Saver", *saved, **({"max_to_keep": call["max_to_keep"]} if "max_to_keep" in call.names else {})
    )


@rule("Saver.save", "Saver.restore")
def save_or_restore(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return call.rebuilt(
        call.updated.func, {name: None for name in call.names if name not in ("save_path", "global_step")}, 2
    )
