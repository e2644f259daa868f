"""The cells of 1.2 to 1.15: the earlier calls that they take, and their ops, on whose order their seeds depend."""

import contextlib
import weakref
from typing import Any

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.graph_state import is_building_loop
from tf1compat._tf.swapping import before_call, wraps_calls
from tf1compat._tf.v2.keras_ops import legacy_cells, wrapper_dropout
from tf1compat.aliases import Cell, Function, Nested, Step, TensorLike, Variable
from tf1compat.legacy.ambiguity import means_0x
from tf1compat.legacy.api.nn.dropout import keeping
from tf1compat.legacy.seeds.op_counts import counted_later, lose_count, unknown_op_count
from tf1compat.signatures import OldSignature

_first_scopes: "weakref.WeakKeyDictionary[Cell, str]" = weakref.WeakKeyDictionary()

for _cell in (legacy_cells.BasicRNNCell, legacy_cells.GRUCell, legacy_cells.BasicLSTMCell, legacy_cells.LSTMCell):
    wraps_calls(_cell.__init__)(OldSignature(ignored="input_size"))


@before_call(legacy_cells.LayerRNNCell.__call__)
def notice_second_scope(cell: Cell, *args: Any, **kwargs: Any) -> None:
    """Notice a cell that is used in two scopes, which gave it two sets of weights in 0.x and gives it one now."""
    scope = v1.get_variable_scope().name
    if _first_scopes.setdefault(cell, scope) != scope:
        means_0x("an RNN cell that is used in two scopes has the same weights in both")


unknown_op_count(legacy_cells.RNNCell.__init__, before=changes.CELLS_ARE_LAYERS, cause="RNN cells")


@wraps_calls(legacy_cells.LayerRNNCell.__call__, before=changes.CELLS_BUILD_FIRST)
def call_gru_cell(original: Function, cell: Cell, *args: Any, **kwargs: Any) -> Step:
    """Seed a GRUCell's candidate weights as if they were made after the ops of its gates, as they were."""
    if not isinstance(cell, legacy_cells.GRUCell) or cell.built:
        return original(cell, *args, **kwargs)
    # From the concat to the product with the reset gate. In a loop, the gates' kernel and bias each took an Enter.
    gate_ops = 11 if is_building_loop(v1.get_default_graph()) else 9

    def create(make_variable: Function, **options: Any) -> Variable:
        is_candidate = "candidate" in options["name"].split("/")[-2:]
        with counted_later(-gate_ops if is_candidate else 0):
            return make_variable(**options)

    with v1.variable_creator_scope(create):
        return original(cell, *args, **kwargs)


@wraps_calls(legacy_cells.LSTMCell.build, before=changes.CELLS_BUILD_FIRST)
def build_lstm_cell(original: Function, cell: Cell, *args: Any) -> None:
    """Mark the count of ops as lost for peepholes or a projection, whose weights were made during the first step."""
    original(cell, *args)
    if len(cell.weights) > 2:
        lose_count("LSTMCell with peepholes or a projection")


@wraps_calls(wrapper_dropout, before=changes.DROPOUT_RATE)
def drop_by_keep_prob(
    original: Function, wrapper: Cell, values: Nested, salt: str, noise: Nested, keep_prob: TensorLike, *args: Any
) -> Nested:
    """Have DropoutWrapper use a tensor `keep_prob` as it is, where tf-keras turns it into a rate."""
    with keeping(keep_prob) if tf.is_tensor(keep_prob) else contextlib.nullcontext():
        return original(wrapper, values, salt, noise, keep_prob, *args)
