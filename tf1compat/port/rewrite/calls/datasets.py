"""The iterators of `tf.data`, and the queues that came before it."""

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Role
from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.calls.registry import rule
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import Renderer
from tf1compat.port.syntax import Expression, expression


def _dataset(call: OldCall) -> Expression:
    return call.updated.args[0].value if call.name.startswith("data.") else call.receiver


@rule("Dataset.make_one_shot_iterator", "data.make_one_shot_iterator")
def one_shot_iterator(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return syntax.call("iter", _dataset(call))


@rule("Dataset.make_initializable_iterator", "data.make_initializable_iterator")
def initializable_iterator(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.call("support.RestartableIterator", _dataset(call))


@rule("data.Iterator.from_structure")
def iterator_from_structure(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.call("support.RestartableIterator")


@rule("Iterator.make_initializer")
def make_initializer(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return expression("{iterator}.restarter({dataset})", iterator=call.receiver, dataset=call["dataset"])


@rule("Iterator.get_next")
def get_next(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return (
        call.updated.with_changes(args=())
        if context.facts.has_role(call.original.func.value, Role.ITERATOR)
        else call.updated
    )


@rule("Iterator.string_handle")
def string_handle(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.call("support.iterator_handle", call.receiver)


@rule("train.start_queue_runners")
def start_queue_runners(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    """There are no threads to start."""
    return cst.List([])
