"""`tf.keras.regularizers`, in which `l1` and `l2` were functions that made an `L1L2`."""

from tf_keras.regularizers import L1, L1L2, L2, Regularizer

from tf1compat._tf import tf
from tf1compat._tf.swapping import replaces
from tf1compat.aliases import Tensor


def l1(l: float = 0.01) -> L1L2:  # noqa: E741
    return L1L2(l1=l)


def l2(l: float = 0.01) -> L1L2:  # noqa: E741
    return L1L2(l2=l)


@replaces(L1.__call__)
@replaces(L2.__call__)
@replaces(L1L2.__call__)
def penalty(regularizer: Regularizer, x: Tensor) -> Tensor:
    """Add the terms that are not zero to 0.0, which takes other ops than tf-keras builds."""
    factors = [(getattr(regularizer, "l1", 0), tf.abs), (getattr(regularizer, "l2", 0), tf.square)]
    terms = (factor * tf.reduce_sum(size(x)) for factor, size in factors if factor)
    return tf.convert_to_tensor(sum(terms, 0.0))
