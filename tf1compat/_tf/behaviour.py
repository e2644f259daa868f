"""TensorFlow's process-wide switches between 1.x and 2.x behaviour."""

import contextlib
import functools
from typing import Iterator

from tf1compat import patching
from tf1compat._tf import IS_TF1, tf, v1
from tf1compat._tf.private import require
from tf1compat.aliases import Graph

_tf2 = require("TF1 behaviour", ".tf2")
_deprecation = require("Hiding deprecation notices", ".util.deprecation")
_module_wrapper = require("Hiding deprecation notices", ".util.module_wrapper")

#: Whether ops end up running eagerly, now or as part of a `tf.function`, rather than in a session.
outside_sessions = require("TF1 behaviour", ".framework.ops:executing_eagerly_outside_functions")
eager_context = require("Eager execution", ".eager.context:context")
#: A context in which this thread executes eagerly, even while the process is in graph mode.
eager_mode = require("Eager execution beside sessions", ".eager.context:eager_mode")

_SWITCHES = (
    (_tf2.disable, _tf2.enable),
    (v1.disable_v2_tensorshape, v1.enable_v2_tensorshape),
    (v1.disable_resource_variables, v1.enable_resource_variables),
    (v1.disable_tensor_equality, v1.enable_tensor_equality),
    (v1.disable_control_flow_v2, v1.enable_control_flow_v2),
)


def is_tf1() -> bool:
    """Return whether TF1 behaviour is on: after `switch_to_tf1()`, inside `tf1_graph()`, or on real 1.15."""
    return not _tf2.enabled()


def building_tf1_graph() -> bool:
    """Return whether ops made now go into a graph for a session, under TF1 behaviour."""
    return is_tf1() and not outside_sessions()


def switch_to_tf1() -> None:
    """Turn on graph mode, ref variables, v1 control flow and v1 shapes, for the rest of the process."""
    if not is_tf1():
        with _deprecation.silence():
            v1.disable_v2_behavior()


def multiply_in_full_precision() -> None:
    """Turn off TF32, with which current GPUs multiply float32 to three digits. TensorFlow 1 had none."""
    if not IS_TF1:
        tf.config.experimental.enable_tensor_float_32_execution(False)


@contextlib.contextmanager
def switched(to_tf1: bool) -> Iterator[None]:
    """Set every switch but the execution mode to TF1 or to TF2, and to the other when the block ends."""
    with contextlib.ExitStack() as stack:
        with _deprecation.silence():
            for pair in _SWITCHES:
                switch, restore = pair if to_tf1 else reversed(pair)
                switch()
                stack.callback(restore)
        yield


@contextlib.contextmanager
def tf1_graph() -> Iterator[Graph]:
    """Yield a fresh default graph, with TF1 behaviour until the block ends. Other threads see the switches too."""
    with contextlib.ExitStack() as stack:
        if not is_tf1():
            stack.enter_context(switched(to_tf1=True))
        yield stack.enter_context(tf.Graph().as_default())


@functools.lru_cache(maxsize=None)
def hide_deprecation_notices() -> None:
    when, why = "a program runs without --verbose", "Nearly all of the old API is deprecated, and would say so."
    patching.patch(_deprecation, "_PRINT_DEPRECATION_WARNINGS", False, when=when, why=why)
    patching.patch(_module_wrapper, "_PER_MODULE_WARNING_LIMIT", 0, when=when, why=why)
