"""`scale_gradient` as the one op that it was in `tf.contrib.layers`. tf-slim's takes more, and so moves seeds."""

from tf1compat.aliases import Tensor
from tf1compat.gradients.defun import Defun

__all__ = ["scale_gradient"]


@Defun(
    python_grad_func=lambda op, upstream: [upstream * op.inputs[1], None], shape_func=lambda op: [op.inputs[0].shape]
)
def scale_gradient(inputs: Tensor, gradient_multiplier: Tensor) -> Tensor:
    """Return `inputs`, with a gradient that is multiplied by `gradient_multiplier`."""
    return inputs
