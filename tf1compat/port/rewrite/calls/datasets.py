"""The iterators of `tf.data`."""

from tf1compat.port import syntax
from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.calls.registry import rule
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import Renderer
from tf1compat.port.syntax import Expression, expression


@rule("Dataset.make_one_shot_iterator")
def one_shot_iterator(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return syntax.call("iter", call.receiver)


@rule("Dataset.make_initializable_iterator")
def initializable_iterator(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.call("support.RestartableIterator", call.receiver)


@rule("data.Iterator.from_structure")
def iterator_from_structure(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.call("support.RestartableIterator")


@rule("Iterator.make_initializer")
def make_initializer(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return expression("{iterator}.restarter({dataset})", iterator=call.receiver, dataset=call["dataset"])
