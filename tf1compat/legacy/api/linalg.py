"""`tf.linalg`, and its functions that are also directly in `tf`, such as `tf.matmul` and `tf.batch_cholesky`."""

from typing import Any, Optional, Union

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.internals import gen_array_ops, gen_math_ops
from tf1compat._tf.swapping import replaces
from tf1compat.aliases import Axes, Name, Tensor, TensorLike
from tf1compat.legacy.ambiguity import only_0x
from tf1compat.legacy.registry import provides, register
from tf1compat.legacy.seeds.op_counts import extra_ops, unknown_op_count
from tf1compat.name_tables import NameTable

# Until 0.10 these had a second name for the version that takes a batch.
_BATCH_NAMES = {
    "batch_cholesky": "tf.cholesky",
    "batch_cholesky_solve": "tf.cholesky_solve",
    "batch_matrix_band_part": "tf.matrix_band_part",
    "batch_matrix_determinant": "tf.matrix_determinant",
    "batch_matrix_diag": "tf.matrix_diag",
    "batch_matrix_diag_part": "tf.matrix_diag_part",
    "batch_matrix_inverse": "tf.matrix_inverse",
    "batch_matrix_set_diag": "tf.matrix_set_diag",
    "batch_matrix_solve": "tf.matrix_solve",
    "batch_matrix_solve_ls": "tf.matrix_solve_ls",
    "batch_matrix_transpose": "tf.matrix_transpose",
    "batch_matrix_triangular_solve": "tf.matrix_triangular_solve",
    "batch_self_adjoint_eig": "tf.self_adjoint_eig",
    "batch_self_adjoint_eigvals": "tf.self_adjoint_eigvals",
    "batch_svd": "tf.svd",
}
register(NameTable(names=_BATCH_NAMES, on_tf1=True))


@provides("batch_matmul", "python.ops.math_ops.batch_matmul", on_tf1=True)
@only_0x
def batch_matmul(x: TensorLike, y: TensorLike, adj_x: bool = False, adj_y: bool = False, name: Name = None) -> Tensor:
    return tf.raw_ops.BatchMatMul(x=x, y=y, adj_x=adj_x, adj_y=adj_y, name=name)


@replaces(gen_math_ops.batch_mat_mul_v2, before=changes.BATCH_MATMUL_V2)
def matmul_of_batches(
    x: TensorLike, y: TensorLike, adj_x: bool = False, adj_y: bool = False, *, name: Name = None, **_: Any
) -> Tensor:
    """Build a BatchMatMul op, not BatchMatMulV2, unless the batch axes need broadcasting."""
    if not (tf.is_tensor(x) and tf.is_tensor(y) and x.shape[:-2].is_compatible_with(y.shape[:-2])):
        return NotImplemented
    return gen_math_ops.batch_mat_mul(x, y, adj_x=adj_x, adj_y=adj_y, name=name)


def _is_main_diagonal(k: TensorLike) -> bool:
    return isinstance(k, int) and k == 0


@replaces(v1.matrix_diag)
def matrix_diag(diagonal: TensorLike, name: str = "diag", *args: Any, k: TensorLike = 0, **options: Any) -> Tensor:
    """Build a MatrixDiag op, which has one input. Today's op has five."""
    plain = _is_main_diagonal(k) and not args and not options
    return gen_array_ops.matrix_diag(diagonal, name=name) if plain else NotImplemented


@replaces(v1.matrix_diag_part)
def matrix_diag_part(
    input: TensorLike, name: str = "diag_part", k: TensorLike = 0, *args: Any, **options: Any
) -> Tensor:
    """Build a MatrixDiagPart op, which has one input. Today's op has three."""
    return gen_array_ops.matrix_diag_part(input, name=name) if _is_main_diagonal(k) else NotImplemented


@replaces(v1.matrix_set_diag)
def matrix_set_diag(
    input: TensorLike, diagonal: TensorLike, name: str = "set_diag", k: TensorLike = 0, *args: Any, **options: Any
) -> Tensor:
    """Build a MatrixSetDiag op, which has two inputs. Today's op has three."""
    return gen_array_ops.matrix_set_diag(input, diagonal, name=name) if _is_main_diagonal(k) else NotImplemented


@replaces(v1.linalg.logdet)
def logdet(matrix: TensorLike, name: Name = None) -> Tensor:
    """Sum the logarithms of the Cholesky factor's diagonal. Today this is a LogMatrixDeterminant op."""
    with v1.name_scope(name, "logdet", [matrix]):
        return 2.0 * v1.reduce_sum(v1.log(v1.real(v1.matrix_diag_part(v1.cholesky(matrix)))), [-1])


@replaces(v1.norm)
def norm(
    tensor: TensorLike,
    ord: Union[str, float] = "euclidean",
    axis: Axes = None,
    keepdims: Optional[bool] = None,
    name: Name = None,
    keep_dims: Optional[bool] = None,
) -> Tensor:
    """Take a plain square root, whose gradient at zero is NaN. Today a Maximum guards it, which overrides reach."""
    of_matrix = isinstance(axis, (list, tuple))
    if ord not in (("euclidean", "fro") if of_matrix else ("euclidean", 2)):
        return NotImplemented
    axes = (axis,) if isinstance(axis, int) else axis
    with v1.name_scope(name, "norm", [tensor]):
        tensor = v1.convert_to_tensor(tensor)
        length = v1.sqrt(v1.reduce_sum(tensor * v1.conj(tensor), axes, keepdims=True))
        return length if keepdims or keep_dims else v1.squeeze(length, axes)


unknown_op_count("norm", before=changes.OP_COUNTS_1_3)
unknown_op_count("eye", before=changes.OP_COUNTS_1_4)
unknown_op_count("linalg.expm")
extra_ops("linalg.LinearOperatorLowerTriangular.__init__", 1, before=changes.OP_COUNTS_1_15)
