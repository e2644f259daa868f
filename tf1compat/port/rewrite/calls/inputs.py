"""Placeholders."""

import libcst as cst

from tf1compat.port.plan.feeds import Passing
from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.calls.registry import rule
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import Renderer
from tf1compat.port.syntax import Expression


@rule("placeholder")
def placeholder(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    by_spec = any(step.feeds.passing is Passing.BY_SPEC for step in context.plan.steps)
    named = {"name": call["name"]} if "name" in call else {}
    return context.call("support.Input" if by_spec else "tf.TensorSpec", call.get("shape"), call["dtype"], **named)


@rule("placeholder_with_default")
def placeholder_with_default(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    named = {"name": call["name"]} if "name" in call else {}
    return context.call("support.Input", call.get("shape"), default=call["input"], **named)


@rule("sparse_placeholder")
def sparse_placeholder(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.call("support.Input", call.get("shape"), call["dtype"], sparse=cst.Name("True"))
