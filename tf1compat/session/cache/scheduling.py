"""Deciding whether a run may execute on the thread that asks for it, which `--fast` allows.

Handing each op to a thread pool costs more than a small op does. Large ops still use all cores themselves.
"""

from typing import Sequence

from tf1compat.aliases import Operation, TensorOrOp
from tf1compat.session.walks import ancestors

# These can wait for another op of the same run, which would never start on a single thread.
_MAY_BLOCK = ("PyFunc", "Queue", "Stage", "Unstage", "Barrier", "Iterator", "Reader", "Accumulator", "Mutex")
# Loops and convolutions were measured to gain more from running side by side than the pool costs.
_GAIN_FROM_POOL = ("NextIteration", "Conv")


def suits_callers_thread(fetched: Sequence[TensorOrOp]) -> bool:
    return not any(map(_needs_pool, ancestors(fetched)))


def _needs_pool(op: Operation) -> bool:
    calls_function = op.op_def.name != op.type or any(attr.type in ("func", "list(func)") for attr in op.op_def.attr)
    return calls_function or any(word in op.type for word in _MAY_BLOCK + _GAIN_FROM_POOL)
