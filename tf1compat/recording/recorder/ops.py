"""The questions about ops and variables that only a recording asks: what it can store, feed, repeat or predict."""

import re
from typing import Dict, Iterable, List, Optional, Set, Tuple

import numpy as np

from tf1compat import locations
from tf1compat.aliases import Graph, Operation, Session, Tensor
from tf1compat.recording.recorder.archive import storable
from tf1compat.session import op_types
from tf1compat.session.arguments import has_values
from tf1compat.session.seeds import is_random
from tf1compat.session.variables import is_reference, read_variables, value_of, variable_behind
from tf1compat.session.walks import ancestors

# These go by words in the type, since they also apply to the ops of functions and datasets, which are only NodeDefs.
_RANDOM = re.compile(r"Random|Shuffle|Multinomial|TruncatedNormal|Sampl")
_UNPREDICTABLE = re.compile(_RANDOM.pattern + r"|Placeholder|PyFunc|Var(iable|Handle)|Interleave|MatchingFiles")
# These have state, but none that outlasts a run, apart from variables.
_HARMLESS = re.compile(
    r"Var|Resource|TensorArray|Stack|Assert|CheckNumerics|Print|^HashTable|LookupTable(Find|Size)|^Iterator"
)

#: The name, dtype and shape of a variable.
VariableDescription = Tuple[str, str, List[int]]


def is_call(op: Operation) -> bool:
    return op.type in op.graph._functions or op.type in op_types.CALLS or op.type == "For"


def has_side_effects(op: Operation) -> bool:
    """Return whether running `op` twice would change more than variables."""
    is_stateful = op.op_def is not None and op.op_def.is_stateful
    return op.type in op_types.PY_FUNCS or (is_stateful and not (is_random(op) or _HARMLESS.search(op.type)))


def variables_written(op: Operation) -> List[Operation]:
    """Return the variables that `op` may change. A function may change any that it is given."""
    if not (op.type in op_types.WRITES or is_call(op)):
        return []
    behind = (variable_behind(tensor) for tensor in op.inputs if is_reference(tensor))
    return [variable for variable in behind if variable is not None]


def describe(variable: Operation) -> VariableDescription:
    dtype = variable.get_attr("dtype") if variable.type == "VarHandleOp" else variable.outputs[0].dtype.base_dtype
    return variable.name, dtype.name, [dimension.size for dimension in variable.get_attr("shape").dim]


def storable_values(session: Session, variables: Iterable[Operation]) -> Dict[Operation, np.ndarray]:
    """Return the values of those variables that have one which a recording can hold."""
    tensors = ((variable, value_of(variable)) for variable in variables)
    readable = [variable for variable, tensor in tensors if tensor is not None and has_values(tensor)]
    values = read_variables(session, readable)
    return {variable: storable(values[variable.name]) for variable in readable if variable.name in values}


def variable_read(tensor: Tensor) -> Optional[Operation]:
    """Return the variable of which `tensor` is just the value, read at no particular moment, or else None."""
    op = tensor.op
    while op.type in ("Identity", "ReadVariableOp") and not op.control_inputs:
        op = op.inputs[0].op
    return op if op.type in op_types.VARIABLES else None


def gradient_applied(op: Operation) -> Optional[Tensor]:
    """Return the gradient that `op` applies, if it is a dense optimizer step and the gradient can be fetched."""
    if op.type in op_types.DENSE_OPTIMIZER_STEPS and op.graph.is_fetchable(op):
        for argument, tensor in zip(op.op_def.input_arg, op.inputs):
            if argument.name in ("grad", "delta") and op.graph.is_fetchable(tensor.op):
                return tensor
    return None


def is_shuffled(graph: Graph) -> bool:
    """Return whether a dataset of the graph shuffles."""
    types = {op.type for op in graph.get_operations()} | _types_in_functions(graph)
    return any(op_type.startswith("Shuffle") for op_type in types)


def has_random_function(graph: Graph) -> bool:
    return any(map(_RANDOM.search, _types_in_functions(graph)))


def is_predictable(pipeline: Operation) -> bool:
    """Return whether a pipeline gives the same elements on every run, so that they can be checked, not injected."""
    graph = pipeline.graph
    if graph.get_collection("queue_runners") or not len(pipeline.inputs):
        return False
    fillers = [op for op in pipeline.inputs[0].consumers() if op.type.startswith(("MakeIterator", "QueueEnqueue"))]
    types = {op.type for op in ancestors([pipeline, *fillers])} | _types_in_functions(graph)
    return not any(map(_UNPREDICTABLE.search, types))


def _types_in_functions(graph: Graph) -> Set[str]:
    functions = graph.as_graph_def().library.function if graph._functions else []
    return {node.op for function in functions for node in function.node_def}


def place_of(op: Operation) -> Optional[str]:
    """Return the user's file and line that made `op`."""
    location = locations.innermost(op.traceback or ())
    return None if location is None else str(location)
