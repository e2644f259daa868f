"""The schedule by which masks are updated."""

from typing import Any, Optional, Sequence, Tuple

from tf1compat.aliases import Operation, Tensor, Variable
from tf1compat.legacy.api.contrib.model_pruning import masks
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count


def get_pruning_hparams() -> Any:
    return tf1.contrib.training.HParams(
        **{"name": "model_pruning", "begin_pruning_step": 0, "end_pruning_step": -1, "pruning_frequency": 10},
        **{"weight_sparsity_map": [""], "block_dims_map": [""], "threshold_decay": 0.0, "nbins": 256, "use_tpu": False},
        **{"block_height": 1, "block_width": 1, "block_pooling_function": "AVG"},
        **{"initial_sparsity": 0.0, "target_sparsity": 0.5, "sparsity_function_exponent": 3.0},
        **{"sparsity_function_begin_step": 0, "sparsity_function_end_step": 100},
    )


class Pruning:
    @other_op_count
    def __init__(
        self, spec: Any = None, global_step: Optional[Variable] = None, sparsity: Optional[Tensor] = None
    ) -> None:
        self._spec = spec = spec or get_pruning_hparams()
        if not (0 <= spec.initial_sparsity < 1 and 0 <= spec.target_sparsity < 1 and 0 <= spec.threshold_decay < 1):
            raise ValueError("initial_sparsity, target_sparsity and threshold_decay must be in range [0,1)")
        if spec.sparsity_function_begin_step >= spec.sparsity_function_end_step:
            raise ValueError("Sparsity function requires begin_step < end_step")
        if spec.begin_pruning_step < 0 or spec.begin_pruning_step >= spec.end_pruning_step != -1:
            raise ValueError("Pruning must begin at a step of at least 0, and before it ends")
        self._global_step = tf1.cast(tf1.train.get_global_step() if global_step is None else global_step, tf1.int32)
        self._sparsity = self._scheduled_sparsity() if sparsity is None else sparsity
        with tf1.variable_scope(spec.name, reuse=tf1.AUTO_REUSE):
            zero = tf1.zeros_initializer()
            self._last_update_step = tf1.get_variable("last_mask_update_step", [], tf1.int32, zero, trainable=False)

    def mask_update_op(self) -> Operation:
        with tf1.name_scope(self._spec.name):
            assignments = [tf1.assign(self._last_update_step, self._global_step)]
            for mask, threshold, weights in zip(masks.get_masks(), masks.get_thresholds(), masks.get_weights()):
                new_threshold, new_mask = self._updated(tf1.convert_to_tensor(weights), threshold, _name_of(weights))
                assignments += [tf1.assign(threshold, new_threshold), mask.assign(new_mask)]
            return tf1.group(assignments, name="mask_update")

    def conditional_mask_update_op(self) -> Operation:
        spec, step = self._spec, self._global_step
        is_pruning = (step >= spec.begin_pruning_step) & ((step <= spec.end_pruning_step) | (spec.end_pruning_step < 0))
        is_due = self._last_update_step + spec.pruning_frequency <= step
        return tf1.cond(is_pruning & is_due, self.mask_update_op, tf1.no_op)

    def add_pruning_summaries(self) -> None:
        with tf1.name_scope(f"{self._spec.name}_summaries"):
            tf1.summary.scalar("sparsity", self._sparsity)
            tf1.summary.scalar("last_mask_update_step", self._last_update_step)
            for mask, threshold in zip(masks.get_masks(), masks.get_thresholds()):
                tf1.summary.scalar(f"{_name_of(mask)}/sparsity", tf1.nn.zero_fraction(mask))
                tf1.summary.scalar(f"{threshold.op.name}/threshold", threshold)

    def print_hparams(self) -> None:
        tf1.logging.info(self._spec.to_json())

    def _scheduled_sparsity(self) -> Tensor:
        spec = self._spec
        begin, end = spec.sparsity_function_begin_step, spec.sparsity_function_end_step
        share = tf1.clip_by_value(tf1.cast(self._global_step - begin, tf1.float32) / (end - begin), 0.0, 1.0)
        left = tf1.pow(1 - share, spec.sparsity_function_exponent)
        return tf1.add((spec.initial_sparsity - spec.target_sparsity) * left, spec.target_sparsity, name="sparsity")

    def _updated(self, weights: Tensor, threshold: Variable, name: str) -> Tuple[Tensor, Tensor]:
        """Return the new threshold and mask. A matrix may be pruned in blocks."""
        spec, sizes = self._spec, tf1.abs(tf1.squeeze(weights))
        own_block, own_sparsity = _entry_for(name, spec.block_dims_map), _entry_for(name, spec.weight_sparsity_map)
        block = list(map(int, own_block.split("x"))) if own_block else [spec.block_height, spec.block_width]
        in_blocks, shape = sizes.shape.ndims == 2 and block != [1, 1], sizes.shape.as_list()
        if in_blocks:
            block = [whole if size == -1 else size for size, whole in zip(block, shape)]
            sizes = tf1.nn.pool(sizes[None, ..., None], block, spec.block_pooling_function, "SAME", strides=block)[
                0, ..., 0
            ]
        sparsity = self._sparsity * (float(own_sparsity) / spec.target_sparsity) if own_sparsity else self._sparsity
        kept = tf1.cast(tf1.round(tf1.cast(tf1.size(sizes), tf1.float32) * (1 - sparsity)), tf1.int32)
        smallest_kept = tf1.gather(tf1.nn.top_k(tf1.reshape(sizes, [-1]), tf1.size(sizes)).values, kept - 1)
        smoothed = smallest_kept * (1 - spec.threshold_decay) + threshold * spec.threshold_decay
        mask = tf1.cast(sizes >= smoothed, weights.dtype)
        if in_blocks:
            mask = tf1.repeat(tf1.repeat(mask, block[0], axis=0), block[1], axis=1)[: shape[0], : shape[1]]
        return smoothed, tf1.reshape(mask, tf1.shape(weights))


def train(train_op: Tensor, logdir: Optional[str], mask_update_op: Operation, *args: Any, **kwargs: Any) -> object:
    """Do as `slim.learning.train`, and update the masks after each step."""
    learning = tf1.contrib.slim.learning
    take_step = args[0] if args else kwargs.pop("train_step_fn", learning.train_step)

    def step_and_prune(session: Any, *step_args: Any) -> object:
        result = take_step(session, *step_args)
        session.run(mask_update_op)
        return result

    return learning.train(train_op, logdir, step_and_prune, *args[1:], **kwargs)


def _entry_for(name: str, entries: Sequence[str]) -> Optional[str]:
    """Return the value of the one "part of a name:value" that fits a name."""
    found = [value for part, _, value in (entry.rpartition(":") for entry in entries if entry) if part in name]
    if len(found) > 1:
        raise ValueError(f"Multiple matches for weight {name}")
    return found[0] if found else None


def _name_of(variable: Any) -> str:
    return variable.name.partition(":")[0]
