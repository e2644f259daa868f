"""Warnings for the calls whose old results are not reproduced."""

import inspect
from typing import Any, Optional, Union

from tf1compat import locations, targets, versions
from tf1compat._tf import swapping, v1
from tf1compat.aliases import Function
from tf1compat.errors import KnownDifferenceWarning
from tf1compat.versions import Change

#: One of TensorFlow's functions: the function itself, its name below `tf` ("nn.crelu"), or "gradient of Conv2D".
CallTarget = Union[Function, str]


def function_of(call: CallTarget) -> Function:
    """Return the function that `call` stands for."""
    if not isinstance(call, str):
        return call
    if call.startswith("gradient of "):
        return swapping.registered_gradient(call.split()[-1])
    return targets.attribute_at(v1, call)


def warn_of_difference(difference: str, detail: str = "") -> None:
    """Warn at the user's line. `difference` is completed by "than on TensorFlow 1.x"."""
    locations.warn(KnownDifferenceWarning(f"{difference} than on TensorFlow {versions.current()}{detail}"))


def other_values(call: CallTarget, *, before: Change, subject: Optional[str] = None) -> None:
    """Declare that `call` computed something else, so that using it warns. `subject` names it in the warning."""
    swap = swapping.before_call(function_of(call), before, why="Warns that the values differ.", stacklevel=2)
    swap(lambda *args, **kwargs: warn_of_difference(f"{subject or call} gives other values"))


def other_random_numbers(call: str, *, before: Change) -> None:
    """Declare that a random op made other numbers from the same seeds, so that using it with a seed warns."""

    @swapping.wraps_calls(function_of(call), before, stacklevel=2)
    def warn_if_seeded(original: Function, *args: Any, **kwargs: Any) -> Any:
        """The kernel made other numbers from the same seeds."""
        seed = inspect.signature(original).bind(*args, **kwargs).arguments.get("seed")
        if seed is not None or v1.get_default_graph().seed is not None:
            warn_of_difference(f"{call} draws other numbers")
        return original(*args, **kwargs)
