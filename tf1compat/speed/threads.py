"""Running a small step on the calling thread, since handing it to the thread pool costs more than its ops do."""

import ctypes
import platform
from typing import Callable, Collection, Sequence, TypeVar

from tf1compat._tf import sessions
from tf1compat.aliases import Operation, Session
from tf1compat.graph.accesses import Accesses
from tf1compat.graph.nodes import OpNodes
from tf1compat.graph.subgraph import Subgraph
from tf1compat.session import op_types

Result = TypeVar("Result")

#: The stateful ops that never wait for another op, and whose order shows only through a race on a variable.
_INDEPENDENT = op_types.Family(
    *(op_types.VARIABLES | op_types.RESOURCE_READS | op_types.INITIALIZED_TESTS),
    op_types.WRITES.pattern,
    r"(Ref)?(Switch|Enter)|(TensorArray|Stack|Random|CheckNumerics)\w*|TruncatedNormal|Multinomial|Assert",
    r"\w*CandidateSampler|HashTable(V2)?|LookupTableFind(V2)?",
)
#: From so many elements in the factors of its products, a step gains more from running ops side by side.
_LARGE = 2**16

# The floating-point environment of glibc on x86-64, and its two bits that make denormal numbers zero.
_CAN_FLUSH = platform.machine() == "x86_64" and platform.libc_ver()[0] == "glibc"
_Environment = ctypes.c_uint32 * 8
_MXCSR, _FLUSH = 7, 0x8040
_libm = ctypes.PyDLL("libm.so.6") if _CAN_FLUSH else ctypes.pythonapi


def suits_calling_thread(session: Session, ops: Collection[Operation], feed: Sequence[str], wanted: list) -> bool:
    """Return whether the run of `ops`, for these fed and wanted names, is small and gives the same in any order."""
    config = sessions.config_of(session)
    if not _CAN_FLUSH or config.inter_op_parallelism_threads or config.operation_timeout_in_ms:
        return False
    if config.session_inter_op_thread_pool or any(map(_needs_pool, ops)):
        return False
    factors = {tensor.name: tensor for op in ops if "MatMul" in op.type for tensor in op.inputs}
    if sum(tensor.shape.num_elements() or 0 for tensor in factors.values()) >= _LARGE:
        return False
    if not any(op.type in op_types.WRITES for op in ops):
        return True
    # One thread would decide a race otherwise than the pool mostly does.
    return not Accesses(Subgraph(OpNodes(session.graph), wanted, set(feed))).races(wanted)


def _needs_pool(op: Operation) -> bool:
    definition = op.op_def
    calls_function = definition.name != op.type or any(attr.type in ("func", "list(func)") for attr in definition.attr)
    has_effect = op.type in op_types.PY_FUNCS or (definition.is_stateful and op.type not in _INDEPENDENT)
    return calls_function or has_effect or "Conv" in op.type or op.type == "Print"


def flushing_denormals(function: Callable[..., Result], *args: object) -> Result:
    """Call `function` with denormal numbers taken as zero, as they are in TensorFlow's own threads."""
    environment = _Environment()
    _libm.fegetenv(environment)
    usual = environment[_MXCSR]
    try:
        environment[_MXCSR] = usual | _FLUSH
        _libm.fesetenv(environment)
        return function(*args)
    finally:
        environment[_MXCSR] = usual
        _libm.fesetenv(environment)
