"""`tfe.seterr` and its like, which look for infinities and NaNs in the result of each eager op."""

import contextlib
import enum
from typing import Dict, Iterator, Sequence, Union

import numpy as np

from tf1compat.aliases import Tensor
from tf1compat.legacy.namespace import tf1


class ExecutionCallback(enum.Enum):
    IGNORE, PRINT, RAISE, WARN = "ignore", "print", "raise", "warn"


class InfOrNanError(Exception):
    pass


_Action = Union[ExecutionCallback, str, None]
_settings = {"inf_or_nan": ExecutionCallback.IGNORE}


def _check(
    op_type: str, inputs: object, attrs: object, outputs: Sequence[Tensor], op_name: object = None, graph: object = None
) -> None:
    for index, output in enumerate(outputs if graph is None else ()):
        if output.dtype.is_floating and not np.isfinite(output.numpy()).all():
            message = f"output {index} of {op_type} holds inf or nan"
            if _settings["inf_or_nan"] is ExecutionCallback.RAISE:
                raise InfOrNanError(message)
            (print if _settings["inf_or_nan"] is ExecutionCallback.PRINT else tf1.logging.warn)(f"Warning: {message}")


def seterr(inf_or_nan: _Action = None) -> Dict[str, ExecutionCallback]:
    """Choose what happens, and return the earlier choice."""
    before, callbacks = dict(_settings), tf1.python.framework.op_callbacks
    _settings["inf_or_nan"] = ExecutionCallback(inf_or_nan or before["inf_or_nan"])
    if before["inf_or_nan"] is not ExecutionCallback.IGNORE:
        callbacks.remove_op_callback(_check)
    if _settings["inf_or_nan"] is not ExecutionCallback.IGNORE:
        callbacks.add_op_callback(_check)
    return before


@contextlib.contextmanager
def errstate(inf_or_nan: _Action = None) -> Iterator[None]:
    before = seterr(inf_or_nan)
    try:
        yield
    finally:
        seterr(**before)
