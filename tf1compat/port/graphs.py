"""Questions about the ops of an old graph."""

from typing import Any, Callable, Dict, Iterable, List, Optional, Set

from tf1compat._tf import tf

VARIABLES = ("Variable", "VariableV2", "VarHandleOp")
#: Ops whose outputs come from outside the model, and so become arguments.
SOURCES = (
    *("Placeholder", "PlaceholderV2", "IteratorGetNext", "IteratorGetNextSync"),
    *(f"QueueDequeue{how}{version}" for how in ("", "Many", "UpTo") for version in ("", "V2")),
)
#: Ops whose (first) input passes through unchanged.
ALIASES = ("Identity", "RefIdentity", "Snapshot", "ReadVariableOp", "Switch", "RefSwitch", "Enter", "RefEnter")

_WRITERS = ("Assign", "Apply", "SparseApply", "ResourceApply", "ResourceSparseApply", "ResourceScatter", "CountUpTo")


def op_of(source: Any) -> Any:
    """The op behind a tensor, variable or IndexedSlices, or the op itself."""
    return source if isinstance(source, tf.Operation) else source.op


def writes(op: Any) -> bool:
    """Whether `op` changes a variable."""
    return op.type.startswith(_WRITERS) or (op.type.startswith("Scatter") and op.type != "ScatterNd")


def variable_behind(source: Any) -> Any:
    """The op of the variable that `source` is or reads, or None."""
    op = op_of(source)
    while op.type in ALIASES or writes(op):
        op = op.inputs[0].op
    return op if op.type in VARIABLES else None


def initial_value(variable: Any) -> Optional[Any]:
    """The tensor that a variable's op is initialized with."""
    assignments = list(filter(is_initializer, variable.outputs[0].consumers()))
    return assignments[0].inputs[1] if assignments else None


def upstream(roots: Iterable[Any], stop: Callable[[Any], bool] = lambda tensor: False) -> Set[Any]:
    """The ops that a session runs for `roots`, if it is given the sources and the tensors that `stop` accepts."""
    found, pending = set(), [op_of(it) for it in roots if not stop(it)]
    while pending:
        op = pending.pop()
        if op not in found:
            found.add(op)
            if op.type not in SOURCES:
                pending += [*(it.op for it in op.inputs if not stop(it)), *op.control_inputs]
    return found


def downstream(graph: Any, is_root: Callable[[Any], bool]) -> Set[Any]:
    """The ops that `is_root` accepts, and those that wait for one of them."""
    users: Dict[Any, List[Any]] = {}
    for op in graph.get_operations():
        for needed in (*(it.op for it in op.inputs), *op.control_inputs):
            users.setdefault(needed, []).append(op)
    found, pending = set(), list(filter(is_root, graph.get_operations()))
    while pending:
        op = pending.pop()
        if op not in found:
            found.add(op)
            pending += [it for it in users.get(op, ()) if it.type not in SOURCES]
    return found


def is_initializer(op: Any) -> bool:
    return writes(op) and op.name == f"{op.inputs[0].op.name}/Assign"


def is_optional(op: Any) -> bool:
    """A placeholder whose default can be written as an argument's default."""
    return op.type == "PlaceholderWithDefault" and op.inputs[0].op.type == "Const" and op.inputs[0].shape.rank == 0


def is_folded(tensor: Any, depth: int = 6) -> bool:
    """Whether `tensor` is a constant, or a little arithmetic on constants."""
    op = tensor.op
    if op.type not in (*ALIASES, "Cast", "Neg", "Add", "AddV2", "Sub", "Mul", "RealDiv") or depth == 0:
        return op.type == "Const"
    return all(is_folded(it, depth - 1) for it in (op.inputs[:1] if op.type in ALIASES else op.inputs))
