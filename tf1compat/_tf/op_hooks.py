"""Watching the ops that one thread makes or runs.

An op reaches TensorFlow by one of three routes: it is added to a graph, it runs on the eager fast path
(C++, which calls the thread's op callbacks), or it runs on the slow path (Python, which then offers it to
the tapes). A thread with no watcher has no callback, so its fast path is untouched.
"""

import contextlib
import functools
import sys
import threading
from typing import Any, Callable, Iterator, Optional

from tf1compat._tf import IS_TF1, tf
from tf1compat._tf.private import require

_context = require("gradient_override_map", "tensorflow.python.eager.context:context")
_execute = require("gradient_override_map", "tensorflow.python.eager.execute")
require("gradient_override_map", "tensorflow.python.framework.ops:Graph._create_op_helper")
_FuncGraph = require("gradient_override_map", "tensorflow.python.framework.func_graph:FuncGraph")
_branches = require("gradient_override_map", "tensorflow.python.ops.control_flow_v2_func_graphs")
_ConcreteFunction = require(
    "gradient_override_map",
    "tensorflow.python.eager.polymorphic_function.concrete_function:ConcreteFunction",
    "tensorflow.python.eager.function:ConcreteFunction",
)
_trace_keys = require(
    "gradient_override_map",
    "tensorflow.python.eager.polymorphic_function.function_context",
    "tensorflow.python.eager.function:Function",
)

#: Whether ops end up running eagerly, now or as part of a `tf.function`, rather than in a session.
outside_sessions = require(
    "gradient_override_map", "tensorflow.python.framework.ops:executing_eagerly_outside_functions"
)

_PLUMBING = ("auto_control_deps", "func_graph", "cond_v2", "while_v2")


class _Thread(threading.local):
    watcher: Any = None


_thread = _Thread()


def watcher() -> Any:
    return _thread.watcher


def watch(new: Optional[Any]) -> None:
    """Report this thread's ops to `new` alone. `gradients.overrides.Overrides` shows what it must offer."""
    _attach()
    callbacks = _context().post_execution_callbacks if IS_TF1 else _context().op_callbacks
    if _thread.watcher is not None:
        callbacks.remove(_thread.watcher.ran)
    if new is not None:
        callbacks.append(new.ran)
    _thread.watcher = new


@contextlib.contextmanager
def unwatched() -> Iterator[None]:
    previous = _thread.watcher
    watch(None)
    try:
        yield
    finally:
        watch(previous)


def is_traced(graph: Any) -> bool:
    """Whether `graph` is the body of a `tf.function`, or a branch or loop body of TF2's control flow."""
    return isinstance(graph, _FuncGraph)


def is_branch(graph: Any) -> bool:
    return isinstance(graph, (_branches.CondBranchFuncGraph, _branches.WhileBodyFuncGraph))


def _is_plumbing(op: Any, frame: Any) -> bool:
    """Whether TensorFlow made `op` only to pass a value out of a function or branch."""
    if op.type == "Identity" and op.graph.building_function:
        while frame.f_globals.get("__name__", "").startswith(("tensorflow", "tf1compat._tf")):
            if frame.f_globals["__name__"].endswith(_PLUMBING) and "create_op" not in frame.f_code.co_name:
                return True
            frame = frame.f_back
    return False


@functools.lru_cache(maxsize=None)
def _attach() -> None:
    finish_op, record_gradient, call = (
        tf.Graph._create_op_helper,
        _execute.record_gradient,
        _ConcreteFunction._call_flat,
    )

    def finish_and_report(graph: Any, op: Any, *args: Any, **kwargs: Any) -> None:
        finish_op(graph, op, *args, **kwargs)
        if _thread.watcher is not None and not _is_plumbing(op, sys._getframe()):
            _thread.watcher.made(op)

    def record_and_report(op_type: str, inputs: Any, attrs: Any, outputs: Any, *name: Any) -> None:
        record_gradient(op_type, inputs, attrs, outputs, *name)
        if _thread.watcher is not None and outputs:
            _thread.watcher.offered(op_type, inputs, attrs, outputs)

    def call_and_report(function: Any, *args: Any, **kwargs: Any) -> Any:
        if _thread.watcher is not None:
            _thread.watcher.called(function)
        return call(function, *args, **kwargs)

    tf.Graph._create_op_helper = finish_and_report
    _execute.record_gradient = record_and_report
    _ConcreteFunction._call_flat = call_and_report
    if IS_TF1:
        _trace_keys._cache_key = _with_trace_key(_trace_keys._cache_key, "parent_graph")
    else:
        _trace_keys.make_function_context = _with_trace_key(_trace_keys.make_function_context, "context")
        must_record = _execute.must_record_gradient
        _execute.must_record_gradient = lambda: must_record() or _thread.watcher is not None


def _with_trace_key(make_key: Callable, field: str) -> Callable:
    """Makes `tf.function` keep apart the traces that it makes under different watchers."""

    def make_wider_key(*args: Any, **kwargs: Any) -> Any:
        key = make_key(*args, **kwargs)
        if _thread.watcher is None or not _thread.watcher.trace_key:
            return key
        return key._replace(**{field: (getattr(key, field), _thread.watcher.trace_key)})

    return make_wider_key
