"""Listening to `tf.gradients` as it builds a backward graph."""

import contextlib
import functools
import inspect
from typing import Any, Callable, Iterator, Sequence

from tf1compat._tf.interpreting import op_count
from tf1compat._tf.private import require

_gradients = require("verify", "tensorflow.python.ops.gradients_util")
require("verify", "tensorflow.python.ops.gradients_util:_GradientsHelper")
require("verify", "tensorflow.python.ops.gradients_util:_DefaultGradYs")
require("verify", "tensorflow.python.ops.gradients_util:_LogOpGradients")
require("verify", "tensorflow.python.ops.gradients_util:_GetGrad")


@contextlib.contextmanager
def listening(
    around: Callable[[Sequence[Any]], Any],
    seeded: Callable[[Sequence[Any], Sequence[Any], int], None],
    stepped: Callable[[Any, Sequence[Any], Sequence[Any]], None],
    found: Callable[[Any, Any], None],
) -> Iterator[None]:
    """Report each call, without adding an op.

    Args:
        around: `around(stop_gradients)` is a context manager for the whole call.
        seeded: Gets the `ys` and their cotangents, as tensors, and the number of ops in the graph before any was made.
        stepped: Gets an op, its outputs' gradients and its inputs', once its gradient function has returned.
        found: Gets each of the `xs`, as a tensor, and its gradient.
    """
    names = ("_GradientsHelper", "_DefaultGradYs", "_LogOpGradients", "_GetGrad")
    originals = helper, default_grad_ys, log, get_grad = [getattr(_gradients, name) for name in names]

    @functools.wraps(helper)
    def whole(*args: Any, **kwargs: Any) -> Any:
        stops = inspect.signature(helper).bind(*args, **kwargs).arguments.get("stop_gradients")
        with around([] if stops is None else _gradients._AsList(stops)):
            return helper(*args, **kwargs)

    def seed(grad_ys: Any, ys: Any, *args: Any) -> Any:
        start = op_count(ys[0].graph) if ys else 0
        cotangents = default_grad_ys(grad_ys, ys, *args)
        seeded(ys, cotangents, start)
        return cotangents

    def step(op: Any, out_grads: Any, in_grads: Any) -> None:
        log(op, out_grads, in_grads)
        stepped(op, out_grads, in_grads)

    def result(grads: Any, x: Any, *args: Any) -> Any:
        gradient = get_grad(grads, x, *args)
        found(x, gradient)
        return gradient

    vars(_gradients).update(zip(names, (whole, seed, step, result)))
    try:
        yield
    finally:
        vars(_gradients).update(zip(names, originals))
