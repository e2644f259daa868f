"""Optimizers and moving averages in a scope that reuses variables."""

import functools
from typing import Any

from tf1compat._tf import behaviour, v1
from tf1compat._tf.private import require

_slot_creator = require("Slots under reuse", "tensorflow.python.training.slot_creator")
_create = require("Slots under reuse", "tensorflow.python.training.slot_creator:_create_slot_var")


def create_despite_reuse() -> None:
    """0.x made slots whatever the scope said, so its programs leave `reuse_variables()` on and then call `minimize`.

    1.x refuses to make a slot there, and takes one that exists. This only replaces the refusal.
    """

    @functools.wraps(_create)
    def create(*args: Any, **kwargs: Any) -> Any:
        scope = v1.get_variable_scope()
        if scope.reuse is True and behaviour.building_tf1_graph():
            scope._reuse = v1.AUTO_REUSE  # The caller has opened this scope for the one slot.
        return _create(*args, **kwargs)

    _slot_creator._create_slot_var = create
