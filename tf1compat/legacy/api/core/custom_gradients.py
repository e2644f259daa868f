"""The old names of the idioms in `tf1compat.gradients`. Real 1.15 needs them too, for forms that it lacks."""

import functools
from typing import Any, Dict, List

from tf1compat._tf import tf
from tf1compat._tf.swapping import add_condition
from tf1compat.aliases import Function, Nested, Operation
from tf1compat.gradients import overrides
from tf1compat.gradients.defun import Declare, Defun
from tf1compat.gradients.methods import custom_gradient
from tf1compat.gradients.py_func import legacy_py_func
from tf1compat.gradients.registration import NotDifferentiable, RegisterGradient, RegisterShape
from tf1compat.legacy.registry import adapts, provides, register
from tf1compat.name_tables import NameTable

_REGISTRATION: Dict[str, object] = {
    "RegisterGradient": RegisterGradient,
    "RegisterShape": RegisterShape,
    "NotDifferentiable": NotDifferentiable,
    "NoGradient": NotDifferentiable,
    "no_gradient": NotDifferentiable,
}
_IDIOMS = {
    "python.framework.function.Defun": Defun,
    "python.framework.function.Declare": Declare,
    "custom_gradient": custom_gradient,
    "py_func": legacy_py_func,
}

register(
    NameTable(names={**_REGISTRATION, **_IDIOMS}, on_tf1=True),
    NameTable(under="python.framework.ops", names=_REGISTRATION, on_tf1=True),
)
overrides.take_over_graph_method()
# An override must meet the same ops in eager code and in tf.function as it does in a session's graph.
add_condition(overrides.overriding)


@provides("function", on_tf1=True)
@functools.wraps(tf.function)
def function(*args: Any, **kwargs: Any) -> Function:
    return tf.function(*args, **kwargs)


# Old code writes `tf.function.Defun`, from the time when `function` was a module.
vars(function)["Defun"] = Defun


@adapts("while_loop", on_tf1=True)
def while_loop_with_identities(original: Function, cond: Function, body: Function, *args: Any, **kwargs: Any) -> Nested:
    """Pass each loop variable through an Identity op for an override to reach, as a session's loop does."""

    def copy(value: object) -> object:
        return tf.identity(value) if isinstance(value, tf.Tensor) else value

    if overrides.overrides_outside_sessions("Identity"):
        return original(cond, lambda *values: body(*tf.nest.map_structure(copy, values)), *args, **kwargs)
    return original(cond, body, *args, **kwargs)


# The standard shape functions, which old code passes to RegisterShape or as a Defun's shape_func.


@provides("python.framework.common_shapes.call_cpp_shape_fn", on_tf1=True)
def call_cpp_shape_fn(op: Operation, *args: Any, **kwargs: Any) -> List[tf.TensorShape]:
    return [output.shape for output in op.outputs]


@provides("python.framework.common_shapes.scalar_shape", on_tf1=True)
def scalar_shape(op: Operation) -> List[tf.TensorShape]:
    return [tf.TensorShape([])]


@provides("python.framework.common_shapes.unchanged_shape", on_tf1=True)
def unchanged_shape(op: Operation) -> List[tf.TensorShape]:
    return [op.inputs[0].shape]


@provides("python.framework.common_shapes.unknown_shape", on_tf1=True)
def unknown_shape(op: Operation) -> List[tf.TensorShape]:
    return [tf.TensorShape(None) for _ in op.outputs]
