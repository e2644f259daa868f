"""Tensors that have an axis of beams."""

from typing import Any, Optional

from tf1compat.legacy.contrib.shapes import size, static_size
from tf1compat.legacy.namespace import tf1

__all__ = ["gather_tree", "gather_tree_from_array", "tile_batch"]


def tile_batch(t: Any, multiplier: int, name: Optional[str] = None) -> Any:
    """Repeat each row of each tensor in `t`, once for each beam."""

    def repeat(value: Any) -> Any:
        value = tf1.convert_to_tensor(value)
        if not value.shape.ndims:
            raise ValueError(f"tile_batch needs tensors of known rank with a batch axis, not {value}")
        rest = [size(value, axis) for axis in range(1, value.shape.ndims)]
        copies = tf1.tile(tf1.expand_dims(value, 1), [1, multiplier, *[1] * len(rest)])
        return tf1.reshape(copies, [size(value, 0) * multiplier, *rest])

    with tf1.name_scope(name, "tile_batch"):
        return tf1.nest.map_structure(repeat, t)


def pick(values: Any, indices: Any, leading: int = 1) -> Any:
    """For each row of the `leading` axes, the entries of the next axis that `indices` names."""
    picked = tf1.gather(values, indices, axis=leading, batch_dims=leading)
    picked.set_shape(indices.shape.concatenate(values.shape[leading + 1 :]))
    return picked


def _every_beam(ids: Any) -> Any:
    return tf1.zeros_like(ids) + tf1.range(size(ids, -1))


def _ancestors(parent_ids: Any, lengths: Any) -> Any:
    """[time, batch, beam]: which beam each final beam was at each step, given each row's number of steps."""

    def step_back(later: Any, step: Any) -> Any:
        time, parents = step
        _, beams = later
        return beams, tf1.where(time < lengths, pick(parents, beams), beams)

    last = _every_beam(parent_ids[0])
    steps = (tf1.range(size(parent_ids, 0)), parent_ids)
    return tf1.scan(step_back, steps, (last, last), back_prop=False, reverse=True)[0]


def _before(lengths: Any, ids: Any) -> Any:
    """Whether each step of `ids` [time, batch, beam] comes before `lengths` [batch, beam or 1]."""
    return tf1.range(size(ids, 0))[:, None, None] + tf1.zeros_like(ids) < lengths


def gather_tree(
    step_ids: Any, parent_ids: Any, max_sequence_lengths: Any, end_token: Any, name: Optional[str] = None
) -> Any:
    """The whole sequence of each final beam, filled with `end_token` from its first one on."""
    with tf1.name_scope(name, "GatherTree"):
        step_ids, parent_ids, lengths = map(tf1.convert_to_tensor, (step_ids, parent_ids, max_sequence_lengths))
        ids = pick(step_ids, _ancestors(parent_ids, lengths), leading=2)
        running = tf1.equal(tf1.cumsum(tf1.cast(tf1.equal(ids, end_token), tf1.int32)), 0)
        ids = tf1.where(running & _before(lengths[:, None], ids), ids, tf1.zeros_like(ids) + end_token)
        ids.set_shape(step_ids.shape)
        return ids


def gather_tree_from_array(t: Any, parent_ids: Any, sequence_length: Any) -> Any:
    """Sort what was recorded at each step, [time, batch * beam, ...] or [time, batch, beam, ...], by final beam."""
    t, parent_ids, lengths = tf1.convert_to_tensor(t), tf1.convert_to_tensor(parent_ids), tf1.to_int32(sequence_length)
    ancestors = _ancestors(parent_ids, tf1.reduce_max(lengths, 1))
    beams = tf1.where(_before(lengths, parent_ids), ancestors, _every_beam(parent_ids))
    by_beam = tf1.reshape(t, [*(size(parent_ids, axis) for axis in range(3)), -1])
    return tf1.reshape(pick(by_beam, beams, leading=2), tf1.shape(t))


class Beams:
    """Moves between the cell's layout, [batch * beam, ...], and the search's, [batch, beam, ...].

    Scalars and TensorArrays in a state have neither, and pass unchanged.
    """

    def __init__(self, batch_size: Any, width: int) -> None:
        known = tf1.get_static_value(batch_size)
        self._batch_size, self._width = batch_size if known is None else int(known), width

    def split(self, tensors: Any) -> Any:
        def one(value: Any) -> Any:
            rows = static_size(value, 0)
            if isinstance(self._batch_size, int) and rows not in (None, self._batch_size * self._width):
                raise ValueError(
                    f"beam search needs batch_size * beam_width rows, but {value} has {rows}; "
                    "repeat the first state with tf.contrib.seq2seq.tile_batch"
                )
            return _regroup(value, 1, [self._batch_size, self._width])

        return _for_each(tensors, 1, one)

    def merge(self, tensors: Any) -> Any:
        return _for_each(tensors, 2, lambda value: _regroup(value, 2, [self._batch_size * self._width]))

    def follow(self, tensors: Any, parents: Any) -> Any:
        """Give each beam the values of its parent."""
        return _for_each(tensors, 2, lambda value: pick(value, parents))


def _regroup(value: Any, old_axes: int, sizes: Any) -> Any:
    return tf1.reshape(value, [*sizes, *(size(value, axis) for axis in range(old_axes, value.shape.ndims))])


def _for_each(tensors: Any, least_rank: int, change: Any) -> Any:
    def one(value: Any) -> Any:
        if isinstance(value, tf1.TensorArray):
            return value
        if value.shape.ndims is None:
            raise ValueError(f"beam search needs to know the rank of {value}; give it with set_shape()")
        return change(value) if value.shape.ndims >= least_rank else value

    return tf1.nest.map_structure(one, tensors)
