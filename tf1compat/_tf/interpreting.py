"""Reading a session's graph without changing it, and running its ops and gradient functions eagerly."""

import contextlib
import functools
import inspect
import threading
from typing import Any, Callable, ContextManager, Iterator, List, Optional, Sequence

from tf1compat import patching
from tf1compat._tf import IS_TF1, tf
from tf1compat._tf.behaviour import eager_context
from tf1compat._tf.private import require
from tf1compat._tf.swapping import wraps_attribute
from tf1compat._tf.tapes import EagerTensor
from tf1compat.aliases import Decorator, DType, Function, Graph, Operation, Tensor, TensorLike, Tensors

_execute = require("Running an op eagerly", ".eager.execute:quick_execute")
_backprop = require("verify", ".eager.backprop")
_record = require("verify", ".eager.record", ".eager.tape")
_eager_ops = require("eval() in a gradient function", ".eager.execute")
_python_functions = require("py_func", ".ops.script_ops:_py_funcs")

#: A context in which no tape of this thread records.
off_the_tape = _record.stop_recording
#: Returns a FunctionDef as a graph with `inputs` and `outputs`. Its callees must be in the default graph.
body_of = require("verify", ".framework.function_def_to_graph:function_def_to_graph")


def execute(op_type: str, inputs: Sequence[Tensor], attrs: Sequence[object], outputs: int) -> List[Tensor]:
    """Run one kernel, unseen by tapes. `attrs` is flat: name, value, name, value."""
    return list(_execute(op_type.encode(), outputs, list(inputs), tuple(attrs), eager_context()) or ())


def record_op(op_type: str, inputs: Sequence[Tensor], attrs: Sequence[object], outputs: Sequence[Tensor]) -> None:
    """Tell open tapes of an op, as every eager call does, so that they use its registered gradient."""
    if IS_TF1:
        _backprop._record_gradient(op_type, list(inputs), tuple(attrs), list(outputs), None)
    else:
        _backprop.record_gradient(op_type, list(inputs), tuple(attrs), list(outputs))


def op_count(graph: Graph) -> int:
    return len(graph._nodes_by_id) if IS_TF1 else graph.num_operations()


def is_function(graph: Graph, op_type: str) -> bool:
    return graph._is_function(op_type)


def passes_gradients(exit_op: Operation) -> bool:
    """Return False for the Exit of a `while_loop(back_prop=False)`."""
    return getattr(exit_op._get_control_flow_context(), "back_prop", True)


def inner_gradient(function: Optional[Function]) -> Any:
    """Return the `grad_fn` that TensorFlow's `custom_gradient` has wrapped in `function`, or else `function`."""
    for name in ("tape_grad_fn", "grad_fn"):
        if inspect.isfunction(function) and str(function.__module__).endswith("python.ops.custom_gradient"):
            function = inspect.getclosurevars(function).nonlocals.get(name, function)
    return function


@contextlib.contextmanager
def sealed(graph: Graph) -> Iterator[None]:
    """Stop this thread from adding to `graph`: one more op would change the seed of every later random op."""
    owner = threading.get_ident()

    def refusing(name: str) -> ContextManager[None]:
        method = getattr(tf.Graph, name)

        def call(self: Graph, *args: Any, **kwargs: Any) -> object:
            if self is graph and threading.get_ident() == owner:
                raise RuntimeError("it adds ops to the script's graph")
            return method(self, *args, **kwargs)

        when = "verify is calling a gradient function again, in this thread and for this graph"
        return patching.patched(tf.Graph, name, call, when=when, why="a new op would move the seeds of random ops")

    with refusing("unique_name"), refusing("_check_not_finalized"):
        yield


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
    @wraps_attribute(_eager_ops, "execute", when="this thread is calling a graph's gradient function eagerly")
    def run(
        original: Function, op_name: bytes, num_outputs: int, inputs: Tensors, *args: Any, **kwargs: Any
    ) -> Tensors:
        """The function may use tensors of the graph, which eager ops refuse."""
        value_of = _thread.value_of
        if value_of is not None:
            inputs = [tensor if isinstance(tensor, EagerTensor) else value_of(tensor) for tensor in inputs]
            if op_name == b"ReadVariableOp" and inputs[0].dtype != tf.resource:
                return inputs
        return original(op_name, num_outputs, inputs, *args, **kwargs)


def wrap_callbacks(decorator: Decorator, *, when: str, why: str) -> None:
    """Put `decorator` around each call of a `py_func` or `py_function`, in the thread that runs the op."""
    registry = type(_python_functions)
    patching.patch(registry, "__call__", decorator(registry.__call__), when=when, why=why, stacklevel=2)
