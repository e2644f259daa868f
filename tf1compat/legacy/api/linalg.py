"""`tf.linalg` and matrix products, with names directly in `tf` such as `tf.einsum` and `tf.batch_matmul`."""

import inspect
from typing import Any, ContextManager, List, Tuple, Union

import numpy as np

from tf1compat import changes, locations
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat._tf.internals import gen_array_ops
from tf1compat.aliases import Axes, Function, Name, Nested, Shape, Tensor, TensorLike
from tf1compat.errors import Tf1compatWarning
from tf1compat.legacy.ambiguity import provides_0x
from tf1compat.legacy.api.version import forward_compatible
from tf1compat.legacy.registry import adapts
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_as, extra_ops, unknown_op_count


@swapping.replaces(v1.einsum)
def einsum(equation: str, *inputs: TensorLike, name: Name = None, **options: Any) -> Tensor:
    """Build transposes and matrix products, with code that TensorFlow still has. Today this is one Einsum op."""
    operands = equation.replace("...", "").replace(" ", "").partition("->")[0].split(",")
    # Any palindrome gave the trace over the last two axes, so "ijji" left a matrix.
    is_trace = len(operands) == 1 and equation == equation[::-1]
    # Only today's op takes an index twice.
    if options or (not is_trace and any(len(set(indices)) < len(indices) for indices in operands)):
        return NotImplemented
    if not all(tf.is_tensor(operand) and operand.shape.ndims is not None for operand in inputs):
        return NotImplemented
    return internals.special_math_ops._einsum_v1(equation, *inputs, name=name)


@swapping.replaces(v1.tensordot)
def tensordot(a: TensorLike, b: TensorLike, axes: Nested, name: Name = None) -> Tensor:
    """Always transpose and reshape both operands. Today the steps that change nothing are left out."""
    counted = isinstance(axes, int) and axes >= 0
    is_pair = isinstance(axes, (list, tuple)) and len(axes) == 2
    if not (counted or is_pair) or any(map(tf.is_tensor, tf.nest.flatten(axes))):
        return NotImplemented
    with v1.name_scope(name, "Tensordot", [a, b]) as scope:
        a, b = v1.convert_to_tensor(a, name="a"), v1.convert_to_tensor(b, name="b")
        if counted and (a.shape.ndims is None or not changes.TENSORDOT_COUNTED_AXES.happened):
            rank = a.shape.ndims or v1.rank(a)
            summed = [v1.range(rank - axes, rank), v1.range(axes)]
        else:
            pair = (range(-axes, 0), range(axes)) if counted else axes
            summed = [np.ravel(part).astype(int).tolist() for part in pair]
        left, rows, known_rows = _as_matrix(a, summed[0], summed_first=False)
        right, columns, known_columns = _as_matrix(b, summed[1], summed_first=True)
        product = v1.matmul(left, right)
        if isinstance(rows, list) and isinstance(columns, list):
            return v1.reshape(product, rows + columns, name=scope)
        shape = v1.concat([v1.convert_to_tensor(sizes, tf.int32) for sizes in (rows, columns)], 0)
        product = v1.reshape(product, shape, name=scope)
        product.set_shape(known_rows.concatenate(known_columns))
        return product


def _as_matrix(tensor: Tensor, summed: TensorLike, summed_first: bool) -> Tuple[Tensor, Shape, tf.TensorShape]:
    """Return the matrix, the sizes of the axes that are not summed over, and what is known of those sizes."""
    step = -1 if summed_first else 1
    free, known_free = None, tf.TensorShape(None)
    if tensor.shape.ndims is not None and not tf.is_tensor(summed):
        known = tensor.shape.as_list()
        summed = [axis + len(known) if axis < 0 else axis for axis in summed]
        free = [axis for axis in range(len(known)) if axis not in summed]
        known_free = tf.TensorShape([known[axis] for axis in free])
        if None not in known:
            first, second = (free, summed)[::step]
            shape = [int(np.prod([known[axis] for axis in group])) for group in (first, second)]
            return v1.reshape(v1.transpose(tensor, [*first, *second]), shape), known_free.as_list(), known_free
    full_shape = v1.shape(tensor)
    if free is not None and changes.TENSORDOT_KNOWN_AXES.happened:
        groups = [v1.constant(group, tf.int32) for group in (free, summed)]
    else:
        groups = _axes_in_graph(tensor, summed)
    sizes = [v1.gather(full_shape, group) for group in groups]
    if not changes.TENSORDOT_KNOWN_AXES.happened:
        # The sizes were concatenated too, and not used.
        count_unbuilt(2)
    shape = v1.stack([v1.reduce_prod(group) for group in sizes][::step])
    return v1.reshape(v1.transpose(tensor, v1.concat(groups[::step], 0)), shape), sizes[0], known_free


def _axes_in_graph(tensor: Tensor, summed: TensorLike) -> List[Tensor]:
    """Compute the axes that stay and those that are summed over, any of which might be negative."""
    rank, given = v1.rank(tensor), v1.convert_to_tensor(summed, tf.int32, "axes")
    if changes.TENSORDOT_KNOWN_AXES.happened:
        positive = v1.where(given >= 0, given, given + rank)
    else:
        positive = v1.cast(given >= 0, tf.int32) * given + v1.cast(given < 0, tf.int32) * (given + rank)
    return [v1.setdiff1d(v1.range(rank), positive)[0], positive]


@provides_0x("batch_matmul", "python.ops.math_ops.batch_matmul")
def batch_matmul(x: TensorLike, y: TensorLike, adj_x: bool = False, adj_y: bool = False, name: Name = None) -> Tensor:
    return tf.raw_ops.BatchMatMul(x=x, y=y, adj_x=adj_x, adj_y=adj_y, name=name)


@swapping.replaces(internals.gen_math_ops.batch_mat_mul_v2, before=changes.BATCH_MATMUL_V2)
def matmul_of_batches(
    x: TensorLike, y: TensorLike, adj_x: bool = False, adj_y: bool = False, *, name: Name = None, **_: Any
) -> Tensor:
    """Build a BatchMatMul op, not BatchMatMulV2, unless the batch axes need broadcasting."""
    if not (tf.is_tensor(x) and tf.is_tensor(y) and x.shape[:-2].is_compatible_with(y.shape[:-2])):
        return NotImplemented
    return internals.gen_math_ops.batch_mat_mul(x, y, adj_x=adj_x, adj_y=adj_y, name=name)


def _is_main_diagonal(k: TensorLike) -> bool:
    return isinstance(k, int) and k == 0


@swapping.replaces(v1.matrix_diag)
def matrix_diag(diagonal: TensorLike, name: str = "diag", *args: Any, k: TensorLike = 0, **options: Any) -> Tensor:
    """Build a MatrixDiag op, which has one input. Today's op has five."""
    plain = _is_main_diagonal(k) and not args and not options
    return gen_array_ops.matrix_diag(diagonal, name=name) if plain else NotImplemented


@swapping.replaces(v1.matrix_diag_part)
def matrix_diag_part(
    input: TensorLike, name: str = "diag_part", k: TensorLike = 0, *args: Any, **options: Any
) -> Tensor:
    """Build a MatrixDiagPart op, which has one input. Today's op has three."""
    return gen_array_ops.matrix_diag_part(input, name=name) if _is_main_diagonal(k) else NotImplemented


@swapping.replaces(v1.matrix_set_diag)
def matrix_set_diag(
    input: TensorLike, diagonal: TensorLike, name: str = "set_diag", k: TensorLike = 0, *args: Any, **options: Any
) -> Tensor:
    """Build a MatrixSetDiag op, which has two inputs. Today's op has three."""
    return gen_array_ops.matrix_set_diag(input, diagonal, name=name) if _is_main_diagonal(k) else NotImplemented


@adapts("linalg.diag", "linalg.diag_part", "linalg.set_diag", "matrix_diag", "matrix_diag_part", "matrix_set_diag")
def other_diagonals(original: Function, *args: Any, **kwargs: Any) -> Tensor:
    """Ignore `k` and the other options that 1.15 took but did not use yet, unless the program moves the horizon."""
    arguments = inspect.signature(original).bind(*args, **kwargs).arguments
    if _is_main_diagonal(arguments.get("k")):
        del arguments["k"]
    options = sorted(arguments.keys() - {"input", "diagonal", "name"})
    if "align" in options or (options and forward_compatible(2019, 8, 31)):  # Only TensorFlow 2 has `align`.
        return original(**{"align": "LEFT_LEFT", **arguments})
    if options:
        advice = f"Write tf.compat.v2.linalg.{original.__name__.replace('matrix_', '')} if that is not what you want."
        locations.warn(Tf1compatWarning(f"{', '.join(options)} has no effect, as in TensorFlow 1.15. {advice}"))
    return original(**{name: value for name, value in arguments.items() if name not in options})


@swapping.wraps_calls(internals.gen_linalg_ops.cholesky)
def cholesky(original: Function, input: TensorLike, name: Name = None) -> Tensor:
    """Fail on a matrix that is not positive definite, which programs catch to add jitter. Today the result is NaN."""
    input = v1.convert_to_tensor(input)
    with counted_as(1), v1.name_scope(name, "Cholesky") as scope:
        factor = original(input)
        failed = v1.logical_and(_has_nan(factor), v1.logical_not(_has_nan(input)))
        with _unless(failed, "Cholesky decomposition was not successful: the matrix is not positive definite."):
            # An Identity would be reached by gradient overrides.
            return tf.raw_ops.EnsureShape(input=factor, shape=factor.shape, name=scope)


@swapping.wraps_calls(internals.gen_linalg_ops.matrix_triangular_solve)
def triangular_solve(original: Function, matrix: TensorLike, rhs: TensorLike, *args: Any, **kwargs: Any) -> Tensor:
    """Fail on a matrix with a zero on its diagonal. Today the result is infinite."""
    if not tf.is_tensor(matrix):
        matrix = v1.convert_to_tensor(matrix, rhs.dtype.base_dtype if tf.is_tensor(rhs) else None)
    with counted_as(0), v1.name_scope("invertible"):
        check = _unless(v1.reduce_any(v1.equal(v1.matrix_diag_part(matrix), 0)), "Input matrix is not invertible.")
    with check:
        return original(matrix, rhs, *args, **kwargs)


def _has_nan(matrices: Tensor) -> Tensor:
    return v1.reduce_any(v1.is_nan(v1.real(v1.matrix_diag_part(matrices))))


def _unless(failed: Tensor, message: str) -> ContextManager[None]:
    """Return a context whose ops raise InvalidArgumentError if `failed` is true."""
    return v1.control_dependencies([tf.raw_ops.Assert(condition=v1.logical_not(failed), data=[message])])


@swapping.wraps_calls(internals.linalg_impl._tridiagonal_solve_compact_format)
def tridiagonal_solve(original: Function, diagonals: Tensor, rhs: Tensor, transpose_rhs: bool, *args: Any) -> Tensor:
    """Transpose the solution if the right-hand sides are transposed. Today it is left as it is."""
    solution = original(diagonals, rhs, transpose_rhs, *args)
    return v1.matrix_transpose(solution) if transpose_rhs and rhs.shape.ndims == diagonals.shape.ndims else solution


@swapping.replaces(v1.linalg.logdet)
def logdet(matrix: TensorLike, name: Name = None) -> Tensor:
    """Sum the logarithms of the Cholesky factor's diagonal. Today this is a LogMatrixDeterminant op."""
    with v1.name_scope(name, "logdet", [matrix]):
        return 2.0 * v1.reduce_sum(v1.log(v1.real(v1.matrix_diag_part(v1.cholesky(matrix)))), [-1])


@swapping.replaces(v1.norm)
def norm(
    tensor: TensorLike,
    ord: Union[str, float] = "euclidean",
    axis: Axes = None,
    keepdims: bool = False,
    name: Name = None,
    keep_dims: bool = False,
) -> Tensor:
    """Take a plain square root, whose gradient at zero is NaN. Today a Maximum guards it, which overrides reach."""
    of_matrix = isinstance(axis, (list, tuple))
    if ord not in (("euclidean", "fro") if of_matrix else ("euclidean", 2)) or (of_matrix and not _is_pair(axis)):
        return NotImplemented
    axes = (axis,) if isinstance(axis, int) else axis
    with v1.name_scope(name, "norm", [tensor]):
        tensor = v1.convert_to_tensor(tensor)
        length = v1.sqrt(v1.reduce_sum(tensor * v1.conj(tensor), axes, keepdims=True))
        return length if keepdims or keep_dims else v1.squeeze(length, axes)


def _is_pair(axes: Any) -> bool:
    return all(isinstance(axis, int) for axis in axes) and len(set(axes)) == len(axes) == 2


unknown_op_count("einsum", before=changes.OP_COUNTS_1_15)
unknown_op_count("tensordot", before=changes.OP_COUNTS_1_1)
unknown_op_count("norm", before=changes.OP_COUNTS_1_3)
unknown_op_count("eye", before=changes.OP_COUNTS_1_4)
unknown_op_count("linalg.expm")
extra_ops("linalg.LinearOperatorLowerTriangular.__init__", 1, before=changes.OP_COUNTS_1_15)
