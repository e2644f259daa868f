"""Ops that round a tensor as if it were quantized, within a range that they learn."""

from typing import Callable, Optional

from tf1compat.aliases import Name, Reuse, Tensor, Variable
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count


def FixedQuantize(inputs: Tensor, init_min: float = -6.0, init_max: float = 6.0, scope: Name = None) -> Tensor:
    with tf1.name_scope(scope, "FixedQuantize", [inputs]):
        return tf1.fake_quant_with_min_max_args(inputs, init_min, init_max)


def LastValueQuantize(
    inputs: Tensor,
    per_channel: bool = False,
    init_min: float = -6.0,
    init_max: float = 6.0,
    vars_collection: Name = None,
    name_prefix: str = "LastValueQuant",
    reuse: Reuse = None,
    is_training: bool = True,
    num_bits: int = 8,
    narrow_range: bool = False,
    symmetric: bool = False,
) -> Tensor:
    """Quantize within the range of the tensor itself, as for weights."""

    def update(bound: Variable, value: Tensor, side: str) -> Tensor:
        return tf1.assign(bound, value, name=f"Assign{side}Last")

    with tf1.variable_scope(None, name_prefix, [inputs], reuse=reuse):
        limits = _Range(inputs, per_channel, init_min, init_max, vars_collection)
        return limits.quantized(update if is_training else None, num_bits, narrow_range, symmetric)


def MovingAvgQuantize(
    inputs: Tensor,
    per_channel: bool = False,
    init_min: float = -6.0,
    init_max: float = 6.0,
    ema_decay: float = 0.999,
    vars_collection: Name = "moving_average_variables",
    name_prefix: str = "MovingAvgQuantize",
    reuse: Reuse = None,
    is_training: bool = True,
    num_bits: int = 8,
    narrow_range: bool = False,
    symmetric: bool = False,
) -> Tensor:
    """Quantize within a moving average of the tensor's range, as for activations."""

    def update(bound: Variable, value: Tensor, side: str) -> Tensor:
        return tf1.python.training.moving_averages.assign_moving_average(
            bound, value, ema_decay, name=f"Assign{side}Ema"
        )

    with tf1.variable_scope(None, name_prefix, [inputs], reuse=reuse):
        limits = _Range(inputs, per_channel, init_min, init_max, vars_collection)
        return limits.quantized(update if is_training else None, num_bits, narrow_range, symmetric)


class _Range:
    @other_op_count
    def __init__(self, inputs: Tensor, per_channel: bool, low: float, high: float, collection: Name) -> None:
        self._inputs, self._per_channel = inputs, per_channel
        tf1.get_variable_scope().set_partitioner(None)
        shape = inputs.shape.as_list()[-1:] if per_channel else []
        collections = list({tf1.GraphKeys.GLOBAL_VARIABLES, collection or tf1.GraphKeys.GLOBAL_VARIABLES})
        self._bounds = [
            tf1.get_variable(
                name, shape, initializer=tf1.constant_initializer(start), collections=collections, trainable=False
            )
            for name, start in (("min", low), ("max", high))
        ]

    def quantized(
        self, update: Optional[Callable[..., Tensor]], bits: int, is_narrow: bool, is_symmetric: bool
    ) -> Tensor:
        low, high = self._bounds
        if update is not None:
            axes = list(range(self._inputs.shape.ndims - 1)) if self._per_channel else None
            least, most = (
                tf1.reduce_min(self._inputs, axes, name="BatchMin"),
                tf1.reduce_max(self._inputs, axes, name="BatchMax"),
            )
            # A range of all numbers has one more below zero than above.
            ratio = -1.0 if is_narrow else -(2**bits - 2) / 2**bits
            low = update(low, tf1.minimum(least, most / ratio if is_symmetric else 0.0), "Min")
            high = update(high, tf1.maximum(most, least * ratio if is_symmetric else 0.0), "Max")
        fake = tf1.fake_quant_with_min_max_vars_per_channel if self._per_channel else tf1.fake_quant_with_min_max_vars
        return fake(self._inputs, low, high, num_bits=bits, narrow_range=is_narrow)
