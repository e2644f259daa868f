"""The slots of optimizers and moving averages, in a variable scope that reuses variables."""

from typing import Any

from tf1compat._tf import behaviour, v1
from tf1compat._tf.internals import slot_creator
from tf1compat.aliases import Function, Variable
from tf1compat.patching import patch
from tf1compat.signatures import wrapped


def _despite_reuse(original: Function, *args: Any, **kwargs: Any) -> Variable:
    scope = v1.get_variable_scope()
    if scope.reuse is True and behaviour.building_tf1_graph():
        scope._reuse = v1.AUTO_REUSE  # The caller has opened this scope for the one slot.
    return original(*args, **kwargs)


patch(
    slot_creator,
    "_create_slot_var",
    wrapped(slot_creator._create_slot_var, _despite_reuse),
    when="TF1 code makes a new slot in a scope that reuses variables, which is an error otherwise",
    why="0.x made slots whatever the scope said, so its programs leave reuse_variables() on and then call minimize.",
)
