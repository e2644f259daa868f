"""`tf.SparseTensor`, `tf.sparse_placeholder` and the other functions of sparse tensors."""

from typing import Any, Optional

from tf1compat import changes, patching
from tf1compat._tf import swapping, tf, v1
from tf1compat.aliases import Axes, DType, Function, Name, Shape, Tensor
from tf1compat.legacy.registry import adapts
from tf1compat.legacy.seeds.op_counts import extra_ops, unknown_op_count
from tf1compat.signatures import OldSignature

# These go on the classes themselves, since TensorFlow makes instances too.
_TAKING_SHAPE = OldSignature(renamed={"shape": "dense_shape"})
_WHEN = "`shape` is used, which is an error otherwise"
swapping.wraps_attribute(v1.SparseTensor, "__init__", when=_WHEN)(_TAKING_SHAPE)
swapping.wraps_attribute(v1.SparseTensorValue, "__new__", when=_WHEN)(_TAKING_SHAPE)
patching.patch(v1.SparseTensorValue, "shape", v1.SparseTensorValue.dense_shape, when=_WHEN, why="0.x had this name.")


@swapping.wraps_calls(v1.SparseTensor.__init__)
@swapping.wraps_calls(v1.sparse_tensor_dense_matmul)
def leave_shape_feedable(original: Function, *args: Any, **kwargs: Any) -> Optional[Tensor]:
    """Let a sparse tensor with a constant `dense_shape` be fed. Today these calls read it, which forbids that."""
    graph = v1.get_default_graph()
    arguments = (*args, *kwargs.values())
    given = [getattr(value, "_dense_shape", value) for value in arguments]
    forbidden = {id(tensor) for tensor in given if isinstance(tensor, tf.Tensor) and not graph.is_feedable(tensor)}
    result = original(*args, **kwargs)
    for sparse in arguments:
        if isinstance(sparse, tf.SparseTensor) and id(sparse.dense_shape) not in forbidden:
            graph._unfeedable_tensors.discard(sparse.dense_shape)
    return result


@swapping.replaces(v1.sparse_placeholder)
def sparse_placeholder(dtype: DType, shape: Shape = None, name: Name = None) -> tf.SparseTensor:
    """Make a constant of a shape that is given in full. Any other has to be fed."""

    def part(role: str) -> Optional[str]:
        return name and f"{name}/{role}"

    rank = None
    if shape is not None:
        rank = shape.shape[0] if tf.is_tensor(shape) else len(shape)
    if shape is None or (not tf.is_tensor(shape) and any(tf.compat.dimension_value(size) is None for size in shape)):
        shape = v1.placeholder(tf.int64, [rank], part("shape"))
    shape = v1.convert_to_tensor(shape, tf.int64, part("shape"))
    values = v1.placeholder(dtype, [None], part("values"))
    return tf.SparseTensor(v1.placeholder(tf.int64, [None, rank], part("indices")), values, shape)


@swapping.wraps_calls(v1.sparse_transpose)
def sparse_transpose(
    original: Function, sp_input: tf.SparseTensor, perm: Axes = None, name: Name = None
) -> tf.SparseTensor:
    """Compute the default permutation in the graph, even if the rank is known."""
    if perm is None:
        rank = v1.rank(sp_input)
        perm = (rank - 1) - v1.range(0, rank, 1)
    return original(sp_input, perm, name)


adapts("sparse_split", on_tf1=True)(OldSignature("axis num_split sp_input name"))
extra_ops("sparse.cross", -1)
unknown_op_count("sparse_add", before=changes.OP_COUNTS_1_2)
unknown_op_count("sparse_fill_empty_rows", before=changes.OP_COUNTS_1_3)
