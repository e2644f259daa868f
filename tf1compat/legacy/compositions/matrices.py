"""Contractions and diagonals."""

from typing import Any, List, Sequence, Tuple

import numpy as np

from tf1compat._tf import tf, v1
from tf1compat._tf.v2 import internals
from tf1compat._tf.v2.internals import gen_array, gen_math
from tf1compat._tf.v2.rerouting import replaces
from tf1compat.legacy.compositions import changes


@replaces(v1.einsum)
def einsum(equation: str, *inputs: Any, name: Any = None, **options: Any) -> Any:
    """Transposes and matrix products; TensorFlow still has that code. Only today's op takes an index twice."""
    operands = equation.replace("...", "").replace(" ", "").partition("->")[0].split(",")
    if options or any(len(set(indices)) < len(indices) for indices in operands):
        return NotImplemented
    if not all(tf.is_tensor(it) and it.shape.ndims is not None for it in inputs):
        return NotImplemented
    return internals.einsum_by_matmul(equation, *inputs, name=name)


@replaces(v1.tensordot)
def tensordot(a: Any, b: Any, axes: Any, name: Any = None) -> Any:
    """Today the transposes and reshapes that change nothing are left out."""
    if not all(tf.is_tensor(it) and it.shape.ndims is not None for it in (a, b)):
        return NotImplemented
    if isinstance(axes, int) and 0 <= axes <= a.shape.ndims:
        axes = range(-axes, 0), range(axes)
    if not isinstance(axes, (list, tuple)) or len(axes) != 2 or any(map(tf.is_tensor, tf.nest.flatten(axes))):
        return NotImplemented
    with v1.name_scope(name, "Tensordot", [a, b]) as scope:
        a, b = v1.convert_to_tensor(a, name="a"), v1.convert_to_tensor(b, name="b")
        left, rows, known_rows = _as_matrix(a, np.ravel(axes[0]).tolist(), summed_first=False)
        right, columns, known_columns = _as_matrix(b, np.ravel(axes[1]).tolist(), summed_first=True)
        product = v1.matmul(left, right)
        if isinstance(rows, list) and isinstance(columns, list):
            return v1.reshape(product, rows + columns, name=scope)
        shape = v1.concat([v1.convert_to_tensor(sizes, tf.int32) for sizes in (rows, columns)], 0)
        product = v1.reshape(product, shape, name=scope)
        product.set_shape(known_rows + known_columns)
        return product


def _as_matrix(tensor: Any, summed: Sequence[int], summed_first: bool) -> Tuple[Any, Any, List[Any]]:
    """The matrix, the sizes of the axes that are not summed over, and what is known of those sizes."""
    known = tensor.shape.as_list()
    summed = [axis + len(known) if axis < 0 else axis for axis in summed]
    free = [axis for axis in range(len(known)) if axis not in summed]
    known_free = [known[axis] for axis in free]
    step = -1 if summed_first else 1
    if None not in known:
        first, second = (free, summed)[::step]
        shape = [int(np.prod([known[axis] for axis in group])) for group in (first, second)]
        return v1.reshape(v1.transpose(tensor, [*first, *second]), shape), known_free, known_free
    groups = [v1.constant(group, tf.int32) for group in (free, summed)]
    full_shape = v1.shape(tensor)
    sizes = [v1.gather(full_shape, group) for group in groups]
    shape = v1.stack([v1.reduce_prod(it) for it in sizes][::step])
    return v1.reshape(v1.transpose(tensor, v1.concat(groups[::step], 0)), shape), sizes[0], known_free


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
