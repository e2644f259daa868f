"""Batch normalization with its moving averages, and the functions that it is made of."""

from typing import TYPE_CHECKING, Any, Dict, Optional

import numpy as np

from tf1compat._tf import tf
from tf1compat.port.ir import Value
from tf1compat.port.literals import decoded
from tf1compat.port.rules.arithmetic import unless
from tf1compat.port.rules.registry import Code, Decline, call_rule, op_rule
from tf1compat.port.rules.variables import declare_object, initial_source, scope_of
from tf1compat.port.tracing import Call
from tf1compat.session import op_types
from tf1compat.session.variables import is_initializer
from tf1compat.session.walks import ancestors

if TYPE_CHECKING:
    from tf1compat.port.lifting import Scope

_FUSED = ("FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3")
_DEFAULTS = {"gamma": "ones", "beta": "zeros", "moving_mean": "zeros", "moving_variance": "ones"}


@call_rule("moments")
def moments(s: "Scope", call: Call, x: Any, axes: Any, shift: Any, keep_dims: Any, keepdims: Any) -> Code:
    text = f"tf.nn.moments({s(x, axes=axes, keepdims=keep_dims or keepdims or None)})"
    return Code(text, hint=("mean", "variance"))


@call_rule("batch_normalization")
def normalize(s: "Scope", call: Call, x: Any, mean: Any, variance: Any, offset: Any, scale: Any, **_: Any) -> Code:
    arguments = s(x, mean, variance, offset, scale, call.arguments["variance_epsilon"])
    return Code(f"tf.nn.batch_normalization({arguments})", hint="normalized")


@call_rule("l2_normalize")
def l2_normalize(s: "Scope", call: Call, x: Any, axis: Any, epsilon: Any, dim: Any = None) -> str:
    return f"tf.math.l2_normalize({s(x, axis=dim if axis is None else axis, epsilon=unless(epsilon, 1e-12))})"


@op_rule(*_FUSED)
def fused_batch_norm(s: "Scope", op: Any) -> Code:
    x, scale, offset, mean, variance = op.inputs
    statistics = {} if op.get_attr("is_training") else dict(mean=mean, variance=variance)
    text = f"fused_batch_norm({s(x, scale, offset, _epsilon(op), axis=unless(_axis(op), -1), **statistics)})"
    return Code(text, tuple(op.outputs[:3]), hint=("normalized", "mean", "variance"))


def _epsilon(op: Any) -> Any:
    return np.float32(op.get_attr("epsilon"))


def _axis(op: Any) -> int:
    return 1 if decoded(op.get_attr("data_format")).startswith("NC") else -1


def _every_update(call: Call, op: Any) -> bool:
    return True


@call_rule("BatchNormalizationBase.call", absorbs=_every_update)
def layer(s: "Scope", call: Call, self: Any, inputs: Any, training: Any) -> Code:
    if (
        call.final["training"] is None
        or self.renorm
        or self.adjustment
        or self.virtual_batch_size
        or len(self.axis) != 1
    ):
        raise Decline
    axis = -1 if self.axis[0] == inputs.shape.rank - 1 else self.axis[0]
    variables = {name: getattr(self, name) for name in _DEFAULTS}
    return _batch_norm(s, call, inputs, call.final["training"], variables, self.momentum, self.epsilon, axis)


def _before_activation(call: Call) -> Any:
    if call.arguments.get("activation_fn") is None:
        return call.result
    # Its activation makes the last ops, and the call keeps no other trace of what went into them.
    fused = [op for op in call.ops if op.type in _FUSED]
    is_plain = call.result.op.type in ("Relu", "Relu6", "Elu", "Tanh", "Sigmoid", "LeakyRelu") and fused
    return call.result.op.inputs[0] if is_plain else None


def _before_output(call: Call, op: Any) -> bool:
    return _before_activation(call) is not None and (call.arguments["activation_fn"] is None or op != call.result.op)


@call_rule("_fused_batch_norm", outputs=_before_activation, absorbs=_before_output)
def contrib_layer(s: "Scope", call: Call, inputs: Any, decay: Any, epsilon: Any, is_training: Any, **_: Any) -> Code:
    given = call.arguments
    if given["zero_debias_moving_mean"]:
        raise Decline
    variables = {name: call.final[name] for name in _DEFAULTS}
    variables.update({name: None for name, flag in (("gamma", "scale"), ("beta", "center")) if not given[flag]})
    axis = 1 if given["data_format"] == "NCHW" else -1
    return _batch_norm(s, call, inputs, is_training, variables, decay, epsilon, axis)


def _batch_norm(
    s: "Scope", call: Call, x: Any, training: Any, variables: Dict[str, Any], momentum: Any, epsilon: Any, axis: int
) -> Code:
    fused = [op for op in call.ops if op.type in _FUSED]
    mean = variables["moving_mean"]
    if tf.is_tensor(momentum) or x.dtype.base_dtype != tf.float32:
        raise Decline

    def construct(name: str) -> str:
        size = mean.shape.num_elements()
        options = [s(size, momentum=momentum, epsilon=_epsilon(fused[0]) if fused else epsilon, axis=unless(axis, -1))]
        options += ["unbiased=True"] * bool(fused)
        for role, variable in variables.items():
            initial = "None" if variable is None else initial_source(s, variable.op)
            if initial.strip("()") != f"tf.{_DEFAULTS[role]}([{size}]":
                options.append(f"{role}={initial}")
        frozen = [it for it in (variables["gamma"], variables["beta"]) if it is not None and not it.trainable]
        return f"BatchNorm({', '.join(options)}, {s(trainable=False if frozen else None, name=name)})"

    layer = declare_object(s, scope_of(mean), variables, construct)
    if not tf.is_tensor(training):
        training = bool(training)
    return Code(f"{layer}({s(x, training=training, update=_update_switch(s, call))})", hint="normalized")


def _update_switch(s: "Scope", call: Call) -> Optional[Any]:
    """Whether the moving averages move: in the old graph, only in the runs that reached their update ops."""
    updates = {op for op in call.ops if op.type in op_types.WRITES and not is_initializer(op)}
    updating = frozenset(method for method, ops in s.lifter.runs.items() if updates & ops)
    if not updating:
        return None
    if updates & ancestors([call.result], stop_at=op_types.INPUTS):
        return True
    number = len(s.lifter.switches) + 1
    switch = s.lifter.switches.setdefault(updating, Value(hint="update_statistics" + f"_{number}" * (number > 1)))
    switch.default = "False"
    return switch
