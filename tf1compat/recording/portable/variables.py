"""Reading and setting variables through the ops that they came with.

Adding ops would move the seeds of later random ops, and a graph may be finalized.
"""

from typing import Any, Dict, Iterable, List, Optional

import numpy as np

from tf1compat.recording.portable import ops


def describe(variable: Any) -> List[Any]:
    """Its name, dtype and shape."""
    dtype = variable.get_attr("dtype") if variable.type == "VarHandleOp" else variable.outputs[0].dtype.base_dtype
    return [variable.name, dtype.name, [dimension.size for dimension in variable.get_attr("shape").dim]]


def is_initializer(op: Any) -> bool:
    variable = ops.variables_written(op)[0]
    return op.name.startswith(variable.name + "/") and op is _initializer(variable)


def starts_at_random(variable: Any) -> bool:
    return any(map(ops.is_random, ops.ancestors([_initializer(variable)])))


def read(session: Any, variables: Iterable[Any]) -> Dict[Any, np.ndarray]:
    """The values of those that have one."""
    tensors = {variable: _value(variable) for variable in variables}
    readable = [variable for variable, tensor in tensors.items() if tensor is not None and ops.has_values(tensor)]
    try:
        values = session.run([tensors[variable] for variable in readable]) if readable else []
    except Exception as error:
        if type(error).__name__ not in ("FailedPreconditionError", "NotFoundError"):
            raise
        if len(readable) == 1:
            return {}
        return {variable: value for it in readable for variable, value in read(session, [it]).items()}
    return {variable: ops.plain(value) for variable, value in zip(readable, values)}


def can_load(variable: Any) -> bool:
    assign = _initializer(variable)
    return assign is not None and variable.graph.is_feedable(assign.inputs[1])


def load(session: Any, values: Dict[Any, np.ndarray]) -> None:
    waiting: List[Any] = [(_initializer(variable), value) for variable, value in values.items()]
    while waiting:
        # Variables that share an initial value need a run each.
        batch = {assign.inputs[1].name: (assign, value) for assign, value in waiting}
        assigns = [assign for assign, _ in batch.values()]
        # A variable may take over the fed buffer, and then write to it.
        session.run(assigns, {name: value.copy() for name, (_, value) in batch.items()})
        waiting = [it for it in waiting if it[0] not in assigns]


def _initializer(variable: Any) -> Optional[Any]:
    return _oldest_consumer(variable, ("Assign", "AssignVariableOp"))


def _value(variable: Any) -> Optional[Any]:
    if variable.type != "VarHandleOp":
        return variable.outputs[0]
    reader = _oldest_consumer(variable, ("ReadVariableOp",))
    return None if reader is None else reader.outputs[0]


def _oldest_consumer(variable: Any, types: Iterable[str]) -> Optional[Any]:
    consumers = [op for op in variable.outputs[0].consumers() if op.type in types and op.inputs[0].op is variable]
    return min(consumers, key=ops.age, default=None)
