"""Sampling some examples more often than others."""

from typing import List, Optional, Sequence, Tuple

from tf1compat.aliases import Function, Tensor, TensorLike
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count
from tf1compat.legacy.shapes import depth

# Each class starts with this count, so that early estimates of its frequency are not extreme.
_PRIOR_COUNT = 10


def _one_at_a_time(batches: Sequence[Tensor], threads: int, capacity: int) -> List[Tensor]:
    batches_of_one = tf1.train.batch(list(batches), 1, threads, capacity, enqueue_many=True)
    return [batch[0] for batch in tf1.nest.flatten(batches_of_one)]


def _batch_by_chance(example: Sequence[Tensor], chance: Tensor, batch_size: int, threads: int) -> List[Tensor]:
    return tf1.nest.flatten(tf1.train.maybe_batch(list(example), tf1.random_uniform([]) < chance, batch_size, threads))


@other_op_count
def rejection_sample(
    tensors: Sequence[TensorLike],
    accept_prob_fn: Function,
    batch_size: int,
    queue_threads: int = 1,
    enqueue_many: bool = False,
    prebatch_capacity: int = 16,
    prebatch_threads: int = 1,
    runtime_checks: bool = False,
    name: Optional[str] = None,
) -> List[Tensor]:
    with tf1.variable_scope(name, "rejection_sample"):
        example = [tf1.convert_to_tensor(tensor) for tensor in tensors]
        if enqueue_many:
            example = _one_at_a_time(example, prebatch_threads, prebatch_capacity)
        chance = accept_prob_fn(example)
        checks = [tf1.assert_non_negative(chance), tf1.assert_less_equal(chance, 1.0)] if runtime_checks else []
        with tf1.control_dependencies(checks):
            chance = tf1.identity(chance)
        return _batch_by_chance(example, chance, batch_size, queue_threads)


@other_op_count
def stratified_sample(
    tensors: Sequence[TensorLike],
    labels: TensorLike,
    target_probs: TensorLike,
    batch_size: int,
    init_probs: Optional[TensorLike] = None,
    enqueue_many: bool = False,
    queue_capacity: int = 16,
    threads_per_queue: int = 1,
    name: Optional[str] = None,
) -> Tuple[List[Tensor], Tensor]:
    """Discard examples at random, so that the classes in the batches have the frequencies `target_probs`."""
    with tf1.name_scope(name, "stratified_sample"):
        parts = [*tensors, labels]
        batches = [tf1.convert_to_tensor(part) if enqueue_many else tf1.expand_dims(part, 0) for part in parts]
        target = tf1.convert_to_tensor(target_probs, tf1.float32)
        if init_probs is None:
            counts = tf1.Variable([_PRIOR_COUNT] * depth(target), trainable=False, name="class_count", dtype=tf1.int64)
            init_probs = counts.assign_add(tf1.reduce_sum(tf1.one_hot(batches[-1], depth(target), dtype=tf1.int64), 0))
        found = tf1.to_float(init_probs)
        reachable = tf1.Assert(
            tf1.reduce_all((found > 0) | tf1.equal(target, 0)), ["target_probs asks for a class that never occurs"]
        )
        with tf1.control_dependencies([reachable]):
            boosts = tf1.div_no_nan(target, found)
        example = _one_at_a_time(batches, threads_per_queue, queue_capacity)
        chance = tf1.gather(boosts, example[-1]) / tf1.reduce_max(boosts)
        *batch, batch_labels = _batch_by_chance(example, chance, batch_size, threads_per_queue)
        return batch, batch_labels


@other_op_count
def resample_at_rate(
    inputs: Sequence[TensorLike],
    rates: TensorLike,
    scope: Optional[str] = None,
    seed: Optional[int] = None,
    back_prop: bool = False,
) -> List[Tensor]:
    """Repeat each row a Poisson-distributed number of times."""
    with tf1.name_scope(scope, "resample_at_rate"):
        rates = tf1.convert_to_tensor(rates)
        rows = tf1.repeat(tf1.range(tf1.size(rates)), tf1.to_int32(tf1.random_poisson(rates, [], rates.dtype, seed)))
        return [tf1.gather(tensor, rows) for tensor in inputs]


@other_op_count
def weighted_resample(
    inputs: Sequence[TensorLike],
    weights: Tensor,
    overall_rate: TensorLike,
    scope: Optional[str] = None,
    mean_decay: float = 0.999,
    seed: Optional[int] = None,
) -> Tuple[List[Tensor], Tensor]:
    """Repeat rows in proportion to their weights, `overall_rate` times on average. Return them and their rates."""
    with tf1.name_scope(scope, "weighted_resample"), tf1.variable_scope(scope, "estimate_mean"):
        average = tf1.get_local_variable("estimated_mean", [], weights.dtype, tf1.zeros_initializer())
        mean = tf1.python.training.moving_averages.assign_moving_average(average, tf1.reduce_mean(weights), mean_decay)
        rates = overall_rate * weights / mean
        *rows, own_rates = resample_at_rate([*inputs, rates], rates, seed=seed)
        return rows, own_rates
