"""Slicing a tensor with `tensor[start:stop:step]`."""

from typing import Callable, Optional, Tuple

from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces
from tf1compat.aliases import Tensor, TensorLike, Variable


@replaces(tf.Tensor.__getitem__)
def get_item(tensor: Tensor, slice_spec: object, var: Optional[Variable] = None) -> Tensor:
    """Leave the bounds that are numbers as they are. Today one bound that is a tensor makes tensors of them all."""
    items = slice_spec if isinstance(slice_spec, (list, tuple)) else [slice_spec]
    slices = [item for item in items if isinstance(item, slice)]
    tensor_bounds = [bound for item in slices for bound in (item.start, item.stop, item.step) if tf.is_tensor(bound)]
    if not tensor_bounds or any(bound.dtype != tf.int32 for bound in [*tensor_bounds, *filter(tf.is_tensor, items)]):
        return NotImplemented

    def mask(test: Callable[[object], bool]) -> int:
        return sum(1 << position for position, item in enumerate(items) if test(item))

    starts, stops, steps = zip(*map(_bounds, items))
    with v1.name_scope(None, "strided_slice", [tensor]) as scope:
        return v1.strided_slice(
            tensor,
            *(v1.stack(list(bounds)) for bounds in (starts, stops, steps)),
            begin_mask=mask(lambda item: isinstance(item, slice) and item.start is None),
            end_mask=mask(lambda item: isinstance(item, slice) and item.stop is None),
            ellipsis_mask=mask(lambda item: item is Ellipsis),
            new_axis_mask=mask(lambda item: item is None),
            shrink_axis_mask=mask(lambda item: not (isinstance(item, slice) or item is Ellipsis or item is None)),
            var=var,
            name=scope,
        )


def _bounds(item: TensorLike) -> Tuple[TensorLike, ...]:
    """Return the start, stop and step of one item of a subscript."""
    if item is Ellipsis or item is None:
        return 0, 0, 1
    if not isinstance(item, slice):
        return item, item + 1, 1
    with_defaults = (item.start, 0), (item.stop, 0), (item.step, 1)
    return tuple(default if bound is None else bound for bound, default in with_defaults)
