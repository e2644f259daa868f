"""Running a small step on the calling thread, since handing it to the thread pool costs more than its ops do."""

import ctypes
import functools
import math
import platform
from typing import Callable, Collection, List, Optional, Sequence, TypeVar

import numpy as np

from tf1compat._tf import runtime_graph, sessions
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
#: From so many elements in the factors of its products, a step gains more from running ops side by side. A loop
#: gains sooner, since the pool does its bookkeeping meanwhile.
_LARGE, _LARGE_IN_LOOP = 2**18, 2**16
#: Up to so many elements in its result, or multiplications in a product, sharing an op among threads does not pay.
_ELEMENTS, _MULTIPLICATIONS = 2**17, 2**23
_NO_LIMIT = 10**6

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
    large = _LARGE_IN_LOOP if any(op.type == "LoopCond" for op in ops) else _LARGE
    if sum(tensor.shape.num_elements() or 0 for tensor in factors.values()) >= large:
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


def largest_small_batch(ops: Collection[Operation]) -> float:
    """Return up to which length of the fed arrays no op is worth sharing among threads, or -1 if one always is.

    Each axis of unknown length is taken to be as long as the batch.
    """
    sizes = [(tensor.shape.as_list(), _ELEMENTS) for op in ops for tensor in op.outputs if tensor.shape.ndims]
    sizes += [(_axes_of_product(op), _MULTIPLICATIONS) for op in ops if "MatMul" in op.type]
    largest = math.inf
    for lengths, limit in sizes:
        known, unknown = np.prod([length for length in lengths if length], dtype=float), lengths.count(None)
        if known > limit:
            return -1
        largest = min(largest, (limit / known) ** (1 / unknown)) if unknown else largest
    return float(largest)


def _axes_of_product(op: Operation) -> List[Optional[int]]:
    left, result = op.inputs[0].shape, op.outputs[0].shape
    if (left.ndims or 0) < 2 or not result.ndims:
        return [None] * 3
    is_transposed = any(op.node_def.attr[name].b for name in ("transpose_a", "adj_x"))
    return [*result.as_list(), left.as_list()[-2 if is_transposed else -1]]


def is_small(arguments: Sequence[np.ndarray], largest_batch: float) -> bool:
    lengths = [len(array) for array in arguments if array.ndim]
    # With no array to tell the batch size, it could be anything.
    return max(lengths, default=math.inf) <= largest_batch and all(array.size <= _ELEMENTS for array in arguments)


def run_here(alone: bool, function: Callable[..., Result], *args: object) -> Result:
    """Call `function` with denormal numbers taken as zero, as they are in TensorFlow's own threads.

    If it is to run `alone`, its ops share no work with other threads.
    """
    environment = _Environment()
    _libm.fegetenv(environment)
    usual, limit_threads = environment[_MXCSR], _thread_limiter() if alone else None
    try:
        environment[_MXCSR] = usual | _FLUSH
        _libm.fesetenv(environment)
        if limit_threads:
            limit_threads(1)
        return function(*args)
    finally:
        environment[_MXCSR] = usual
        _libm.fesetenv(environment)
        if limit_threads:
            limit_threads(_NO_LIMIT)


@functools.lru_cache(maxsize=None)
def _thread_limiter() -> Optional[Callable[[int], object]]:
    """Return C++'s `SetPerThreadMaxParallelism`, which holds for the ops that the calling thread runs."""
    return getattr(ctypes.PyDLL(runtime_graph.bindings_file()), "_ZN10tensorflow26SetPerThreadMaxParallelismEi", None)
