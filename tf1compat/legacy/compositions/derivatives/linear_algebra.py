"""Gradients of determinants, solvers and decompositions."""

from typing import Any, Callable, Tuple

from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import registered_gradient, replaces_gradient, wraps_calls
from tf1compat._tf.v2 import internals
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_as


def _scaled_inverse(matrices: tf.Tensor, factors: tf.Tensor, determinants: tf.Tensor) -> tf.Tensor:
    return v1.reshape(factors, v1.concat([v1.shape(determinants), [1, 1]], 0)) * v1.matrix_inverse(matrices, True)


@replaces_gradient("MatrixDeterminant")
def determinant(op: tf.Operation, upstream: tf.Tensor) -> tf.Tensor:
    """This and the next fail for a singular matrix. Today they go through its singular values."""
    return _scaled_inverse(op.inputs[0], upstream * op.outputs[0], op.outputs[0])


@replaces_gradient("LogMatrixDeterminant")
def log_determinant(op: tf.Operation, upstream_of_sign: tf.Tensor, upstream: tf.Tensor) -> tf.Tensor:
    return _scaled_inverse(op.inputs[0], upstream, op.outputs[1])


@replaces_gradient("MatrixTriangularSolve")
def triangular_solve(op: tf.Operation, upstream: tf.Tensor) -> Tuple[tf.Tensor, tf.Tensor]:
    """The old op did not broadcast, so nothing is summed over batches."""
    matrix, right_side = op.inputs
    if not matrix.shape[:-2].is_compatible_with(right_side.shape[:-2]):
        return NotImplemented
    lower, adjoint = op.get_attr("lower"), op.get_attr("adjoint")
    to_right_side = v1.matrix_triangular_solve(matrix, upstream, lower, not adjoint)
    factors = (op.outputs[0], to_right_side) if adjoint else (to_right_side, op.outputs[0])
    triangle = (-1, 0) if lower else (0, -1)
    return v1.matrix_band_part(-v1.matmul(*factors, adjoint_b=True), *triangle), to_right_side


@wraps_calls(internals.safe_reciprocal)
def reciprocal(original: Callable, *args: Any) -> tf.Tensor:
    """The gaps between eigenvalues or singular values were inverted by one op."""
    with counted_as(1):
        return original(*args)


@wraps_calls(registered_gradient("Svd"))
def singular_value_decomposition(original: Callable, op: tf.Operation, *upstream: tf.Tensor) -> tf.Tensor:
    if op.get_attr("compute_uv"):
        # An identity matrix was added to the gaps between the singular values.
        with counted_as(0):
            shape = v1.shape(op.outputs[0])
        v1.eye(shape[-1], batch_shape=shape[:-1])
        count_unbuilt(1)
    return original(op, *upstream)
