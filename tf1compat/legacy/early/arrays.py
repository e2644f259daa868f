"""Array functions whose arguments changed places or meaning. The arguments themselves tell which form is meant."""

import numbers
from typing import Any

import numpy as np

from tf1compat._tf import conversions, tf
from tf1compat.legacy.early.ambiguity import saw_0x
from tf1compat.legacy.early.calls import Function, adapter, by_name, rename


def _is_integer(value: Any) -> bool:
    """Whether this is one integer, which can be an axis or a size but cannot be joined or split."""
    if isinstance(value, (list, tuple)):
        return False
    if tf.is_tensor(value):
        return value.dtype.is_integer and tf.TensorShape(value.shape).rank == 0
    return isinstance(value, (numbers.Integral, tf.compat.v1.Dimension))


def _is_sequence(value: Any) -> bool:
    return isinstance(value, (list, tuple))


@adapter
def concat(function: Function, *args: Any, **kwargs: Any) -> Any:
    axis_first = args and (
        _is_integer(args[0]) or "values" in kwargs or (tf.is_tensor(args[0]) and any(map(_is_sequence, args[1:2])))
    )
    if not (axis_first or "concat_dim" in kwargs):
        return function(*args, **kwargs)
    saw_0x("concat(concat_dim, values)")
    return function(**rename(by_name(("concat_dim", "values", "name"), args, kwargs), concat_dim="axis"))


@adapter
def split(function: Function, *args: Any, **kwargs: Any) -> Any:
    if not ((args and (_is_integer(args[0]) or "value" in kwargs)) or "split_dim" in kwargs or "num_split" in kwargs):
        return function(*args, **kwargs)
    saw_0x("split(split_dim, num_split, value)")
    kwargs = by_name(("split_dim", "num_split", "value", "name"), args, kwargs)
    return function(**rename(kwargs, split_dim="axis", num_split="num_or_size_splits"))


@adapter
def sparse_split(function: Function, *args: Any, **kwargs: Any) -> Any:
    return function(**by_name(("axis", "num_split", "sp_input", "name"), args, kwargs))


@adapter
def reverse(function: Function, *args: Any, **kwargs: Any) -> Any:
    """0.x took one boolean for each axis, and 1.x takes the axes."""
    given = rename(by_name(("tensor", "axis", "name"), args, kwargs), dims="axis")
    axes: Any = given.get("axis")
    if not (axes.dtype == tf.bool if tf.is_tensor(axes) else _is_mask(axes)):
        return function(**given)
    saw_0x("reverse(tensor, dims)")
    return tf.raw_ops.Reverse(**rename(given, axis="dims"))


def _is_mask(axes: Any) -> bool:
    return isinstance(axes, (list, tuple, np.ndarray)) and any(isinstance(it, (bool, np.bool_)) for it in axes)


@adapter
def resize_images(function: Function, *args: Any, **kwargs: Any) -> Any:
    """Until 0.10 the size was two arguments."""
    if "new_width" not in kwargs and not (len(args) > 2 and _is_integer(args[1])):
        return function(*args, **kwargs)
    saw_0x("resize_images(images, new_height, new_width)")
    kwargs = by_name(("images", "new_height", "new_width", "method", "align_corners"), args, kwargs)
    size = [kwargs.pop("new_height"), kwargs.pop("new_width")]
    return function(size=size, **kwargs)


@adapter
def convert_to_tensor(function: Function, *args: Any, as_ref: bool = False, **kwargs: Any) -> Any:
    return conversions.to_reference(*args, **kwargs) if as_ref else function(*args, **kwargs)


def filling_initializer(initializer: Any) -> Any:
    """`zeros_initializer(shape)` was the zeros themselves until 0.12, and `ones_initializer(shape)` until 0.11."""

    class AlsoAFunction(type(initializer)):  # type: ignore[misc]
        def __call__(cls, *args: Any, **kwargs: Any) -> Any:
            if cls is not stand_in:  # The program's own subclass.
                return super().__call__(*args, **kwargs)
            if not ("shape" in kwargs or (args and _is_shape(args[0]))):
                return initializer(*args, **kwargs)
            saw_0x("zeros_initializer(shape) or ones_initializer(shape)")
            return initializer()(*args, **kwargs)

        def __instancecheck__(cls, value: Any) -> bool:
            return isinstance(value, initializer) if cls is stand_in else super().__instancecheck__(value)

    stand_in = AlsoAFunction(initializer.__name__, (initializer,), {"__doc__": initializer.__doc__})
    return stand_in


def _is_shape(value: Any) -> bool:
    return isinstance(value, (list, tuple, np.ndarray, tf.TensorShape)) or tf.is_tensor(value) or _is_integer(value)
