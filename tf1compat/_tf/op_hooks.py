"""Listening to the ops that one thread makes or runs.

An op reaches TensorFlow by one of three routes: it is added to a graph, it runs on the eager fast path
(C++, which calls the thread's op callbacks), or it runs on the slow path (Python, which then offers it to
the tapes). A thread with no listener has no callback, so its fast path is untouched.
"""

import contextlib
import functools
import sys
import threading
from typing import Any, Callable, Iterator, Optional

from tf1compat import patching
from tf1compat._tf import IS_TF1, tf
from tf1compat._tf.behaviour import eager_context
from tf1compat._tf.private import require
from tf1compat.aliases import ConcreteFunction, Graph, Nested, Operation, Tensors

_execute = require("gradient_override_map", ".eager.execute")
require("gradient_override_map", ".framework.ops:Graph._create_op_helper")
_FuncGraph = require("gradient_override_map", ".framework.func_graph:FuncGraph")
_branches = require("gradient_override_map", ".ops.control_flow_v2_func_graphs")
_ConcreteFunction = require(
    "gradient_override_map",
    ".eager.polymorphic_function.concrete_function:ConcreteFunction",
    ".eager.function:ConcreteFunction",
)
_trace_keys = require(
    "gradient_override_map", ".eager.polymorphic_function.function_context", ".eager.function:Function"
)

#: An object with the `on_` methods and the `trace_key` of `gradients.overrides.OpenScopes`.
Listener = Any

_PLUMBING = ("auto_control_deps", "func_graph", "cond_v2", "while_v2")


class _Thread(threading.local):
    listener: Listener = None


_thread = _Thread()


def listener() -> Listener:
    return _thread.listener


def listen(new: Optional[Listener]) -> None:
    """Report this thread's ops to `new` alone."""
    _install_hooks()
    callbacks = eager_context().post_execution_callbacks if IS_TF1 else eager_context().op_callbacks
    if _thread.listener is not None:
        callbacks.remove(_thread.listener.on_eager_op)
    if new is not None:
        callbacks.append(new.on_eager_op)
    _thread.listener = new


@contextlib.contextmanager
def without_listener() -> Iterator[None]:
    previous = _thread.listener
    listen(None)
    try:
        yield
    finally:
        listen(previous)


def is_traced(graph: Graph) -> bool:
    """Return whether `graph` is the body of a `tf.function`, or a branch or loop body of TF2's control flow."""
    return isinstance(graph, _FuncGraph)


def is_branch(graph: Graph) -> bool:
    return isinstance(graph, (_branches.CondBranchFuncGraph, _branches.WhileBodyFuncGraph))


def _is_plumbing(op: Operation, frame: Any) -> bool:
    """Return whether TensorFlow made `op` only to pass a value out of a function or branch."""
    if op.type == "Identity" and op.graph.building_function:
        while frame.f_globals.get("__name__", "").startswith(("tensorflow", "tf1compat._tf")):
            if frame.f_globals["__name__"].endswith(_PLUMBING) and "create_op" not in frame.f_code.co_name:
                return True
            frame = frame.f_back
    return False


@functools.lru_cache(maxsize=None)
def _install_hooks() -> None:
    finish_op = tf.Graph._create_op_helper
    record_gradient = _execute.record_gradient
    call = _ConcreteFunction._call_flat

    def finish_and_report(graph: Graph, op: Operation, *args: Any, **kwargs: Any) -> None:
        finish_op(graph, op, *args, **kwargs)
        if _thread.listener is not None and not _is_plumbing(op, sys._getframe()):
            _thread.listener.on_graph_op(op)

    def record_and_report(op_type: str, inputs: Tensors, attrs: tuple, outputs: Tensors, *name: str) -> None:
        record_gradient(op_type, inputs, attrs, outputs, *name)
        if _thread.listener is not None and outputs:
            _thread.listener.on_recorded_op(op_type, inputs, attrs, outputs)

    def call_and_report(function: ConcreteFunction, *args: Any, **kwargs: Any) -> Nested:
        if _thread.listener is not None:
            _thread.listener.on_function_call(function)
        return call(function, *args, **kwargs)

    patch = functools.partial(patching.patch, when="this thread is inside a gradient override block")
    patch(tf.Graph, "_create_op_helper", finish_and_report, why="A new op is given the name of its gradient.")
    patch(_execute, "record_gradient", record_and_report, why="The tapes are given the overriding gradient.")
    patch(_ConcreteFunction, "_call_flat", call_and_report, why="A function that was traced without it warns.")
    name, field = ("_cache_key", "parent_graph") if IS_TF1 else ("make_function_context", "context")
    make_key = _with_trace_key(getattr(_trace_keys, name), field)
    patch(_trace_keys, name, make_key, why="A tf.function is traced anew for other overrides.")
    if not IS_TF1:
        must_record = _execute.must_record_gradient
        why = "Ops are reported even where no tape is open."
        patch(_execute, "must_record_gradient", lambda: must_record() or _thread.listener is not None, why=why)


def _with_trace_key(make_key: Callable, field: str) -> Callable:
    """Return `make_key` with the listener's `trace_key` added to a field, which keeps the traces apart."""

    def make_wider_key(*args: Any, **kwargs: Any) -> tuple:
        key = make_key(*args, **kwargs)
        if _thread.listener is None or not _thread.listener.trace_key:
            return key
        return key._replace(**{field: (getattr(key, field), _thread.listener.trace_key)})

    return make_wider_key
