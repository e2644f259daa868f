"""The parts of `tf.contrib.framework` that live on neither in tf-slim nor in TensorFlow."""

from typing import Any, List, Mapping, Optional, Sequence, Tuple

from tf1compat._tf import tf
from tf1compat.aliases import Function, Graph, Nested, Shape, Tensor, TensorLike, Variable
from tf1compat.errors import UsageError
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt, op_count_of_1_15, other_op_count


def reduce_sum_n(tensors: Sequence[Tensor], name: Optional[str] = None) -> Tensor:
    with tf1.name_scope(name, "reduce_sum_n"):
        sums = [tf1.reduce_sum(tensor) for tensor in tensors]
        return sums[0] if len(sums) == 1 else tf1.add_n(sums)


def remove_squeezable_dimensions(
    predictions: Tensor, labels: Tensor, name: Optional[str] = None
) -> Tuple[Tensor, Tensor]:
    return tf1.python.ops.confusion_matrix.remove_squeezable_dimensions(labels, predictions, name=name)[::-1]


@op_count_of_1_15
def with_shape(expected_shape: Shape, tensor: Tensor) -> Tensor:
    """Return `tensor`, after checking its shape now if that is known, or else when it is computed."""
    known = not tf.is_tensor(expected_shape)
    if known and len(expected_shape) == 0 and tensor.shape != []:
        return tf1.reshape(tensor, [])
    if known and tensor.shape.is_fully_defined():
        tensor.shape.assert_is_compatible_with(expected_shape)
        return tensor
    expected, actual = tf1.convert_to_tensor(expected_shape, tf1.int32), tf1.shape(tensor)
    same_rank = tf1.equal(tf1.size(expected), tf1.rank(tensor))
    fits = same_rank & tf1.reduce_all(tf1.equal(expected, actual) | (expected < 0))
    check = tf1.Assert(fits, [f"{tensor.name} has a wrong shape. Expected, actual:", expected, actual])
    with tf1.control_dependencies([check]):
        checked = tf1.identity(tensor)
    if known:
        count_unbuilt(4)  # TF1 made a new constant of the shape for each use.
        checked.set_shape(expected_shape)
    return checked


def with_same_shape(expected_tensor: Tensor, tensor: Tensor) -> Tensor:
    shape = expected_tensor.shape
    return with_shape(shape.as_list() if shape.is_fully_defined() else tf1.shape(expected_tensor), tensor)


def assert_scalar_int(tensor: Tensor, name: Optional[str] = None) -> Tensor:
    tensor = tf1.convert_to_tensor(tensor)
    if not tensor.dtype.is_integer:
        raise UsageError(f"{tensor.name} must be an integer, but it is {tensor.dtype.name}")
    return tf1.assert_scalar(tensor, name)


def get_placeholders(graph: Graph) -> List[Tensor]:
    return [op.outputs[0] for op in graph.get_operations() if op.type == "Placeholder"]


def zero_initializer(ref: Variable, use_locking: bool = True, name: str = "zero_initializer") -> Tensor:
    zeros = tf1.constant(0, ref.dtype.base_dtype, ref.shape)
    count_unbuilt(-1)  # TF1 had a kernel that needed no zeros.
    return tf1.assign(ref, zeros, use_locking=use_locking, name=name)


def py_func(
    func: Function,
    args: Sequence[Nested] = (),
    kwargs: Optional[Mapping[str, Nested]] = None,
    output_types: Nested = None,
    output_shapes: Nested = None,
    stateful: bool = True,
    name: Optional[str] = None,
) -> Nested:
    """Build a `tf.py_func` that has nested arguments and results."""
    nest, given = tf1.python.util.nest, (args, kwargs or {})
    types, shapes = (spec(*args, **given[1]) if callable(spec) else spec for spec in (output_types, output_shapes))

    def flat(*values: Any) -> List[TensorLike]:
        positional, named = nest.pack_sequence_as(given, values)
        return nest.flatten_up_to(types, func(*positional, **named))

    results = tf1.py_func(flat, nest.flatten(given), nest.flatten(types), stateful, name)
    for result, shape in zip(results, [] if shapes is None else nest.flatten_up_to(types, shapes)):
        result.set_shape(shape)
    return nest.pack_sequence_as(types, results)


@other_op_count
def print_op(
    input_: Nested,
    data: Optional[Sequence[Nested]] = None,
    message: Optional[str] = None,
    first_n: Optional[int] = None,
    summarize: int = 20,
    name: Optional[str] = None,
    **details: bool,
) -> Nested:
    """Return a tensor, a sparse tensor or a TensorArray that prints itself and `data` when it is computed."""

    def parts(value: Nested) -> List[Tensor]:
        return (
            [value.stack()] if isinstance(value, tf1.TensorArray) else tf1.nest.flatten(value, expand_composites=True)
        )

    shown = [part for value in (input_, *(data or ())) for part in parts(value)]

    def printing(tensor: Tensor) -> Tensor:
        return tf1.Print(tensor, shown, message, first_n, summarize, name)

    if isinstance(input_, tf1.TensorArray):
        return tf1.TensorArray(input_.dtype, handle=input_.handle, flow=printing(input_.flow))
    if isinstance(input_, tf1.SparseTensor):
        return tf1.SparseTensor(input_.indices, printing(input_.values), input_.dense_shape)
    return printing(input_)
