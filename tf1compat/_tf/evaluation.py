"""Running code that was written for a graph eagerly, on known values."""

import contextlib
import functools
import threading
from typing import Any, Callable, Iterator, List, Optional, Sequence

from tf1compat import patching
from tf1compat._tf import tf
from tf1compat._tf.private import require
from tf1compat._tf.tapes import EagerTensor
from tf1compat.aliases import DType, Function, Operation, Tensor, TensorLike

_execute = require("eval() in a gradient function", "tensorflow.python.eager.execute")
_python_functions = require("py_func", "tensorflow.python.ops.script_ops:_py_funcs")


class _Substitution(threading.local):
    value_of: Optional[Callable[[Tensor], Tensor]] = None


_thread = _Substitution()


@contextlib.contextmanager
def substituting(value_of: Callable[[Tensor], Tensor]) -> Iterator[None]:
    """Let eager ops take a graph's tensors, each as `value_of(tensor)`. For a handle that is its variable's value."""
    _patch_eager_ops()
    previous, _thread.value_of = _thread.value_of, value_of
    try:
        yield
    finally:
        _thread.value_of = previous


def run_py_func(
    function: Function, inputs: Sequence[TensorLike], types: Sequence[DType], stateful: bool
) -> List[Tensor]:
    """Run eagerly the very op that `py_func` adds to a graph."""
    # The table holds functions weakly, so this call's entry goes when `call` does.
    call = functools.partial(function)
    op = tf.raw_ops.PyFunc if stateful else tf.raw_ops.PyFuncStateless
    return op(input=inputs, token=_python_functions.insert(call), Tout=types)


def is_stateful(op: Operation) -> bool:
    return op._is_stateful


@functools.lru_cache(maxsize=None)
def _patch_eager_ops() -> None:
    original = _execute.execute

    def execute(op_name: bytes, num_outputs: int, inputs: List[Tensor], *args: Any, **kwargs: Any) -> List[Tensor]:
        value_of = _thread.value_of
        if value_of is not None:
            inputs = [tensor if isinstance(tensor, EagerTensor) else value_of(tensor) for tensor in inputs]
            if op_name == b"ReadVariableOp" and inputs[0].dtype != tf.resource:
                return inputs
        return original(op_name, num_outputs, inputs, *args, **kwargs)

    patching.patch(
        _execute,
        "execute",
        execute,
        when="this thread is calling a graph's gradient function eagerly",
        why="the function may use tensors of the graph, which eager ops refuse",
    )
