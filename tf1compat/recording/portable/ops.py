"""What ops do, as far as a recording cares, on every version of TensorFlow."""

import re
from typing import Any, Callable, Iterable, List, Optional, Set

import numpy as np

VARIABLES = ("Variable", "VariableV2", "VarHandleOp")

_WRITER = re.compile(r"Assign|Apply|Scatter|CountUpTo")
_PIPELINE = re.compile(r"QueueDequeue|IteratorGetNext(Sync)?$|ReaderRead|Unstage")
_CALL = re.compile(r"(Stateless|Stateful)?(PartitionedCall|If|While|Case|For)$|SymbolicGradient$")
_RANDOM = re.compile(r"Random|Shuffle|Multinomial|TruncatedNormal|Sampl")
_UNFORESEEABLE = re.compile(_RANDOM.pattern + r"|Placeholder|PyFunc|Var(iable|Handle)|Interleave|MatchingFiles")
# These have state, but none that outlasts a run, apart from variables.
_HARMLESS = re.compile(r"Var|Resource|TensorArray|Stack|Assert|Print|^HashTable|LookupTable(Find|Size)|^Iterator")


def ancestors(roots: Iterable[Any], follows: Callable[[Any], bool] = lambda tensor: True) -> List[Any]:
    """`roots` and the ops that they need through inputs that `follows` accepts, oldest first."""
    found: Set[Any] = set()
    waiting = list(roots)
    while waiting:
        op = waiting.pop()
        if op not in found:
            found.add(op)
            waiting.extend(tensor.op for tensor in op.inputs if follows(tensor))
            waiting.extend(op.control_inputs)
    return sorted(found, key=age)


def age(op: Any) -> int:
    return op._id


def has_values(tensor: Any) -> bool:
    """Whether a tensor holds numbers, truth values or text, rather than a handle."""
    return re.fullmatch(r"(b?float|u?int|complex)\d+|bool|string", tensor.dtype.base_dtype.name) is not None


def plain(value: Any) -> np.ndarray:
    """A copy of a fed or fetched value, in a dtype that a recording can hold."""
    array = np.array(value, object if isinstance(value, (bytes, str)) else None)
    if array.dtype.kind in "OSU":
        items = [item.encode() if isinstance(item, str) else bytes(item) for item in array.flat]
        return np.array(items, object).reshape(array.shape)
    return array.astype(np.float32) if array.dtype.name == "bfloat16" else array


def is_random(op: Any) -> bool:
    return "Queue" not in op.type and op.op_def is not None and any(it.name == "seed2" for it in op.op_def.attr)


def is_pipeline(op: Any) -> bool:
    """Whether `op` takes the next element out of an input pipeline."""
    return _PIPELINE.match(op.type) is not None


def is_nested(op: Any) -> bool:
    """Whether `op` lies in a `cond` or `while_loop`, where it can be neither fetched nor fed."""
    if not op.graph.is_fetchable(op):
        return True
    # An imported graph does not know that, but shows it.
    above = ancestors([op], lambda tensor: not tensor.op.type.endswith(("Merge", "Exit")))
    return any(it.type.endswith(("Switch", "Enter")) for it in above)


def is_call(op: Any) -> bool:
    return op.type in op.graph._functions or _CALL.match(op.type) is not None


def has_side_effects(op: Any) -> bool:
    """Whether running `op` twice would change more than variables."""
    stateful = op.op_def is not None and op.op_def.is_stateful
    return "PyFunc" in op.type or (stateful and not (is_random(op) or _HARMLESS.search(op.type)))


def variable_behind(tensor: Any) -> Optional[Any]:
    """The variable op that a reference or handle stands for."""
    while tensor.dtype != tensor.dtype.base_dtype or tensor.dtype.name == "resource":
        if tensor.op.type in VARIABLES:
            return tensor.op
        if not len(tensor.op.inputs):
            break
        tensor = tensor.op.inputs[0]
    return None


def variables_written(op: Any) -> List[Any]:
    if not (_WRITER.search(op.type) or is_call(op)):
        return []
    return [variable for variable in map(variable_behind, op.inputs) if variable is not None]


def variable_read(tensor: Any) -> Optional[Any]:
    """The variable op, if `tensor` is just its value, read at no particular moment."""
    op = tensor.op
    while op.type in ("Identity", "ReadVariableOp") and not op.control_inputs:
        op = op.inputs[0].op
    return op if op.type in VARIABLES else None


def gradient_applied(op: Any) -> Optional[Any]:
    """The gradient that `op` applies, if it is a dense optimizer step."""
    if op.type.startswith(("Apply", "ResourceApply")) and op.graph.is_fetchable(op):
        for argument, tensor in zip(op.op_def.input_arg, op.inputs):
            if argument.name in ("grad", "delta") and op.graph.is_fetchable(tensor.op):
                return tensor
    return None


def functions_draw(graph: Any) -> bool:
    return any(map(_RANDOM.search, _types_in_functions(graph)))


def is_foreseeable(pipeline: Any) -> bool:
    """Whether a pipeline op gives the same elements on every run, so that they can be checked, not injected."""
    graph = pipeline.graph
    if graph.get_collection("queue_runners") or not len(pipeline.inputs):
        return False
    fillers = [op for op in pipeline.inputs[0].consumers() if op.type.startswith(("MakeIterator", "QueueEnqueue"))]
    types = {op.type for op in ancestors([pipeline, *fillers])} | _types_in_functions(graph)
    return not any(map(_UNFORESEEABLE.search, types))


def _types_in_functions(graph: Any) -> Set[str]:
    functions = graph.as_graph_def().library.function if graph._functions else []
    return {node.op for function in functions for node in function.node_def}
