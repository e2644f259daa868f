"""The table of what ops do, by their type, in every release of TensorFlow. Ask with `op.type in op_types.WRITES`."""

import re


class Family:
    """The op types that match one of some regular expressions in full."""

    def __init__(self, *patterns: str) -> None:
        self.pattern = "|".join(patterns)
        self._match = re.compile(f"(?:{self.pattern})$").match

    def __contains__(self, op_type: object) -> bool:
        return self._match(str(op_type)) is not None


# Variables

VARIABLES = frozenset({"Variable", "VariableV2", "VarHandleOp"})
RESOURCE_READS = frozenset({"ReadVariableOp", "ResourceGather", "ResourceGatherNd", "VariableShape"})
INITIALIZED_TESTS = frozenset({"IsVariableInitialized", "VarIsInitializedOp"})
#: The writes that replace a variable's whole value.
ASSIGNMENTS = frozenset({"Assign", "AssignVariableOp"})
DENSE_OPTIMIZER_STEPS = Family(r"(Resource)?Apply[A-Z]\w+")
#: Every op that changes a variable.
WRITES = Family(
    r"Assign(Add|Sub)?(VariableOp)?",
    r"(Resource)?(Sparse)?Apply[A-Z]\w+",
    r"(Resource)?Scatter(Nd)?(Update|Add|Sub|Mul|Div|Min|Max)",
    r"(Resource)?(StridedSliceAssign|CountUpTo)",
)

# Inputs

PLACEHOLDERS = frozenset({"Placeholder", "PlaceholderV2"})
#: The ops that take the next element out of an input pipeline.
PIPELINE_READS = Family(r"QueueDequeue\w*", r"IteratorGetNext(Sync)?", r"ReaderRead\w*", "Unstage")
#: The ops whose outputs come from outside the model.
INPUTS = Family(*PLACEHOLDERS, PIPELINE_READS.pattern)
ENQUEUES = Family(r"\w*Enqueue\w*")

# Control flow and functions

_REF_FORMS = frozenset({"RefEnter", "RefExit", "RefIdentity", "RefMerge", "RefNextIteration", "RefSwitch"})
#: The ops whose first output is their first input itself, and not a copy. See `plain_type` for their Ref forms.
FORWARDING = frozenset(
    {
        "Identity",
        "Enter",
        "Exit",
        "NextIteration",
        "LoopCond",
        "PlaceholderWithDefault",
        "Print",
        "DebugGradientIdentity",
    }
)
#: The ops by which a graph reads a variable or a constant where it needs it, as inside a branch or a loop.
ALIASES = frozenset(
    {"Identity", "RefIdentity", "Snapshot", "ReadVariableOp", "Switch", "RefSwitch", "Enter", "RefEnter"}
)
#: The calls that a session replaces by the function's ops, which it names `call/op`. The type of a call of a Defun is
#: the function's own name; "Defun" stands for any such name.
PLAIN_CALLS = frozenset({"Defun", "PartitionedCall", "StatefulPartitionedCall"})
CALLS = PLAIN_CALLS | {"SymbolicGradient", "If", "StatelessIf", "While", "StatelessWhile", "Case", "StatelessCase"}
PY_FUNCS = frozenset({"PyFunc", "PyFuncStateless", "EagerPyFunc"})

# Housekeeping

SAVES = frozenset({"Save", "SaveV2", "SaveSlices"})
RESTORES = frozenset({"Restore", "RestoreV2", "RestoreSlice"})
#: The ops that turn a tensor into a summary.
SUMMARIES = Family(r"(Scalar|Histogram|Image|Audio|Tensor)Summary(V2)?")
#: Those, and the ops that merge or write summaries.
ALL_SUMMARY_OPS = Family(r"\w*Summary\w*")
#: The ops that save, restore, set up or report on a model, and are no part of what it computes.
HOUSEKEEPING = Family(
    *(SAVES | RESTORES | INITIALIZED_TESTS),
    ALL_SUMMARY_OPS.pattern,
    r"(MergeV2Checkpoints|InitializeTable|LookupTableImport|MakeIterator|Queue(Enqueue|Close|Size))\w*",
)


def plain_type(op_type: str) -> str:
    """Return the type without the prefix that marks a reference being passed on, such as Switch for RefSwitch."""
    return op_type[len("Ref") :] if op_type in _REF_FORMS else op_type
