"""`tf.keras.activations`: the ones that tf-keras builds from other ops."""

from tf_keras import activations, backend

from tf1compat._tf import tf
from tf1compat._tf.swapping import replaces
from tf1compat.aliases import Tensor

_SELU_ALPHA, _SELU_SCALE = 1.6732632423543772, 1.0507009873554805


@replaces(activations.selu)
def selu(x: Tensor) -> Tensor:
    """Scale an elu, where tf-keras builds a Selu op."""
    return _SELU_SCALE * backend.elu(x, _SELU_ALPHA)


@replaces(activations.softmax)
def softmax(x: Tensor, axis: int = -1) -> Tensor:
    """Build a Softmax op only for a matrix. Above rank 2, a cross entropy therefore clips the probabilities."""
    rank = x.shape.ndims
    if rank is None or rank < 2:
        return NotImplemented
    if rank == 2:
        return tf.nn.softmax(x)
    powers = tf.exp(x - tf.reduce_max(x, axis, keepdims=True))
    return powers / tf.reduce_sum(powers, axis, keepdims=True)
