"""Which ops of a graph carry a custom gradient, and where it came from."""

import functools
from typing import Callable, List, NamedTuple, Optional

from tf1compat import locations
from tf1compat._tf import functions, gradient_registry
from tf1compat.aliases import Grad, Operation
from tf1compat.gradients import checks, defun, overrides
from tf1compat.gradients.checks import CheckedGradient


class Site(NamedTuple):
    """One op's custom gradient."""

    #: "override", "registered" (for the op's type), "py_func", "custom_gradient", "chain" (`with_gradient`,
    #: `change_gradient`), "defun_grad_func", "defun_python_grad_func", or "internal" (ours, and part of another site).
    kind: str
    #: The registered name, or the name of the user's function.
    name: str
    #: The user's line that made the op.
    location: Optional[locations.Location]
    #: `(op, *grads)` to a list with one gradient for each input. It runs in a graph or eagerly, given any object with
    #: `inputs`, `outputs`, `type` and `get_attr`. If it closes over a graph's tensors, see `evaluation.standing_in`.
    function: Callable
    #: The function that the user wrote, with whatever signature its idiom has; None if there is none.
    source: Optional[Callable]

    @property
    def defined_at(self) -> Optional[locations.Location]:
        return None if self.source is None else checks.defined_at(self.source)


def custom_gradient_of(op: Operation) -> Optional[Site]:
    """Return the custom gradient of an op in a graph, or None if it has the standard one."""
    override = gradient_registry.override_of(op)
    if override is not None:
        return _overridden(op, override)
    if gradient_registry.contains(op.type):
        function = gradient_registry.lookup(op.type)
        is_ours = isinstance(function, CheckedGradient)
        return _site(op, "registered", op.type, function, function.source) if is_ours else None
    called = functions.called_by(op)
    if called is None:
        return None

    def gradient(op: Operation, *grads: Grad) -> List[Grad]:
        return defun.gradient(called, op, grads)

    if called.python_grad_func is not None:
        source = getattr(called.python_grad_func, "__wrapped__", called.python_grad_func)
        return _site(op, "defun_python_grad_func", checks.name_of(source), gradient, source)
    backward = functions.grad_func_of(called)
    if backward is not None:
        source = getattr(functions.body_of(backward), "__wrapped__", None)
        return _site(op, "defun_grad_func", checks.name_of(source) if source else backward.name, gradient, source)
    return None


def _overridden(op: Operation, name: str) -> Site:
    function = gradient_registry.lookup(name) if gradient_registry.contains(name) else None
    source = getattr(function, "source", function)
    kind = getattr(function, "kind", None) or ("py_func" if op.type.startswith("PyFunc") else "override")
    if name.startswith("CustomGradient-"):
        kind = "custom_gradient"
    label = checks.name_of(source) if source and name.startswith(("CustomGradient-", "tf1compat/")) else name
    return _site(op, kind, label, functools.partial(overrides.backward, name), source)


def _site(op: Operation, kind: str, name: str, function: Callable, source: Optional[Callable]) -> Site:
    return Site(kind, name, locations.innermost(op.traceback or ()), function, source)
