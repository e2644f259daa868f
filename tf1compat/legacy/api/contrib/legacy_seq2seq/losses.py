"""Losses over lists of time steps."""

import functools
from typing import List, Optional, Sequence, Tuple

from tf1compat.aliases import Function, Tensor
from tf1compat.legacy.api.contrib.seq2seq.loss import cross_entropy
from tf1compat.legacy.namespace import tf1


def sequence_loss_by_example(
    logits: List[Tensor],
    targets: List[Tensor],
    weights: List[Tensor],
    average_across_timesteps: bool = True,
    softmax_loss_function: Optional[Function] = None,
    name: Optional[str] = None,
) -> Tensor:
    if not len(logits) == len(targets) == len(weights):
        raise ValueError(
            f"there are {len(logits)} steps of logits, {len(targets)} of targets and {len(weights)} of weights"
        )
    with tf1.name_scope(name, "sequence_loss_by_example"):
        if softmax_loss_function is None:
            targets = [tf1.reshape(step, [-1]) for step in targets]
        steps = zip(targets, logits, weights)
        total = tf1.add_n([cross_entropy(softmax_loss_function, *pair) * weight for *pair, weight in steps])
        return total / (tf1.add_n(weights) + 1e-12) if average_across_timesteps else total


def sequence_loss(
    logits: List[Tensor],
    targets: List[Tensor],
    weights: List[Tensor],
    average_across_timesteps: bool = True,
    average_across_batch: bool = True,
    softmax_loss_function: Optional[Function] = None,
    name: Optional[str] = None,
) -> Tensor:
    with tf1.name_scope(name, "sequence_loss"):
        each = sequence_loss_by_example(logits, targets, weights, average_across_timesteps, softmax_loss_function)
        total = tf1.reduce_sum(each)
        return total / tf1.cast(tf1.shape(targets[0])[0], total.dtype) if average_across_batch else total


def model_with_buckets(
    encoder_inputs: List[Tensor],
    decoder_inputs: List[Tensor],
    targets: List[Tensor],
    weights: List[Tensor],
    buckets: Sequence[Tuple[int, int]],
    seq2seq: Function,
    softmax_loss_function: Optional[Function] = None,
    per_example_loss: bool = False,
    name: Optional[str] = None,
) -> Tuple[List[List[Tensor]], List[Tensor]]:
    """Return the outputs and the loss of one model, unrolled for each (source length, target length) in `buckets`."""
    longest_source, longest_target = buckets[-1]
    if len(encoder_inputs) < longest_source or min(len(targets), len(weights)) < longest_target:
        raise ValueError(f"encoder_inputs, targets and weights must be long enough for the last bucket, {buckets[-1]}")
    loss_function: Function = sequence_loss_by_example if per_example_loss else sequence_loss
    loss = functools.partial(loss_function, softmax_loss_function=softmax_loss_function)
    outputs: List[List[Tensor]] = []
    losses = []
    with tf1.name_scope(name, "model_with_buckets"):
        for source, target in buckets:
            with tf1.variable_scope(tf1.get_variable_scope(), reuse=bool(outputs)):
                logits = seq2seq(encoder_inputs[:source], decoder_inputs[:target])[0]
                outputs.append(logits)
                losses.append(loss(logits, targets[:target], weights[:target]))
    return outputs, losses
