"""Reading a session's variables with the ops that its graph already has."""

from typing import Any, Dict, Iterable

import numpy as np

from tf1compat._tf import tf
from tf1compat.errors import UnsupportedError


def read_variables(session: Any, variables: Iterable[Any]) -> Dict[str, np.ndarray]:
    """The values of those variables, given as ops, that are initialized."""
    return _read(session, {op.name: _value_of(op) for op in variables})


def _value_of(variable: Any) -> Any:
    (output,) = variable.outputs
    if output.dtype != tf.resource:
        return output
    for user in output.consumers():
        if user.type == "ReadVariableOp" and not user.control_inputs and user.graph.is_fetchable(user):
            return user.outputs[0]
    raise UnsupportedError(f"the graph has no op that only reads the variable {variable.name}")


def _read(session: Any, tensors: Dict[str, Any]) -> Dict[str, np.ndarray]:
    try:
        values = session.run(tensors) if tensors else {}
    except (tf.errors.FailedPreconditionError, tf.errors.NotFoundError):
        if len(tensors) == 1:
            return {}
        items = list(tensors.items())
        return {**_read(session, dict(items[::2])), **_read(session, dict(items[1::2]))}
    return {name: own_array(value) for name, value in values.items()}


def own_array(value: Any) -> np.ndarray:
    """A copy of what a session returned. It gives a scalar string as bytes, which NumPy would cut at a final NUL."""
    return np.array(value, object if isinstance(value, bytes) else None)
