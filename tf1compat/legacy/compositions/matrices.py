"""Contractions, convolutions and diagonals."""

from typing import Any, Callable, List, Tuple

import numpy as np

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat._tf.v2 import internals
from tf1compat._tf.v2.internals import gen_array, gen_math
from tf1compat.legacy.seeds.op_counts import count_unbuilt


@replaces(v1.einsum)
def einsum(equation: str, *inputs: Any, name: Any = None, **options: Any) -> Any:
    """Transposes and matrix products; TensorFlow still has that code. Only today's op takes an index twice."""
    operands = equation.replace("...", "").replace(" ", "").partition("->")[0].split(",")
    is_trace = len(equation) == 2 and equation[0] == equation[1]
    if options or (not is_trace and any(len(set(indices)) < len(indices) for indices in operands)):
        return NotImplemented
    if not all(tf.is_tensor(it) and it.shape.ndims is not None for it in inputs):
        return NotImplemented
    return internals.einsum_by_matmul(equation, *inputs, name=name)


@replaces(v1.tensordot)
def tensordot(a: Any, b: Any, axes: Any, name: Any = None) -> Any:
    """Today the transposes and reshapes that change nothing are left out."""
    counted = isinstance(axes, int) and axes >= 0
    if not counted and (
        not isinstance(axes, (list, tuple)) or len(axes) != 2 or any(map(tf.is_tensor, tf.nest.flatten(axes)))
    ):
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


def _as_matrix(tensor: tf.Tensor, summed: Any, summed_first: bool) -> Tuple[tf.Tensor, Any, tf.TensorShape]:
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


def _axes_in_graph(tensor: tf.Tensor, summed: Any) -> List[tf.Tensor]:
    """Compute the axes that stay and those that are summed over, any of which might be negative."""
    rank, given = v1.rank(tensor), v1.convert_to_tensor(summed, tf.int32, "axes")
    if changes.TENSORDOT_KNOWN_AXES.happened:
        positive = v1.where(given >= 0, given, given + rank)
    else:
        positive = v1.cast(given >= 0, tf.int32) * given + v1.cast(given < 0, tf.int32) * (given + rank)
    return [v1.setdiff1d(v1.range(rank), positive)[0], positive]


@replaces(v1.linalg.logdet)
def logdet(matrix: Any, name: Any = None) -> tf.Tensor:
    with v1.name_scope(name, "logdet", [matrix]):
        return 2.0 * v1.reduce_sum(v1.log(v1.real(v1.matrix_diag_part(v1.cholesky(matrix)))), [-1])


@replaces(gen_math.batch_mat_mul_v2, before=changes.BATCH_MATMUL_V2)
def batch_matmul(x: Any, y: Any, adj_x: bool = False, adj_y: bool = False, *, name: Any = None, **_: Any) -> Any:
    """The old op does not broadcast."""
    if not (tf.is_tensor(x) and tf.is_tensor(y) and x.shape[:-2].is_compatible_with(y.shape[:-2])):
        return NotImplemented
    return gen_math.batch_mat_mul(x, y, adj_x=adj_x, adj_y=adj_y, name=name)


def _is_main_diagonal(k: Any) -> bool:
    return isinstance(k, int) and k == 0


@replaces(v1.matrix_diag)
def matrix_diag(diagonal: Any, name: Any = "diag", *args: Any, k: Any = 0, **options: Any) -> Any:
    plain = _is_main_diagonal(k) and not args and not options
    return gen_array.matrix_diag(diagonal, name=name) if plain else NotImplemented


@replaces(v1.matrix_diag_part)
def matrix_diag_part(input: Any, name: Any = "diag_part", k: Any = 0, *args: Any, **options: Any) -> Any:
    return gen_array.matrix_diag_part(input, name=name) if _is_main_diagonal(k) else NotImplemented


@replaces(v1.matrix_set_diag)
def matrix_set_diag(input: Any, diagonal: Any, name: Any = "set_diag", k: Any = 0, *args: Any, **options: Any) -> Any:
    return gen_array.matrix_set_diag(input, diagonal, name=name) if _is_main_diagonal(k) else NotImplemented


@wraps_calls(v1.nn.convolution, before=changes.CONVOLUTION_SKIPS_RATE)
def convolution(original: Callable, *args: Any, **kwargs: Any) -> tf.Tensor:
    """The dilation rate was made a constant even when it was 1."""
    result = original(*args, **kwargs)
    if tf.is_symbolic_tensor(result) and result.op.type != "BatchToSpaceND":
        count_unbuilt(1)
    return result
