"""Summing a gradient back to the shape of an input that was broadcast.

Today's gradients leave out the Sum and the Reshape wherever the static shapes allow. The old ones mostly built them.
"""

from typing import Callable, Optional, Sequence, Tuple

import numpy as np

from tf1compat import changes
from tf1compat._tf import internals, tf, v1
from tf1compat.aliases import Operation, Tensor
from tf1compat.legacy.seeds.op_counts import count_unbuilt, is_first_in_graph

#: The gradients of an op's two inputs.
Pair = Tuple[Optional[Tensor], Optional[Tensor]]


class Broadcast:
    """The axes along which the first two inputs of an op were broadcast."""

    def __init__(self, op: Operation, upstream: Optional[Tensor] = None) -> None:
        """Build the axes. Given `upstream`, use the known shapes instead, as 1.15 did for the commonest ops."""
        x, y = op.inputs[:2]
        self.needed = (True, True)
        self.skipped = skipped_inputs(op)
        if not (isinstance(upstream, tf.Tensor) and changes.STATIC_BROADCAST_GRADIENTS.happened):
            self.shapes = (v1.shape(x), v1.shape(y))
        elif not (x.shape.is_fully_defined() and y.shape.is_fully_defined()):
            self.shapes = (internals.gen_array_ops.shape(x), internals.gen_array_ops.shape(y))
        else:
            self.shapes = (np.array(x.shape.as_list(), np.int32), np.array(y.shape.as_list(), np.int32))
            self.needed = (not same_shape(x, upstream), not same_shape(y, upstream))
            self.axes = _known_axes(self.shapes)
            return
        self.axes = internals.gen_array_ops.broadcast_gradient_args(*self.shapes)

    def sum_back(self, index: int, gradient: Tensor) -> Tensor:
        """Sum `gradient` to the shape of input 0 or input 1."""
        if not self.needed[index]:
            return gradient
        return internals.gen_array_ops.reshape(v1.reduce_sum(gradient, self.axes[index]), self.shapes[index])

    def sum_both(self, to_x: Callable[[], Tensor], to_y: Callable[[], Tensor]) -> Pair:
        """Build the gradient of each input that is wanted, and sum it back."""
        x = None if 0 in self.skipped else self.sum_back(0, to_x())
        y = None if 1 in self.skipped else self.sum_back(1, to_y())
        return x, y


def _known_axes(shapes: Sequence[np.ndarray]) -> Tuple[np.ndarray, np.ndarray]:
    """Return the axes of size 1 in each of two shapes, after padding them to the same rank."""
    # 1.15 built a BroadcastGradientArgs op and its two constants once for each pair of shapes, to evaluate it.
    if is_first_in_graph(("broadcast", *map(tuple, shapes))):
        count_unbuilt(3)
    rank = max(map(len, shapes))
    x, y = (np.flatnonzero(np.pad(shape == 1, (rank - len(shape), 0), constant_values=True)) for shape in shapes)
    return x.astype(np.int32), y.astype(np.int32)


def same_shape(*tensors: Tensor) -> bool:
    """Return whether the shapes are fully known and equal."""
    shapes = [tensor.shape for tensor in tensors]
    return all(shape.is_fully_defined() and shape.as_list() == shapes[0].as_list() for shape in shapes)


def skipped_inputs(op: Operation) -> Sequence[int]:
    """Return the inputs whose gradients a tape does not need. `tf.gradients` wants them all."""
    return getattr(op, "skip_input_indices", None) or ()
