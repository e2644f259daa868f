"""Cells that add an embedding, a projection, a highway or attention to another cell."""

import math
from typing import Optional

from tf1compat._tf import contrib as private
from tf1compat.aliases import Activation, Cell, Initializer, Nested, Reuse, Scope, State, Step, Tensor
from tf1compat.legacy.api.contrib.rnn.base import AdditiveMemory, ContribCell, PreLayerCell, Wrapper, cut
from tf1compat.legacy.api.contrib.rnn.linear import _linear
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.shapes import depth
from tf1compat.signatures import OldSignature, wrapped


class EmbeddingWrapper(Wrapper):
    def __init__(
        self,
        cell: Cell,
        embedding_classes: int,
        embedding_size: int,
        initializer: Optional[Initializer] = None,
        reuse: Reuse = None,
    ) -> None:
        super().__init__(cell, reuse)
        if min(embedding_classes, embedding_size) < 1:
            raise ValueError(f"an embedding cannot have {embedding_classes} classes of size {embedding_size}")
        self._table_shape = [embedding_classes, embedding_size]
        self._initializer = initializer

    def call(self, inputs: Tensor, state: State) -> Step:
        unit_variance = tf1.random_uniform_initializer(-math.sqrt(3), math.sqrt(3))
        initializer = self._initializer or tf1.get_variable_scope().initializer or unit_variance
        with tf1.device("/cpu:0"):
            table = tf1.get_variable("embedding", self._table_shape, tf1.nest.flatten(state)[0].dtype, initializer)
            vectors = tf1.nn.embedding_lookup(table, tf1.reshape(inputs, [-1]))
        return self._cell(vectors, state)


class _Projection(Wrapper):
    def __init__(
        self, cell: Cell, output_size: int, activation: Optional[Activation] = None, reuse: Reuse = None
    ) -> None:
        super().__init__(cell, reuse)
        if output_size < 1:
            raise ValueError(f"{type(self).__name__} cannot project to size {output_size}")
        self._width, self._activation = output_size, activation

    def _project(self, values: Tensor) -> Tensor:
        projected = _linear(values, self._width, True)
        return self._activation(projected) if self._activation else projected


class InputProjectionWrapper(_Projection):
    __init__ = wrapped(
        _Projection.__init__, OldSignature("_ _ _ _ input_size reuse", {"num_proj": "output_size"}, "input_size")
    )

    def call(self, inputs: Tensor, state: State) -> Step:
        return self._cell(self._project(inputs), state)


class OutputProjectionWrapper(_Projection):
    @property
    def output_size(self) -> int:
        return self._width

    def call(self, inputs: Tensor, state: State) -> Step:
        output, state = self._cell(inputs, state)
        return self._project(output), state


class HighwayWrapper(Wrapper):
    """A cell that gates between another's input and output. Its variables lie beside those of that cell."""

    def __init__(self, cell: Cell, couple_carry_transform_gates: bool = True, carry_bias_init: float = 1.0) -> None:
        super().__init__(cell)
        self._coupled, self._carry_bias = couple_carry_transform_gates, carry_bias_init

    def __call__(self, inputs: Tensor, state: State, scope: Scope = None) -> Step:
        outputs, state = self._cell(inputs, state, scope=scope)
        return tf1.nest.map_structure(self._mix, inputs, outputs), state

    def _mix(self, inputs: Tensor, outputs: Tensor) -> Tensor:
        inputs.shape.assert_is_compatible_with(outputs.shape)

        def gate(name: str, bias: float) -> Tensor:
            weights = tf1.get_variable(f"{name}_w", [depth(inputs)] * 2)
            biases = tf1.get_variable(f"{name}_b", [depth(inputs)], initializer=tf1.constant_initializer(bias))
            return tf1.sigmoid(tf1.nn.xw_plus_b(inputs, weights, biases))

        carry = gate("carry", self._carry_bias)
        transform = 1 - carry if self._coupled else gate("transform", -self._carry_bias)
        return carry * inputs + transform * outputs


class CompiledWrapper(Wrapper):
    def __init__(self, cell: Cell, compile_stateful: bool = False) -> None:
        super().__init__(cell)
        self._compile_stateful = compile_stateful

    def __call__(self, inputs: Tensor, state: State, scope: Scope = None) -> Step:
        with tf1.xla.experimental.jit_scope(lambda node: self._compile_stateful or not private.is_stateful(node.op)):
            return self._cell(inputs, state, scope=scope)


class AttentionCellWrapper(PreLayerCell, ContribCell):
    """A cell that attends to its last `attn_length` outputs. Its state is (inner state, last reading, outputs)."""

    def __init__(
        self,
        cell: Cell,
        attn_length: int,
        attn_size: Optional[int] = None,
        attn_vec_size: Optional[int] = None,
        input_size: Optional[int] = None,
        state_is_tuple: bool = True,
        reuse: Reuse = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        private.assert_like_rnncell("cell", cell)
        if attn_length < 1:
            raise ValueError(f"attn_length must be positive, not {attn_length}")
        if tf1.nest.is_nested(cell.state_size) and not state_is_tuple:
            raise ValueError("the cell's state is a tuple, so pass state_is_tuple=True")
        self._cell, self._input_size, self._state_is_tuple = cell, input_size, state_is_tuple
        self._attn_length = attn_length
        self._attn_size = attn_size or cell.output_size
        self._attn_vec_size = attn_vec_size or self._attn_size
        self._part_sizes = (cell.state_size, self._attn_size, self._attn_size * attn_length)

    @property
    def state_size(self) -> Nested:
        return self._part_sizes if self._state_is_tuple else sum(self._part_sizes)

    @property
    def output_size(self) -> int:
        return self._attn_size

    def call(self, inputs: Tensor, state: State) -> Step:
        inner, reading, window = state if self._state_is_tuple else cut(state, self._part_sizes)
        window = tf1.reshape(window, [-1, self._attn_length, self._attn_size])
        output, inner = self._cell(_linear([inputs, reading], self._input_size or depth(inputs), True), inner)
        query = tf1.concat(tf1.nest.flatten(inner), axis=1) if self._state_is_tuple else inner
        with tf1.variable_scope("attention"):
            kernel = tf1.get_variable("attn_w", [1, 1, self._attn_size, self._attn_vec_size])
            direction = tf1.get_variable("attn_v", [self._attn_vec_size])
            memory = AdditiveMemory(window)
            reading = memory.read(query, memory.keys(kernel), direction)
        remembered = tf1.slice(window, [0, 1, 0], [-1, -1, -1])
        with tf1.variable_scope("attn_output_projection"):
            output = _linear([output, reading], self._attn_size, True)
        window = tf1.concat([remembered, tf1.expand_dims(output, 1)], axis=1)
        parts = (inner, reading, tf1.reshape(window, [-1, self._part_sizes[2]]))
        return output, parts if self._state_is_tuple else tf1.concat(parts, axis=1)
