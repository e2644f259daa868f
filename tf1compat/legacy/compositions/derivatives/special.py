"""Gradients of special functions."""

from typing import Any

from tf1compat._tf import tf, v1
from tf1compat._tf.v2.rerouting import gradient_of


@gradient_of("BesselI1e")
def bessel_i1e(op: Any, upstream: Any) -> Any:
    """Zero stays out of the division, or the second gradient is NaN there, as it is on TensorFlow 2.15."""
    x, y = op.inputs[0], op.outputs[0]
    at_zero, ones = v1.equal(x, 0), v1.ones_like(x)
    away = v1.where(at_zero, ones, x)
    return upstream * v1.where(at_zero, ones / 2, tf.math.bessel_i0e(away) - y * (v1.sign(away) + 1 / away))
