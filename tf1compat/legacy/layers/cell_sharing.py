"""Noticing a cell that is used in two scopes, which gave it two sets of weights in 0.x and gives it one now."""

import weakref
from typing import Any, Callable

from tf1compat._tf import v1
from tf1compat._tf.swapping import wraps_calls
from tf1compat._tf.v2 import keras
from tf1compat.legacy.ambiguity import means_0x
from tf1compat.legacy.namespace import tf1

_first_scopes: "weakref.WeakKeyDictionary[Any, str]" = weakref.WeakKeyDictionary()


def prepare() -> None:
    keras.repair()
    wraps_calls(tf1.python.ops.rnn_cell_impl.LayerRNNCell.__call__)(_watch)


def _watch(original: Callable, cell: Any, *args: Any, **kwargs: Any) -> Any:
    scope = v1.get_variable_scope().name
    if _first_scopes.setdefault(cell, scope) != scope:
        means_0x("an RNN cell that is used in two scopes has the same weights in both")
    return original(cell, *args, **kwargs)
