"""Cross-entropies, `tf.losses`, and the sampled losses."""

from typing import TYPE_CHECKING, Any

from tf1compat._tf import tf
from tf1compat.port.rules.arithmetic import unless
from tf1compat.port.rules.registry import Code, Decline, call_rule, op_rule
from tf1compat.port.tracing import Call

if TYPE_CHECKING:
    from tf1compat.port.lifting import Scope

_REDUCTIONS = {
    "none": "{0} * {1}",
    "weighted_sum": "tf.reduce_sum({0} * {1})",
    "weighted_sum_over_batch_size": "tf.reduce_mean({0} * {1})",
    "weighted_mean": "weighted_mean({0}, {1})",
    "weighted_sum_by_nonzero_weights": "mean_over_nonzero_weights({0}, {1})",
}


@call_rule("softmax_cross_entropy_with_logits_v2_helper")
def softmax_cross_entropy(s: "Scope", call: Call, labels: Any, logits: Any, axis: Any, dim: Any) -> Code:
    # The oldest form stops the labels' gradient, which matters only if they have one.
    if tf.is_tensor(labels) and labels.op.type == "StopGradient" and not _is_trained(s, labels):
        labels = labels.op.inputs[0]
    arguments = s(labels=labels, logits=logits, axis=unless(dim if axis is None else axis, -1))
    return Code(f"tf.nn.softmax_cross_entropy_with_logits({arguments})", hint="cross_entropy")


def _is_trained(s: "Scope", tensor: Any) -> bool:
    return tensor.op in s.lifter.differentiable


@call_rule("sparse_softmax_cross_entropy_with_logits", "sigmoid_cross_entropy_with_logits")
def cross_entropy(s: "Scope", call: Call, labels: Any, logits: Any) -> Code:
    return Code(f"tf.nn.{call.name}({s(labels=labels, logits=logits)})", hint="cross_entropy")


@call_rule("weighted_cross_entropy_with_logits_v2")
def weighted_cross_entropy(s: "Scope", call: Call, labels: Any, logits: Any, pos_weight: Any) -> Code:
    return Code(f"tf.nn.weighted_cross_entropy_with_logits({s(labels, logits, pos_weight)})", hint="cross_entropy")


@op_rule("SoftmaxCrossEntropyWithLogits", "SparseSoftmaxCrossEntropyWithLogits")
def cross_entropy_op(s: "Scope", op: Any) -> Code:
    if any(s.lifter.is_forward(it) for it in op.outputs[1].consumers()):
        raise Decline
    logits, labels = map(s, op.inputs)
    if op.type.startswith("Sparse"):
        return Code(f"tf.nn.sparse_softmax_cross_entropy_with_logits({labels}, {logits})", op.outputs[0])
    return Code(f"tf.nn.softmax_cross_entropy_with_logits({labels}, {logits})", op.outputs[0])


@call_rule("compute_weighted_loss")
def weighted_loss(s: "Scope", call: Call, losses: Any, weights: Any, reduction: Any) -> Code:
    """The last step of every loss in `tf.losses`."""
    weights = s.static(weights)
    if reduction not in _REDUCTIONS or losses.dtype.base_dtype != tf.float32:
        raise Decline
    if unless(weights, 1) is None:
        summary = {"none": "", "weighted_sum": "tf.reduce_sum"}.get(reduction, "tf.reduce_mean")
        return Code(f"{summary}({s(losses)})", hint="loss")
    is_float = not tf.is_tensor(weights) or weights.dtype.base_dtype == tf.float32
    factor = s(weights) if is_float else f"tf.cast({s(weights)}, tf.float32)"
    return Code(_REDUCTIONS[reduction].format(s(losses), factor), hint="loss")


@call_rule("compute_weighted_loss")
def contrib_weighted_loss(s: "Scope", call: Call, losses: Any, weights: Any) -> Code:
    if unless(s.static(weights), 1) is not None or losses.dtype.base_dtype != tf.float32:
        raise Decline
    return Code(f"tf.reduce_mean({s(losses)})", hint="loss")


@call_rule("nce_loss", "sampled_softmax_loss")
def sampled_loss(s: "Scope", call: Call, weights: Any, biases: Any, labels: Any, inputs: Any, **_: Any) -> Code:
    given = call.arguments
    if isinstance(weights, list):
        raise Decline
    tensors = dict(weights=weights, biases=biases, labels=labels, inputs=inputs)
    counts = {name: given[name] for name in ("num_sampled", "num_classes", "sampled_values")}
    hits = unless(given["remove_accidental_hits"], call.name == "sampled_softmax_loss")
    arguments = s(**tensors, **counts, num_true=unless(given["num_true"], 1), remove_accidental_hits=hits)
    return Code(f"tf.nn.{call.name}({arguments})", hint="losses")


@op_rule("LogUniformCandidateSampler", "UniformCandidateSampler")
def candidates(s: "Scope", op: Any) -> Code:
    name = "log_uniform" if op.type.startswith("Log") else "uniform"
    options = {name: op.get_attr(name) for name in ("num_true", "num_sampled", "unique", "range_max")}
    return Code(f"tf.random.{name}_candidate_sampler({s(op.inputs[0], **options)})", hint="candidates")
