"""Array functions whose arguments changed places or meaning. The arguments themselves tell which form is meant."""

import numbers
from typing import Any

import numpy as np

from tf1compat._tf import conversions, tf
from tf1compat.aliases import Function
from tf1compat.legacy.early.ambiguity import saw_0x
from tf1compat.signatures import OldSignature


def _is_integer(value: Any) -> bool:
    """Whether this is one integer, which can be an axis or a size but cannot be joined or split."""
    if isinstance(value, (list, tuple)):
        return False
    if tf.is_tensor(value):
        return value.dtype.is_integer and tf.TensorShape(value.shape).rank == 0
    return isinstance(value, (numbers.Integral, tf.compat.v1.Dimension))


def _is_sequence(value: Any) -> bool:
    return isinstance(value, (list, tuple))


def concat(original: Function, *args: Any, **kwargs: Any) -> Any:
    axis_first = args and (
        _is_integer(args[0]) or "values" in kwargs or (tf.is_tensor(args[0]) and any(map(_is_sequence, args[1:2])))
    )
    if not (axis_first or "concat_dim" in kwargs):
        return original(*args, **kwargs)
    saw_0x("concat(concat_dim, values)")
    return OldSignature("concat_dim values name", renamed={"concat_dim": "axis"})(original, *args, **kwargs)


def split(original: Function, *args: Any, **kwargs: Any) -> Any:
    if not ((args and (_is_integer(args[0]) or "value" in kwargs)) or "split_dim" in kwargs or "num_split" in kwargs):
        return original(*args, **kwargs)
    saw_0x("split(split_dim, num_split, value)")
    renamed = {"split_dim": "axis", "num_split": "num_or_size_splits"}
    return OldSignature("split_dim num_split value name", renamed)(original, *args, **kwargs)


sparse_split = OldSignature("axis num_split sp_input name")


def reverse(original: Function, *args: Any, **kwargs: Any) -> Any:
    """0.x took one boolean for each axis, and 1.x takes the axes."""
    given = OldSignature("tensor axis name", renamed={"dims": "axis"}).keywords(args, kwargs)
    axes: Any = given.get("axis")
    if not (axes.dtype == tf.bool if tf.is_tensor(axes) else _is_mask(axes)):
        return original(**given)
    saw_0x("reverse(tensor, dims)")
    return tf.raw_ops.Reverse(dims=given.pop("axis"), **given)


def _is_mask(axes: Any) -> bool:
    return isinstance(axes, (list, tuple, np.ndarray)) and any(isinstance(it, (bool, np.bool_)) for it in axes)


def resize_images(original: Function, *args: Any, **kwargs: Any) -> Any:
    """Until 0.10 the size was two arguments."""
    if "new_width" not in kwargs and not (len(args) > 2 and _is_integer(args[1])):
        return original(*args, **kwargs)
    saw_0x("resize_images(images, new_height, new_width)")
    kwargs = OldSignature("images new_height new_width method align_corners").keywords(args, kwargs)
    size = [kwargs.pop("new_height"), kwargs.pop("new_width")]
    return original(size=size, **kwargs)


def convert_to_tensor(original: Function, *args: Any, as_ref: bool = False, **kwargs: Any) -> Any:
    return conversions.to_reference(*args, **kwargs) if as_ref else original(*args, **kwargs)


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
