"""Making, slicing and rearranging tensors."""

import functools
import numbers
import operator
from typing import Any, Callable, Tuple

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat._tf.v2 import internals
from tf1compat._tf.v2.internals import gen_array
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_as


@replaces(internals.constant_if_small)
def constant_if_small(value: Any, shape: Any, dtype: Any, name: Any, layout: Any = None) -> Any:
    """What `zeros` and `ones` return for a shape that is not a tensor, or None to have them build a Fill."""
    if isinstance(shape, (list, tuple)) and any(tf.is_tensor(size) for size in shape):
        if changes.SMALL_ZEROS_CONSTANT.happened:
            # The test for smallness built its ops before it failed.
            sizes = (int(size) if isinstance(size, v1.Dimension) else size for size in shape)
            _ = functools.reduce(operator.mul, sizes) < 1000
        packed = v1.convert_to_tensor(shape, tf.int32, None if changes.ZEROS_FILLED.happened else "shape")
        return v1.fill(packed, v1.constant(value, dtype), name=name)
    if changes.SMALL_ZEROS_CONSTANT.happened:
        return NotImplemented
    if changes.ZEROS_FILLED.happened:
        return None
    return v1.constant(value, dtype, tf.TensorShape(shape).as_list(), name)


@replaces(internals.zeros_like, before=changes.ZEROS_LIKE_CONSTANT)
def zeros_like(tensor: Any, dtype: Any, name: Any, optimize: bool = True, layout: Any = None) -> Any:
    with v1.name_scope(name, "zeros_like", [tensor]) as scope:
        tensor = v1.convert_to_tensor(tensor, name="tensor")
        if dtype is None or dtype == tensor.dtype:
            return gen_array.zeros_like(tensor, name=scope)
        zeros = v1.zeros(v1.shape(tensor), dtype, name=scope)
        zeros.set_shape(tensor.shape)
        return zeros


@wraps_calls(v1.split)
def split(original: Callable, value: Any, num_or_size_splits: Any, *args: Any, **kwargs: Any) -> Any:
    if changes.SPLIT_CONVERTS_COUNT.happened and isinstance(num_or_size_splits, (numbers.Integral, v1.Dimension)):
        count_unbuilt(1)
    return original(value, num_or_size_splits, *args, **kwargs)


@replaces(v1.transpose)
def transpose(a: Any, perm: Any = None, name: Any = "transpose", conjugate: bool = False) -> Any:
    if perm is not None or conjugate:
        return NotImplemented
    with v1.name_scope(name, "transpose", [a]) as scope:
        a = v1.convert_to_tensor(a, name="a")
        if a.shape.ndims and changes.STATIC_TRANSPOSE.happened:
            backwards = list(reversed(range(a.shape.ndims)))
        else:
            rank = gen_array.rank(a)
            backwards = (rank - 1) - tf.raw_ops.Range(start=0, limit=rank, delta=1)
        result = gen_array.transpose(a, backwards, name=scope)
        if a.shape.ndims is not None:
            result.set_shape(a.shape.as_list()[::-1])
        return result


@wraps_calls(v1.one_hot)
def one_hot(
    original: Callable, indices: Any, depth: Any, on_value: Any = None, off_value: Any = None, *args: Any, **kwargs: Any
) -> Any:
    """Each given value was made a constant twice."""
    count_unbuilt(sum(not (it is None or tf.is_tensor(it)) for it in (on_value, off_value)))
    return original(indices, depth, on_value, off_value, *args, **kwargs)


@replaces(internals.GraphTensorArray.size)
def tensor_array_size(array: Any, name: Any = None) -> Any:
    return tf.raw_ops.TensorArraySizeV3(handle=array.handle, flow_in=array.flow, name=name)


@replaces(internals.GraphTensorArray.stack)
def tensor_array_stack(array: Any, name: Any = None) -> Any:
    with v1.colocate_with(array.handle), v1.name_scope(name, "TensorArrayStack", [array.handle]):
        return array.gather(v1.range(0, array.size()), name=name)


@replaces(v1.concat, before=changes.CONCAT_V2)
def concat(values: Any, axis: Any, name: Any = "concat") -> Any:
    if not isinstance(values, (list, tuple)) or len(values) < 2:
        return NotImplemented
    return gen_array.concat(axis, values, name=name)


@wraps_calls(v1.shape_n, before=changes.SHAPE_N_PLAIN)
def shape_n(original: Callable, input: Any, *args: Any, **kwargs: Any) -> Any:
    if changes.SHAPE_N_CONSTANTS.happened:
        count_unbuilt(sum(tf.is_tensor(it) and it.shape.is_fully_defined() for it in input))
    return original(input, *args, **kwargs)


@replaces(tf.Tensor.__getitem__)
def get_item(tensor: Any, slice_spec: Any, var: Any = None) -> Any:
    """Today one bound that is a tensor makes tensors of all the others."""
    items = slice_spec if isinstance(slice_spec, (list, tuple)) else [slice_spec]
    if not any(isinstance(it, slice) and any(map(tf.is_tensor, (it.start, it.stop, it.step))) for it in items):
        return NotImplemented
    parts = [part for it in items for part in ((it.start, it.stop, it.step) if isinstance(it, slice) else [it])]
    if any(tf.is_tensor(it) and it.dtype != tf.int32 for it in parts):
        return NotImplemented

    def mask(test: Callable[[Any], bool]) -> int:
        return sum(test(item) << position for position, item in enumerate(items))

    bounds = list(zip(*map(_bounds, items)))
    with v1.name_scope(None, "strided_slice", [tensor]) as scope:
        return v1.strided_slice(
            tensor,
            *(v1.stack(list(it)) for it in bounds),
            begin_mask=mask(lambda it: isinstance(it, slice) and it.start is None),
            end_mask=mask(lambda it: isinstance(it, slice) and it.stop is None),
            ellipsis_mask=mask(lambda it: it is Ellipsis),
            new_axis_mask=mask(lambda it: it is None),
            shrink_axis_mask=mask(lambda it: not (isinstance(it, slice) or it is Ellipsis or it is None)),
            var=var,
            name=scope,
        )


def _bounds(item: Any) -> Tuple[Any, ...]:
    if item is Ellipsis or item is None:
        return 0, 0, 1
    if not isinstance(item, slice):
        return item, item + 1, 1
    return tuple(default if it is None else it for it, default in ((item.start, 0), (item.stop, 0), (item.step, 1)))


@wraps_calls(internals.GraphTensorArray.concat)
def tensor_array_concat(original: Callable, *args: Any, **kwargs: Any) -> tf.Tensor:
    """Today the size of the array is read too, for the static shape."""
    with counted_as(1):
        return original(*args, **kwargs)


@replaces(internals.ascending_sort)
def ascending_sort(values: tf.Tensor, axis: int, return_argsort: bool = False) -> tf.Tensor:
    if values.dtype.is_unsigned:
        return NotImplemented
    descending = internals.descending_sort(-values, axis, return_argsort)
    return descending if return_argsort else -descending


@wraps_calls(internals.descending_sort)
def descending_sort(original: Callable, values: tf.Tensor, axis: int, *args: Any, **kwargs: Any) -> tf.Tensor:
    if values.shape.ndims is None and axis != -1:
        # The permutation that brings the axis to the end was a concat of ranges.
        count_unbuilt(2)
    return original(values, axis, *args, **kwargs)


@wraps_calls(v1.sequence_mask, before=changes.SEQUENCE_MASK_CLAMPED)
def sequence_mask(original: Callable, lengths: Any, maxlen: Any = None, *args: Any, **kwargs: Any) -> tf.Tensor:
    if maxlen is None:
        count_unbuilt(-2)
    return original(lengths, maxlen, *args, **kwargs)
