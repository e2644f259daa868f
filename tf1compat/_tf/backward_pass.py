"""Listening to `tf.gradients` as it builds a backward graph."""

import contextlib
import functools
import inspect
from typing import Any, Callable, ContextManager, Iterator, List, Sequence

from tf1compat import patching
from tf1compat._tf.interpreting import op_count
from tf1compat._tf.private import require
from tf1compat.aliases import Grad, Operation, Tensor

_gradients = require("verify", ".ops.gradients_util")
require("verify", ".ops.gradients_util:_GradientsHelper")
require("verify", ".ops.gradients_util:_DefaultGradYs")
require("verify", ".ops.gradients_util:_LogOpGradients")
require("verify", ".ops.gradients_util:_GetGrad")


@contextlib.contextmanager
def listening(
    around: Callable[[Sequence[Tensor]], ContextManager[None]],
    seeded: Callable[[Sequence[Tensor], Sequence[Tensor], int], None],
    stepped: Callable[[Operation, Sequence[Grad], Sequence[Grad]], None],
    found: Callable[[Tensor, Grad], None],
) -> Iterator[None]:
    """Report each call, without adding an op.

    Args:
        around: `around(stop_gradients)` is a context manager for the whole call.
        seeded: Gets the `ys` and their cotangents, as tensors, and the number of ops in the graph before any was made.
        stepped: Gets an op, its outputs' gradients and its inputs', once its gradient function has returned.
        found: Gets each of the `xs`, as a tensor, and its gradient.
    """
    names = ("_GradientsHelper", "_DefaultGradYs", "_LogOpGradients", "_GetGrad")
    helper, default_grad_ys, log, get_grad = [getattr(_gradients, name) for name in names]

    @functools.wraps(helper)
    def whole(*args: Any, **kwargs: Any) -> List[Grad]:
        stops = inspect.signature(helper).bind(*args, **kwargs).arguments.get("stop_gradients")
        with around([] if stops is None else _gradients._AsList(stops)):
            return helper(*args, **kwargs)

    def seed(grad_ys: Sequence[Grad], ys: Sequence[Tensor], *args: Any) -> List[Tensor]:
        start = op_count(ys[0].graph) if ys else 0
        cotangents = default_grad_ys(grad_ys, ys, *args)
        seeded(ys, cotangents, start)
        return cotangents

    def step(op: Operation, out_grads: Sequence[Grad], in_grads: Sequence[Grad]) -> None:
        log(op, out_grads, in_grads)
        stepped(op, out_grads, in_grads)

    def result(grads: dict, x: Tensor, *args: Any) -> Grad:
        gradient = get_grad(grads, x, *args)
        found(x, gradient)
        return gradient

    when, why = "`verify` runs the program", "It notes which ops make up each backward pass."
    with contextlib.ExitStack() as stack:
        for name, listener in zip(names, (whole, seed, step, result)):
            stack.enter_context(patching.patched(_gradients, name, listener, when=when, why=why))
        yield
