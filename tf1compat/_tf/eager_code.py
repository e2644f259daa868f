"""Running TF2 code from a process in any state, and finding the variables that it uses."""

import contextlib
import sys
from typing import Dict, Iterator, List

from tf1compat import patching
from tf1compat._tf import IS_TF1, behaviour
from tf1compat._tf.private import require
from tf1compat._tf.tapes import BaseResourceVariable
from tf1compat.aliases import Variable

_Assigned = require("Finding a port's variables", ".ops.resource_variable_ops:_UnreadVariable")


@contextlib.contextmanager
def tf2_eager() -> Iterator[None]:
    """Execute eagerly with TF2 behaviour until the block ends: the reverse of `behaviour.tf1_graph`."""
    with contextlib.ExitStack() as stack:
        if behaviour.is_tf1() and not IS_TF1:
            stack.enter_context(behaviour.switched(to_tf1=False))
        stack.enter_context(behaviour.eager_mode())
        # `tf.init_scope`, in which Keras and tf.function make variables, would otherwise lead to a graph.
        switches = behaviour.eager_context().context_switches
        switches.push(False, behaviour.eager_mode, None)
        stack.callback(switches.pop)
        yield


@contextlib.contextmanager
def keras_classes_kept() -> Iterator[None]:
    """Restore the bases of Keras 2's classes when the block ends.

    Making a layer in a graph gives its class a TF1 base, which breaks every eager instance.
    """
    roots = [
        getattr(sys.modules.get(f"{package}.engine.{module}"), name, None)
        for package in ("tf_keras.src", "keras.src")
        for module, name in (("base_layer", "Layer"), ("training", "Model"))
    ]
    bases = {child: child.__bases__ for root in roots if root is not None for child in root.__subclasses__()}
    try:
        yield
    finally:
        for child, original in bases.items():
            if child.__bases__ != original:
                child.__bases__ = original


@contextlib.contextmanager
def variables_used() -> Iterator[List[Variable]]:
    """Yield a list that, after the block, holds the eager variables used under a tape in it, oldest first.

    A tape knows only the trainable ones. But to find those, TensorFlow looks at `_trainable` of every
    variable that is read: in Python, in its C fast path, and on calling a traced function.
    """
    seen: Dict[int, Variable] = {}

    def look(variable: Variable) -> bool:
        seen[id(variable)] = variable
        return vars(variable)["_trainable"]

    trainable = property(look, lambda variable, value: vars(variable).update(_trainable=value))
    when, why = "`tf1compat.testing` runs a TF2 function", "It notes the variables that the function reads."
    used: List[Variable] = []
    with patching.patched(BaseResourceVariable, "_trainable", trainable, when=when, why=why):
        yield used
    eager = (found for found in seen.values() if not found._in_graph_mode and not isinstance(found, _Assigned))
    used.extend(sorted(eager, key=_serial_number))


def _serial_number(variable: Variable) -> int:
    number = str(variable._unique_id).rpartition("_")[2]
    return int(number) if number.isdigit() else 0
