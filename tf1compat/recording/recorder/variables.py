"""Describing, reading and setting the variables of a step, each given as its op."""

from typing import Dict, Iterable, List, Tuple

import numpy as np

from tf1compat.aliases import Operation, Session
from tf1compat.recording.recorder.archive import storable
from tf1compat.session.arguments import has_values
from tf1compat.session.seeds import is_random
from tf1compat.session.variables import initializer_of, read_variables, value_of
from tf1compat.session.walks import ancestors

#: The name, dtype and shape of a variable.
Description = Tuple[str, str, List[int]]


def describe(variable: Operation) -> Description:
    dtype = variable.get_attr("dtype") if variable.type == "VarHandleOp" else variable.outputs[0].dtype.base_dtype
    return variable.name, dtype.name, [dimension.size for dimension in variable.get_attr("shape").dim]


def starts_at_random(variable: Operation) -> bool:
    return any(map(is_random, ancestors([initializer_of(variable)])))


def read(session: Session, variables: Iterable[Operation]) -> Dict[Operation, np.ndarray]:
    """Return the values of those variables that have one which a recording can hold."""
    tensors = ((variable, value_of(variable)) for variable in variables)
    readable = [variable for variable, tensor in tensors if tensor is not None and has_values(tensor)]
    values = read_variables(session, readable)
    return {variable: storable(values[variable.name]) for variable in readable if variable.name in values}


def can_load(variable: Operation) -> bool:
    assign = initializer_of(variable)
    return assign is not None and variable.graph.is_feedable(assign.inputs[1])


def load(session: Session, values: Dict[Operation, np.ndarray]) -> None:
    """Set the variables by feeding their initializers. Each must pass `can_load`."""
    waiting: List[Tuple[Operation, np.ndarray]] = [(initializer_of(op), value) for op, value in values.items()]
    while waiting:
        # Variables that share an initial value need a run each.
        batch = {assign.inputs[1].name: (assign, value) for assign, value in waiting}
        assigns = [assign for assign, _ in batch.values()]
        # A variable may take over the fed buffer, and then write to it.
        session.run(assigns, {name: value.copy() for name, (_, value) in batch.items()})
        waiting = [(assign, value) for assign, value in waiting if assign not in assigns]
