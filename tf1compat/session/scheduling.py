"""Whether a run may execute on the thread that asks for it, which `--fast` allows."""

from typing import Any, Sequence

# These can wait for another op of the same run, which would never start on a single thread.
_MAY_BLOCK = ("PyFunc", "Queue", "Stage", "Unstage", "Barrier", "Iterator", "Reader", "Accumulator", "Mutex")
# Loops and convolutions were measured to gain more from running side by side than the pool costs.
_GAIN_FROM_POOL = ("NextIteration", "Conv")


def suits_callers_thread(fetched: Sequence[Any]) -> bool:
    """Handing each op to a pool costs more than a small op does. Large ops still use all cores themselves."""
    pending = [getattr(it, "op", it) for it in fetched]
    seen = set(pending)
    while pending:
        op = pending.pop()
        if any(word in op.type for word in _MAY_BLOCK + _GAIN_FROM_POOL) or _calls_function(op):
            return False
        needed = {tensor.op for tensor in op.inputs}.union(op.control_inputs) - seen
        seen |= needed
        pending += needed
    return True


def _calls_function(op: Any) -> bool:
    return op.op_def.name != op.type or any(attr.type in ("func", "list(func)") for attr in op.op_def.attr)
