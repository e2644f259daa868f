"""Finding which variable an op touches, and reading and setting variables. A variable is given as its op.

Only the ops that a graph already has are used: a new op would move the seeds of later random ops, and the graph may be
finalized.
"""

from typing import Container, Dict, Iterable, List, Optional, Tuple

import numpy as np

from tf1compat.aliases import Operation, Session, Tensor, TensorOrOp
from tf1compat.errors import UnsupportedError
from tf1compat.session import op_types
from tf1compat.session.arguments import fetched_array
from tf1compat.session.walks import op_of, serial


def is_reference(tensor: Tensor) -> bool:
    """Return whether a tensor is a reference or a resource handle, to a variable, a queue or any other object."""
    return tensor.dtype != tensor.dtype.base_dtype or tensor.dtype.name == "resource"


def variable_behind(element: TensorOrOp) -> Optional[Operation]:
    """Return the variable that a tensor or op is, refers to, reads or writes, or else None."""
    op = op_of(element)
    while op.type in op_types.ALIASES or op.type in op_types.WRITES or _passes_reference_on(op):
        op = op.inputs[0].op
    return op if op.type in op_types.VARIABLES else None


def initializer_of(variable: Operation) -> Optional[Operation]:
    """Return the assignment that the variable was created with."""
    return next(iter(_users(variable, op_types.ASSIGNMENTS)), None)


def is_initializer(op: Operation) -> bool:
    """Return whether the op is the assignment that a variable was created with."""
    if op.type not in op_types.ASSIGNMENTS:
        return False
    variable = op.inputs[0].op
    return op.name.startswith(variable.name + "/") and op is initializer_of(variable)


def value_of(variable: Operation) -> Optional[Tensor]:
    """Return a tensor that has the variable's value and can be fetched without any other effect."""
    if variable.type != "VarHandleOp":
        return variable.outputs[0]
    readers = _users(variable, ["ReadVariableOp"])
    return next((op.outputs[0] for op in readers if not op.control_inputs and op.graph.is_fetchable(op)), None)


def read_variables(session: Session, variables: Iterable[Operation]) -> Dict[str, np.ndarray]:
    """Return the values of those variables that are initialized, by name."""
    tensors = {variable.name: value_of(variable) for variable in variables}
    for name, tensor in tensors.items():
        if tensor is None:
            raise UnsupportedError(f"the graph has no op that only reads the variable {name}")
    return _read_initialized(session, tensors)


def can_load(variable: Operation) -> bool:
    assign = initializer_of(variable)
    return assign is not None and variable.graph.is_feedable(assign.inputs[1])


def load_variables(session: Session, values: Dict[Operation, np.ndarray]) -> None:
    """Set the variables by feeding their initializers. Each must pass `can_load`."""
    waiting: List[Tuple[Operation, np.ndarray]] = [(initializer_of(op), value) for op, value in values.items()]
    while waiting:
        # Variables that share an initial value need a run each.
        batch = {assign.inputs[1].name: (assign, value) for assign, value in waiting}
        assigns = [assign for assign, _ in batch.values()]
        # A variable may take over the fed buffer, and then write to it.
        session.run(assigns, {name: value.copy() for name, (_, value) in batch.items()})
        waiting = [(assign, value) for assign, value in waiting if assign not in assigns]


def _read_initialized(session: Session, tensors: Dict[str, Tensor]) -> Dict[str, np.ndarray]:
    try:
        values = session.run(tensors) if tensors else {}
    except Exception as error:
        if type(error).__name__ not in ("FailedPreconditionError", "NotFoundError"):
            raise
        if len(tensors) == 1:
            return {}
        items = list(tensors.items())
        return {**_read_initialized(session, dict(items[::2])), **_read_initialized(session, dict(items[1::2]))}
    return {name: fetched_array(value) for name, value in values.items()}


def _passes_reference_on(op: Operation) -> bool:
    return bool(len(op.inputs) and op.outputs) and is_reference(op.inputs[0]) and is_reference(op.outputs[0])


def _users(variable: Operation, types: Container[str]) -> List[Operation]:
    """Return the ops of these types whose first input is the variable, oldest first."""
    users = (op for op in variable.outputs[0].consumers() if op.type in types and op.inputs[0].op is variable)
    return sorted(users, key=serial)
