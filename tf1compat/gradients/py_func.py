"""`py_func`: the old call, made to behave eagerly as it does in a graph, and a form with a NumPy gradient."""

import functools
from typing import Callable, List, Sequence, Union

import numpy as np

from tf1compat._tf import behaviour, tf, v1
from tf1compat._tf.interpreting import run_py_func
from tf1compat.aliases import DType, Grad, Name, Nested, Operation, Shape, Tensor, TensorLike
from tf1compat.errors import GradientError
from tf1compat.gradients import overrides
from tf1compat.gradients.checks import CheckedGradient, name_of
from tf1compat.gradients.tensors import as_list, is_differentiable

#: One dtype for one output, or a list of them for a list of outputs.
Types = Union[DType, Sequence[DType]]


def legacy_py_func(
    func: Callable, inp: Sequence[TensorLike], Tout: Types, stateful: bool = True, name: Name = None
) -> Nested:
    """Wrap a Python function of NumPy arrays as an op. A list of types in `Tout` gives a list of tensors."""
    if isinstance(func, np.ufunc):  # 1.15 refuses these, as they take no weak reference; earlier versions did not.
        func = functools.partial(func)
    # TensorFlow's eager py_func runs no op, so nothing can override its gradient, and it ignores `Tout`.
    # Eager programs of 1.x are written for that.
    if tf.executing_eagerly() and (not behaviour.is_tf1() or overrides.overriding()):
        return _shaped_like(Tout, _py_func_op(func, inp, as_list(Tout), stateful, name))
    return v1.py_func(func, inp, Tout, stateful, name)


def py_func(
    func: Callable, inp: Sequence[TensorLike], Tout: Types, *, grad: Callable, shape: Shape = None, name: Name = None
) -> Nested:
    """Build an op whose value and gradient are both computed in NumPy.

    Args:
        func: Takes one array for each of `inp`, and returns one for each of `Tout`.
        inp: The input tensors.
        Tout: The output's dtype, or a list of dtypes for a list of outputs. Results are converted to them.
        grad: Takes the inputs and then the outputs' gradients, as arrays, and returns an array or None for each input.
        shape: The output's static shape, or a list of them. Without it a graph knows none.
        name: A name for the op.
    """
    types = [tf.as_dtype(dtype) for dtype in as_list(Tout)]

    def forward(*arrays: np.ndarray) -> List[np.ndarray]:
        results = func(*arrays)
        results = as_list(results) if isinstance(Tout, (list, tuple)) else [results]
        if len(results) != len(types):
            raise ValueError(f"{name_of(func)} returned {len(results)} values, but Tout has {len(types)}")
        return list(map(_converted, results, types))

    backward = CheckedGradient(lambda op, *grads: _numpy_gradient(grad, op, grads), grad, "py_func")
    inputs = list(map(tf.convert_to_tensor, inp))
    with overrides.overridden("PyFunc", backward):
        outputs = _py_func_op(forward, inputs, types, name=name)
    if shape is not None:
        for output, known in zip(outputs, shape if isinstance(Tout, (list, tuple)) else [shape]):
            output.set_shape(known)
    return _shaped_like(Tout, outputs)


def _numpy_gradient(grad: Callable, op: Operation, grads: Sequence[Grad]) -> List[Grad]:
    """Build the op that calls `grad` on the inputs of `op` and its outputs' gradients."""
    inputs = list(op.inputs)
    types = {index: tensor.dtype.base_dtype for index, tensor in enumerate(inputs) if is_differentiable(tensor)}
    upstream = [tf.zeros_like(output) if given is None else given for output, given in zip(op.outputs, grads)]
    count = len(inputs)

    def backward(*arrays: np.ndarray) -> List[np.ndarray]:
        results = as_list(grad(*arrays))
        if len(results) != count:
            raise GradientError(f"{name_of(grad)} returned {len(results)} gradients for {count} inputs")
        dense = {index: np.zeros_like(arrays[index]) if results[index] is None else results[index] for index in types}
        for index, result in dense.items():
            if np.shape(result) != np.shape(arrays[index]):
                raise GradientError(
                    f"{name_of(grad)} returned shape {np.shape(result)} for input {index}, "
                    f"which has shape {np.shape(arrays[index])}"
                )
        return list(map(_converted, dense.values(), types.values()))

    with overrides.overridden("PyFunc", _NO_SECOND_DERIVATIVE):
        gradients = dict(zip(types, _py_func_op(backward, inputs + upstream, list(types.values()))))
    for index, gradient in gradients.items():
        gradient.set_shape(inputs[index].shape)
    return [gradients.get(index) for index in range(count)]


def _refuse_second_derivative(op: Operation, *grads: Grad) -> None:
    raise GradientError("a NumPy gradient has no derivative of its own. Write it with TensorFlow ops: with_gradient.")


_NO_SECOND_DERIVATIVE = CheckedGradient(_refuse_second_derivative, kind="internal")


def _py_func_op(
    func: Callable, inputs: Sequence[TensorLike], types: List[DType], stateful: bool = True, name: Name = None
) -> List[Tensor]:
    if tf.executing_eagerly():
        return run_py_func(func, list(map(tf.convert_to_tensor, inputs)), types, stateful)
    return v1.py_func(func, inputs, types, stateful, name)


def _converted(array: np.ndarray, dtype: DType) -> np.ndarray:
    return array if dtype == tf.string else np.asarray(array).astype(dtype.as_numpy_dtype, casting="same_kind")


def _shaped_like(Tout: Types, outputs: List[Tensor]) -> Nested:
    return outputs if isinstance(Tout, (list, tuple)) else outputs[0]
