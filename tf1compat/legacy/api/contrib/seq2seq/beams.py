"""Operations on tensors that have an axis of beams."""

from typing import Callable, Optional, Sequence

from tf1compat.aliases import Nested, Tensor, TensorLike
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_as, op_count_of_1_15
from tf1compat.legacy.shapes import size, static_size

__all__ = ["gather_tree", "gather_tree_from_array", "tile_batch"]


@op_count_of_1_15
def tile_batch(t: Nested, multiplier: int, name: Optional[str] = None) -> Nested:
    """Repeat each row of each tensor in `t`, once for each beam."""

    def repeat(value: Tensor) -> Tensor:
        value = tf1.convert_to_tensor(value)
        if not value.shape.ndims:
            raise ValueError(f"tile_batch needs tensors of known rank with a batch axis, not {value}")
        shape, rows = tf1.shape(value), static_size(value, 0)
        copies = tf1.tile(tf1.expand_dims(value, 1), [1, multiplier, *[1] * (value.shape.ndims - 1)])
        repeated = tf1.reshape(copies, tf1.concat([[shape[0] * multiplier], shape[1:]], axis=0))
        repeated.set_shape([None if rows is None else rows * multiplier, *value.shape.as_list()[1:]])
        return repeated

    with tf1.name_scope(name, "tile_batch"):
        return tf1.nest.map_structure(repeat, t)


def _pick(values: Tensor, indices: Tensor, leading: int = 1) -> Tensor:
    """Return, for each row of the `leading` axes, the entries of the next axis that `indices` names."""
    picked = tf1.gather(values, indices, axis=leading, batch_dims=leading)
    picked.set_shape(indices.shape.concatenate(values.shape[leading + 1 :]))
    return picked


def _every_beam(ids: Tensor) -> Tensor:
    return tf1.zeros_like(ids) + tf1.range(size(ids, -1))


def _ancestors(parent_ids: Tensor, lengths: Tensor) -> Tensor:
    """Return which beam each final beam was at each step, as [time, batch, beam]. `lengths` counts each row's steps."""

    def step_back(later: Nested, step: Nested) -> Nested:
        time, parents = step
        _, beams = later
        return beams, tf1.where(time < lengths, _pick(parents, beams), beams)

    last = _every_beam(parent_ids[0])
    steps = (tf1.range(size(parent_ids, 0)), parent_ids)
    return tf1.scan(step_back, steps, (last, last), back_prop=False, reverse=True)[0]


def _before(lengths: Tensor, ids: Tensor) -> Tensor:
    """Return whether each step of `ids` [time, batch, beam] comes before `lengths` [batch, beam or 1]."""
    return tf1.range(size(ids, 0))[:, None, None] + tf1.zeros_like(ids) < lengths


def gather_tree(
    step_ids: TensorLike,
    parent_ids: Tensor,
    max_sequence_lengths: TensorLike,
    end_token: TensorLike,
    name: Optional[str] = None,
) -> Tensor:
    """Return the whole sequence of each final beam, filled with `end_token` from its first one on."""
    with tf1.name_scope(name, "GatherTree"):
        step_ids, parent_ids = tf1.convert_to_tensor(step_ids), tf1.convert_to_tensor(parent_ids)
        lengths, end = tf1.convert_to_tensor(max_sequence_lengths), tf1.convert_to_tensor(end_token)
        with counted_as(1):  # TF1 had a kernel for this.
            ids = _pick(step_ids, _ancestors(parent_ids, lengths), leading=2)
            running = tf1.equal(tf1.cumsum(tf1.cast(tf1.equal(ids, end), tf1.int32)), 0)
            ids = tf1.where(running & _before(lengths[:, None], ids), ids, tf1.zeros_like(ids) + end)
        ids.set_shape(step_ids.shape)
        return ids


def gather_tree_from_array(t: Tensor, parent_ids: Tensor, sequence_length: TensorLike) -> Tensor:
    """Sort what was recorded at each step, [time, batch * beam, ...] or [time, batch, beam, ...], by final beam."""
    t, parent_ids = tf1.convert_to_tensor(t), tf1.convert_to_tensor(parent_ids)
    sizes = [size(parent_ids, axis) for axis in range(3)]
    longest = tf1.to_int32(tf1.reduce_max(sequence_length, 1))
    within = tf1.transpose(tf1.sequence_mask(sequence_length, sizes[0]), [2, 0, 1])

    def positions(axis: int) -> Tensor:
        """Return a tensor [time, batch, beam] that holds each entry's index along `axis`."""
        line = tf1.reshape(tf1.range(sizes[axis]), [-1 if other == axis else 1 for other in range(3)])
        return tf1.tile(line, [1 if other == axis else sizes[other] for other in range(3)])

    times, rows, beams = map(positions, range(3))
    count_unbuilt(4)  # TF1 brought two of them into shape in two steps.
    ancestors = gather_tree(beams, parent_ids, longest, end_token=sizes[2] + 1)
    indices = tf1.stack([times, rows, tf1.where(within, ancestors, beams)], axis=-1)
    return tf1.reshape(tf1.gather_nd(tf1.reshape(t, [*sizes, -1]), indices), tf1.shape(t))


class Beams:
    """A converter between the cell's layout, [batch * beam, ...], and the search's, [batch, beam, ...].

    Scalars and TensorArrays in a state have neither, and pass unchanged.
    """

    def __init__(self, batch_size: TensorLike, width: int) -> None:
        known = tf1.get_static_value(batch_size)
        self._batch_size, self._width = batch_size, width
        self.known_batch_size = None if known is None else int(known)
        self.known_rows = None if known is None else int(known) * width

    def split(self, tensors: Nested) -> Nested:
        def convert(value: Tensor) -> Tensor:
            if not value.shape[:1].is_compatible_with([self.known_rows]):
                raise ValueError(
                    f"beam search needs batch_size * beam_width rows, but {value} has {value.shape[0]}; "
                    "repeat the first state with tf.contrib.seq2seq.tile_batch"
                )
            return _regroup(value, 1, [self._batch_size, self._width], [self.known_batch_size, self._width])

        return _for_each(tensors, 1, convert)

    def merge(self, tensors: Nested) -> Nested:
        return _for_each(
            tensors, 2, lambda value: _regroup(value, 2, [self._batch_size * self._width], [self.known_rows])
        )

    def pick(self, values: Tensor, indices: Tensor, choices: TensorLike) -> Tensor:
        """Return, for each batch entry, those of its `choices` numbers in `values` that `indices` names."""
        return self._gather(tf1.reshape(values, [-1]), indices, choices, values, rank=2)

    def follow(self, tensors: Nested, parents: Tensor) -> Nested:
        """Give each beam the state of its parent."""

        def convert(value: Tensor) -> Tensor:
            rows = tf1.reshape(value, [self._batch_size * self._width, -1])
            return self._gather(rows, parents, self._width, value, value.shape.ndims)

        leaves = tf1.nest.flatten(tensors)
        # TF1 multiplied the two sizes even for the parts that have no beams.
        count_unbuilt(2 * sum(isinstance(leaf, tf1.TensorArray) or leaf.shape.ndims in (0, 1) for leaf in leaves))
        return _for_each(tensors, 2, convert)

    def _gather(self, rows: Tensor, indices: Tensor, choices: TensorLike, like: Tensor, rank: int) -> Tensor:
        """Gather `indices` within each batch entry's `choices` rows, shaped like the first `rank` axes of `like`."""
        offsets = tf1.expand_dims(tf1.range(self._batch_size) * choices, 1)
        picked = tf1.reshape(tf1.gather(rows, tf1.reshape(indices + offsets, [-1])), tf1.shape(like)[:rank])
        picked.set_shape([self.known_batch_size, *like.shape.as_list()[1:rank]])
        return picked


def _regroup(value: Tensor, old_axes: int, sizes: Sequence[TensorLike], known_sizes: Sequence[Optional[int]]) -> Tensor:
    regrouped = tf1.reshape(value, tf1.concat([sizes, tf1.shape(value)[old_axes:]], axis=0))
    regrouped.set_shape([*known_sizes, *value.shape.as_list()[old_axes:]])
    return regrouped


def _for_each(tensors: Nested, least_rank: int, change: Callable[[Tensor], Tensor]) -> Nested:
    def convert(value: Tensor) -> Tensor:
        if isinstance(value, tf1.TensorArray):
            return value
        if value.shape.ndims is None:
            raise ValueError(f"beam search needs to know the rank of {value}; give it with set_shape()")
        return change(value) if value.shape.ndims >= least_rank else value

    return tf1.nest.map_structure(convert, tensors)
