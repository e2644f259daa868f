"""Random numbers, dropout and initializers."""

from typing import TYPE_CHECKING, Any

from tf1compat._tf import tf
from tf1compat.port.rules.arithmetic import unless
from tf1compat.port.rules.registry import Code, Decline, call_rule, op_rule
from tf1compat.port.tracing import Call

if TYPE_CHECKING:
    from tf1compat.port.lifting import Scope

_STANDARD = {"RandomUniform": "uniform", "RandomStandardNormal": "normal", "TruncatedNormal": "truncated_normal"}
_SCHEMES = {(1, "fan_avg", "uniform"): "glorot_uniform"}


def _dtype(tensor: Any) -> Any:
    return unless(tensor.dtype, tf.float32)


@call_rule("random_normal", "truncated_normal")
def normal(s: "Scope", call: Call, shape: Any, mean: Any, stddev: Any, dtype: Any, seed: Any) -> str:
    options = s(shape, mean=unless(mean, 0), stddev=unless(stddev, 1), dtype=_dtype(call.result), seed=seed)
    return f"tf.random.{call.name.replace('random_', '')}({options})"


@call_rule("random_uniform")
def uniform(s: "Scope", call: Call, shape: Any, minval: Any, maxval: Any, dtype: Any, seed: Any) -> str:
    bounds = [] if unless(minval, 0) is None and maxval is None else [minval, 1 if maxval is None else maxval]
    return f"tf.random.uniform({s(shape, *bounds, dtype=_dtype(call.result), seed=seed)})"


@op_rule(*_STANDARD)
def standard(s: "Scope", op: Any) -> str:
    return f"tf.random.{_STANDARD[op.type]}({s(op.inputs[0], dtype=_dtype(op.outputs[0]))})"


@op_rule("Multinomial")
def categorical(s: "Scope", op: Any) -> str:
    return f"tf.random.categorical({s(*op.inputs, dtype=unless(op.outputs[0].dtype, tf.int64))})"


@op_rule("RandomShuffle")
def shuffle(s: "Scope", op: Any) -> str:
    return f"tf.random.shuffle({s(op.inputs[0])})"


@call_rule("dropout", "dropout_v2", "dropout_by_keep_prob")
def dropout(s: "Scope", call: Call, x: Any, noise_shape: Any, seed: Any, rate: Any, keep_prob: Any = None) -> Code:
    if keep_prob is None:
        amount = s(round(rate, 12) if isinstance(rate, float) else rate)
    else:
        amount = f"1 - {s(keep_prob)}" if tf.is_tensor(keep_prob) else s(round(1 - keep_prob, 12))
    return Code(f"tf.nn.dropout({s(x)}, rate={amount}, {s(noise_shape=noise_shape, seed=seed)})", hint="dropped")


@call_rule("Dropout.call")
def dropout_layer(s: "Scope", call: Call, self: Any, inputs: Any, training: Any) -> Code:
    if not tf.is_tensor(training) or self.noise_shape is not None:
        raise Decline
    return Code(f"dropout({s(inputs, round(self.rate, 12) if isinstance(self.rate, float) else self.rate, training)})")


@call_rule("VarianceScaling.__call__")
def variance_scaling(s: "Scope", call: Call, self: Any, shape: Any, **_: Any) -> str:
    # Under the name "normal", the old class drew from a truncated normal.
    distribution = "truncated_normal" if self.distribution == "normal" else self.distribution
    if call.result.dtype != tf.float32 or len(shape) < 2 or call.arguments.get("partition_info"):
        raise Decline
    if (self.scale, self.mode, distribution) in _SCHEMES:
        return f"{_SCHEMES[self.scale, self.mode, distribution]}({s(list(shape))})"
    return f"variance_scaling({s(list(shape), self.scale, self.mode, distribution)})"


@call_rule("Orthogonal.__call__")
def orthogonal(s: "Scope", call: Call, self: Any, shape: Any, **_: Any) -> str:
    return f"tf.initializers.Orthogonal({s(gain=unless(self.gain, 1))})({s(list(shape), dtype=_dtype(call.result))})"


@call_rule("_initializer")
def contrib_variance_scaling(s: "Scope", call: Call, shape: Any, **_: Any) -> str:
    """`xavier_initializer` and its kin, which return a closure of this name."""
    scheme = tuple(call.final.get(it) for it in ("factor", "mode", "uniform"))
    if scheme != (1, "FAN_AVG", True) or call.result.dtype != tf.float32 or len(shape) < 2:
        raise Decline
    return f"glorot_uniform({s(list(shape))})"
