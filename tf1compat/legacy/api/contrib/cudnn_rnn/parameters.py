"""The one flat variable of a cuDNN layer, and the weights of ordinary cells that its checkpoints hold besides."""

from typing import Any, Dict, List, NamedTuple, Sequence

from tf1compat._tf.contrib import SaveableObject, SaveSpec
from tf1compat.aliases import Tensor, Variable
from tf1compat.legacy.namespace import tf1


class Direction(NamedTuple):
    """The weights of one direction of one layer, in cuDNN's order. Each stacks its gates along the first axis."""

    from_input: Tensor
    from_state: Tensor
    input_bias: Tensor
    state_bias: Tensor


class Layout(NamedTuple):
    """cuDNN keeps the matrices of all layers and directions first, and then all their biases."""

    gates: int
    units: int
    #: The width of the input of each direction of each layer.
    input_sizes: Sequence[int]

    def matrix_shapes(self) -> List[tuple]:
        return [
            (self.units, size) for width in self.input_sizes for size in (width, self.units) for _ in range(self.gates)
        ]

    def bias_shapes(self) -> List[list]:
        return [[self.units]] * len(self.matrix_shapes())

    def unpacked(self, flat: Tensor) -> List[Direction]:
        rows, count = self.gates * self.units, len(self.input_sizes)
        widths = [size for width in self.input_sizes for size in (width, self.units)]
        parts = tf1.split(flat, [rows * width for width in widths] + [rows] * 2 * count)
        matrices, biases = [tf1.reshape(part, [rows, width]) for part, width in zip(parts, widths)], parts[2 * count :]
        return list(map(Direction, matrices[::2], matrices[1::2], biases[::2], biases[1::2]))

    def packed(self, directions: Sequence[Direction]) -> Tensor:
        parts = [part for half in (slice(2), slice(2, 4)) for direction in directions for part in direction[half]]
        return tf1.concat([tf1.reshape(part, [-1]) for part in parts], axis=0)


def _swap_forget_and_new(gates: Tensor) -> Tensor:
    write, second, third, read = tf1.split(gates, 4)
    return tf1.concat([write, third, second, read], axis=0)


def _as_lstm_cell(weights: Direction) -> Dict[str, Tensor]:
    kernel = tf1.transpose(_swap_forget_and_new(tf1.concat(list(weights[:2]), axis=1)))
    return {"kernel": kernel, "bias": _swap_forget_and_new(weights.input_bias + weights.state_bias)}


def _from_lstm_cell(cell: Dict[str, Tensor], width: int) -> Direction:
    matrices, bias = _swap_forget_and_new(tf1.transpose(cell["kernel"])), _swap_forget_and_new(cell["bias"]) / 2
    return Direction(matrices[:, :width], matrices[:, width:], bias, bias)


def _as_gru_cell(weights: Direction) -> Dict[str, Tensor]:
    edge = 2 * int(weights.from_state.shape[1])
    return {
        "gates/kernel": tf1.transpose(tf1.concat(list(weights[:2]), axis=1)[:edge]),
        "gates/bias": (weights.input_bias + weights.state_bias)[:edge],
        "candidate/input_projection/kernel": tf1.transpose(weights.from_input[edge:]),
        "candidate/input_projection/bias": weights.input_bias[edge:],
        "candidate/hidden_projection/kernel": tf1.transpose(weights.from_state[edge:]),
        "candidate/hidden_projection/bias": weights.state_bias[edge:],
    }


def _from_gru_cell(cell: Dict[str, Tensor], width: int) -> Direction:
    gates, scopes = tf1.transpose(cell["gates/kernel"]), ("candidate/input_projection", "candidate/hidden_projection")
    parts = zip((gates[:, :width], gates[:, width:]), scopes)
    matrices = [tf1.concat([part, tf1.transpose(cell[f"{scope}/kernel"])], axis=0) for part, scope in parts]
    return Direction(
        *matrices, *(tf1.concat([cell["gates/bias"] / 2, cell[f"{scope}/bias"]], axis=0) for scope in scopes)
    )


def _as_plain_cell(weights: Direction) -> Dict[str, Tensor]:
    kernel = tf1.transpose(tf1.concat(list(weights[:2]), axis=1))
    return {"kernel": kernel, "bias": weights.input_bias + weights.state_bias}


def _from_plain_cell(cell: Dict[str, Tensor], width: int) -> Direction:
    matrices = tf1.transpose(cell["kernel"])
    return Direction(matrices[:, :width], matrices[:, width:], cell["bias"] / 2, cell["bias"] / 2)


#: By the number of gates: the scope of the cell, and the conversions to and from its weights.
_CELLS = {
    1: ("basic_rnn_cell", _as_plain_cell, _from_plain_cell),
    3: ("cudnn_compatible_gru_cell", _as_gru_cell, _from_gru_cell),
    4: ("cudnn_compatible_lstm_cell", _as_lstm_cell, _from_lstm_cell),
}


class CellWeights(SaveableObject):
    """Saves the flat variable as the weights of cells, and restores it from them."""

    def __init__(self, kernel: Variable, layout: Layout, scope: str, is_bidirectional: bool) -> None:
        self._kernel, self._layout = kernel, layout
        cell, as_cell, self._from_cell = _CELLS[layout.gates]
        cells = list(map(as_cell, layout.unpacked(kernel)))
        self._names = list(cells[0])
        specs: list = []
        for index, weights in enumerate(cells):
            both = f"stack_bidirectional_rnn/cell_{index // 2}/bidirectional_rnn/{('fw', 'bw')[index % 2]}"
            place = both if is_bidirectional else f"rnn/multi_rnn_cell/cell_{index}"
            specs += (SaveSpec(value, "", f"{scope}/{place}/{cell}/{name}") for name, value in weights.items())
        super().__init__(kernel, specs, f"{kernel.op.name}_saveable")

    def restore(self, restored_tensors: Sequence[Tensor], restored_shapes: Any) -> Tensor:
        layout, tensors = self._layout, iter(restored_tensors)
        cells = [dict(zip(self._names, tensors)) for _ in layout.input_sizes]
        directions = [self._from_cell(cell, width) for cell, width in zip(cells, layout.input_sizes)]
        return tf1.assign(self._kernel, layout.packed(directions))
