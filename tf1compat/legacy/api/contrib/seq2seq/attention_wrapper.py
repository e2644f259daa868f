"""The cell that reads a memory through one or more attention mechanisms at each step."""

import collections
import inspect
from typing import Any, Callable, Iterable, List, Optional, Sequence, Tuple, Union

from tf1compat._tf import contrib as private
from tf1compat.aliases import Cell, DType, Function, Layer, Nested, Operation, State, Step, Tensor, TensorLike
from tf1compat.legacy.api.contrib.framework.functions import with_same_shape
from tf1compat.legacy.api.contrib.rnn.base import ContribCell
from tf1compat.legacy.api.contrib.seq2seq.attention import AttentionMechanism, _projection
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.shapes import depth, size

_State = collections.namedtuple(
    "_State", "cell_state attention time alignments alignment_history attention_state", defaults=[...]
)

#: An `AttentionMechanism`, whose attributes and call signature vary among subclasses and releases.
Mechanism = Any


class AttentionWrapperState(_State):
    def __new__(cls, *fields: Nested, **named: Nested) -> "AttentionWrapperState":
        state = super().__new__(cls, *fields, **named)
        # Code from before there was an attention_state leaves it out; the alignments played its part.
        return state._replace(attention_state=state.alignments) if state.attention_state is ... else state

    def clone(self, **kwargs: Any) -> "AttentionWrapperState":
        """Return a copy with some fields replaced by values of the same structure and shapes."""

        def replace(old: Nested, new: Nested) -> Nested:
            if isinstance(old, tf1.Tensor) and isinstance(new, tf1.Tensor):
                return with_same_shape(old, new)
            return new

        return tf1.nest.map_structure(replace, self, self._replace(**kwargs))


def _compute_attention(
    attention_mechanism: Mechanism, cell_output: Tensor, attention_state: State, attention_layer: Optional[Layer]
) -> Tuple[Tensor, Tensor, State]:
    """Return the attention, the alignments and the next state of the mechanism."""
    keyword = "state" if "state" in inspect.signature(attention_mechanism).parameters else "previous_alignments"
    result = attention_mechanism(cell_output, **{keyword: attention_state})
    alignments, state = result if isinstance(result, (tuple, list)) else (result, result)
    attention = tf1.squeeze(tf1.matmul(tf1.expand_dims(alignments, 1), attention_mechanism.values), [1])
    if attention_layer is not None:
        attention = attention_layer(tf1.concat([cell_output, attention], axis=1))
    return attention, alignments, state


def _listed(value: Nested) -> tuple:
    return tuple(value) if isinstance(value, (list, tuple)) else (value,)


class AttentionWrapper(ContribCell):
    """A cell with attention. Old subclasses use the underscore attributes, so those keep their names."""

    def __init__(
        self,
        cell: Cell,
        attention_mechanism: Union[Mechanism, Sequence[Mechanism]],
        attention_layer_size: Union[int, Sequence[int], None] = None,
        alignment_history: bool = False,
        cell_input_fn: Optional[Function] = None,
        output_attention: bool = True,
        initial_cell_state: State = None,
        name: Optional[str] = None,
        attention_layer: Union[Layer, Sequence[Layer], None] = None,
        attention_fn: Optional[Function] = None,
        dtype: Optional[DType] = None,
    ) -> None:
        super().__init__(name=name, dtype=dtype)
        private.assert_like_rnncell("cell", cell)
        self._cell, self._initial_cell_state = cell, None
        self._alignment_history, self._output_attention = alignment_history, output_attention
        self._cell_input_fn = cell_input_fn or (lambda inputs, attention: tf1.concat([inputs, attention], axis=-1))
        self._attention_fn = attention_fn or _compute_attention
        self._is_multi = isinstance(attention_mechanism, (list, tuple))
        self._attention_mechanisms = mechanisms = _listed(attention_mechanism)
        if not all(isinstance(mechanism, AttentionMechanism) for mechanism in mechanisms):
            raise TypeError(f"attention_mechanism must be one or more AttentionMechanism, not {attention_mechanism}")
        self._attention_layers, widths = self._layers_and_widths(attention_layer_size, attention_layer)
        self._attention_layer_size = sum(widths)
        if initial_cell_state is not None:
            rows = size(tf1.nest.flatten(initial_cell_state)[-1], 0)
            self._initial_cell_state = self._checked(initial_cell_state, rows)

    def _layers_and_widths(self, sizes: Nested, layers: Nested) -> Tuple[Optional[Sequence[Layer]], Iterable[int]]:
        memories = [mechanism.values for mechanism in self._attention_mechanisms]
        if sizes is None and layers is None:
            return None, map(depth, memories)
        if sizes is not None and layers is not None:
            raise ValueError("give attention_layer_size or attention_layer, not both")
        per_mechanism = _listed(sizes if layers is None else layers)
        if len(per_mechanism) != len(memories):
            raise ValueError(f"{len(memories)} attention mechanisms need as many layers, not {len(per_mechanism)}")
        if layers is None:
            pairs = zip(per_mechanism, memories)
            return tuple(_projection(units, "attention_layer", memory.dtype) for units, memory in pairs), per_mechanism
        shapes = ([None, self._cell.output_size + depth(memory)] for memory in memories)
        widths = [int(layer.compute_output_shape(shape)[-1]) for layer, shape in zip(per_mechanism, shapes)]
        return per_mechanism, widths

    def _item_or_tuple(self, seq: Iterable[Nested]) -> Nested:
        items = tuple(seq)
        return items if self._is_multi else items[0]

    def _each(self, field: Callable[[Mechanism], Nested]) -> Nested:
        return self._item_or_tuple(map(field, self._attention_mechanisms))

    def _batch_size_checks(self, batch_size: TensorLike, error_message: str) -> List[Operation]:
        sizes = (mechanism.batch_size for mechanism in self._attention_mechanisms)
        return [tf1.assert_equal(batch_size, rows, message=error_message) for rows in sizes]

    def _checked(self, tensors: Nested, batch_size: TensorLike) -> Nested:
        message = (
            "The attention's memory and the decoder differ in batch size. For beam search, repeat the memory and the "
            "first state with tf.contrib.seq2seq.tile_batch, and give batch_size * beam_width to zero_state."
        )
        with tf1.control_dependencies(self._batch_size_checks(batch_size, message)):
            return tf1.nest.map_structure(tf1.identity, tensors)

    @property
    def output_size(self) -> Nested:
        return self._attention_layer_size if self._output_attention else self._cell.output_size

    @property
    def state_size(self) -> AttentionWrapperState:
        return AttentionWrapperState(
            cell_state=self._cell.state_size,
            attention=self._attention_layer_size,
            time=tf1.TensorShape([]),
            alignments=self._each(lambda mechanism: mechanism.alignments_size),
            alignment_history=self._each(
                lambda mechanism: mechanism.alignments_size if self._alignment_history else ()
            ),
            attention_state=self._each(lambda mechanism: mechanism.state_size),
        )

    def zero_state(self, batch_size: TensorLike, dtype: DType) -> AttentionWrapperState:
        def history(first: Tensor) -> Nested:
            if not self._alignment_history:
                return ()
            return tf1.TensorArray(dtype, size=0, dynamic_size=True, element_shape=first.shape)

        with tf1.name_scope(f"{type(self).__name__}ZeroState"):
            alignments = [mechanism.initial_alignments(batch_size, dtype) for mechanism in self._attention_mechanisms]
            cell_state = self._initial_cell_state
            if cell_state is None:
                cell_state = self._cell.zero_state(batch_size, dtype)
            return AttentionWrapperState(
                cell_state=self._checked(cell_state, batch_size),
                attention=private.zero_state_tensors(self._attention_layer_size, batch_size, dtype),
                time=tf1.zeros([], tf1.int32),
                alignments=self._item_or_tuple(alignments),
                alignment_history=self._item_or_tuple(map(history, alignments)),
                attention_state=self._each(lambda mechanism: mechanism.initial_state(batch_size, dtype)),
            )

    def call(self, inputs: Tensor, state: State) -> Step:
        if not isinstance(state, AttentionWrapperState):
            raise TypeError(
                f"the state must be an AttentionWrapperState, not {type(state).__name__}; "
                "make one with cell.zero_state(batch_size, dtype).clone(cell_state=...)"
            )
        output, cell_state = self._cell(self._cell_input_fn(inputs, state.attention), state.cell_state)
        output = self._checked(output, size(output, 0))

        def attend(mechanism: Mechanism, layer: Optional[Layer], previous: State, history: Nested) -> tuple:
            attention, alignments, following = self._attention_fn(mechanism, output, previous, layer)
            history = history.write(state.time, alignments) if self._alignment_history else ()
            return attention, alignments, history, following

        mechanisms = self._attention_mechanisms
        previous = state.attention_state if self._is_multi else [state.attention_state]
        histories = state.alignment_history if self._is_multi else [state.alignment_history]
        layers = self._attention_layers or [None] * len(mechanisms)
        attentions, *per_mechanism = zip(*map(attend, mechanisms, layers, previous, histories))
        attention = tf1.concat(attentions, axis=1)
        state = AttentionWrapperState(cell_state, attention, state.time + 1, *map(self._item_or_tuple, per_mechanism))
        return attention if self._output_attention else output, state
