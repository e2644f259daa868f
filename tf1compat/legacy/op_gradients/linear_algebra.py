"""Gradients of matrix products, determinants, solvers and decompositions."""

from typing import Tuple

from tf1compat import changes
from tf1compat._tf import construction, internals, swapping, v1
from tf1compat.aliases import Function, Operation, Tensor
from tf1compat.legacy.op_gradients.broadcast import Pair, same_shape
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_as, extra_ops, fixed_op_count, unknown_op_count


@swapping.wraps_calls(swapping.registered_gradient("MatMul"))
def matmul(original: Function, op: Operation, upstream: Tensor) -> Pair:
    """Transpose the weights of a loop once, since a product with a transposed factor is up to three times slower."""
    to_input, to_weights = original(op, upstream)
    weights = construction.loop_invariant(op.inputs[1], to_input)
    if weights is None or op.get_attr("transpose_a") or op.get_attr("transpose_b") or not weights.dtype.is_floating:
        return to_input, to_weights
    with counted_as(0):
        with construction.before_backward_loop():
            transposed = v1.transpose(weights)
        return v1.matmul(upstream, transposed), to_weights


@swapping.replaces_gradient("BatchMatMulV2")
def batch_matmul(op: Operation, upstream: Tensor) -> Pair:
    """Sum over the batch axes unless the shapes are equal. Today they are summed only when they can differ."""
    gradients = swapping.registered_gradient("BatchMatMul")(op, upstream)
    if same_shape(*op.inputs):
        return gradients
    shapes = [v1.shape(factor) for factor in op.inputs]
    axes = internals.gen_array_ops.broadcast_gradient_args(*(shape[:-2] for shape in shapes))
    x, y = (v1.reshape(v1.reduce_sum(gradients[index], axes[index]), shapes[index]) for index in (0, 1))
    return x, y


def _scaled_inverse(matrices: Tensor, factors: Tensor, determinants: Tensor) -> Tensor:
    return v1.reshape(factors, v1.concat([v1.shape(determinants), [1, 1]], 0)) * v1.matrix_inverse(matrices, True)


@swapping.replaces_gradient("MatrixDeterminant")
def determinant(op: Operation, upstream: Tensor) -> Tensor:
    """Invert the matrix, which fails if it is singular. Today the gradient goes through its singular values."""
    return _scaled_inverse(op.inputs[0], upstream * op.outputs[0], op.outputs[0])


@swapping.replaces_gradient("LogMatrixDeterminant")
def log_determinant(op: Operation, upstream_of_sign: Tensor, upstream: Tensor) -> Tensor:
    """Invert the matrix, which fails if it is singular. Today the gradient goes through its singular values."""
    return _scaled_inverse(op.inputs[0], upstream, op.outputs[1])


@swapping.replaces_gradient("MatrixTriangularSolve")
def triangular_solve(op: Operation, upstream: Tensor) -> Tuple[Tensor, Tensor]:
    """Sum nothing over the batch axes, since the old op did not broadcast."""
    matrix, right_side = op.inputs
    if not matrix.shape[:-2].is_compatible_with(right_side.shape[:-2]):
        return NotImplemented
    lower, adjoint = op.get_attr("lower"), op.get_attr("adjoint")
    to_right_side = v1.matrix_triangular_solve(matrix, upstream, lower, not adjoint)
    factors = (op.outputs[0], to_right_side) if adjoint else (to_right_side, op.outputs[0])
    triangle = (-1, 0) if lower else (0, -1)
    return v1.matrix_band_part(-v1.matmul(*factors, adjoint_b=True), *triangle), to_right_side


@swapping.before_call(swapping.registered_gradient("Svd"))
def singular_value_decomposition(op: Operation, *upstream: Tensor) -> None:
    """Build the identity matrix that was added to the gaps between the singular values, to count its ops."""
    if op.get_attr("compute_uv"):
        with counted_as(0):
            shape = v1.shape(op.outputs[0])
        v1.eye(shape[-1], batch_shape=shape[:-1])
        count_unbuilt(1)


# It inverts the gaps between eigenvalues or singular values.
fixed_op_count(internals.linalg_grad._SafeReciprocal, 1)
extra_ops("gradient of SparseTensorDenseMatMul", -3)
unknown_op_count("gradient of Cholesky", before=changes.OP_COUNTS_1_4)
unknown_op_count("gradient of Svd", before=changes.OP_COUNTS_1_8)
