"""What the cells of 1.15 do with the calls of earlier programs."""

import weakref
from typing import Any

from tf1compat._tf import v1
from tf1compat._tf.swapping import wraps_calls
from tf1compat._tf.v2.keras_ops import legacy_cells
from tf1compat.aliases import Cell, Function, Step
from tf1compat.legacy.ambiguity import means_0x
from tf1compat.signatures import OldSignature

_first_scopes: "weakref.WeakKeyDictionary[Cell, str]" = weakref.WeakKeyDictionary()

for _cell in (legacy_cells.BasicRNNCell, legacy_cells.GRUCell, legacy_cells.BasicLSTMCell, legacy_cells.LSTMCell):
    wraps_calls(_cell.__init__)(OldSignature(ignored="input_size"))


@wraps_calls(legacy_cells.LayerRNNCell.__call__)
def notice_second_scope(original: Function, cell: Cell, *args: Any, **kwargs: Any) -> Step:
    """Notice a cell that is used in two scopes, which gave it two sets of weights in 0.x and gives it one now."""
    scope = v1.get_variable_scope().name
    if _first_scopes.setdefault(cell, scope) != scope:
        means_0x("an RNN cell that is used in two scopes has the same weights in both")
    return original(cell, *args, **kwargs)
