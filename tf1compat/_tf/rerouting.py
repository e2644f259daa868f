"""Making one of TensorFlow's functions build what an old release built, whoever calls it.

A function such as `random_uniform` is known under many names: in the public modules, in TensorFlow's
own, and in tf-keras and tf-slim, which may not be loaded yet. So we leave the names alone and exchange
the code inside the function object. Its decorators (dispatch, deprecated arguments) stay around it.
"""

import functools
import inspect
from types import CodeType, FunctionType
from typing import Any, Callable, List, Optional

from tf1compat._tf.behaviour import building_tf1_graph
from tf1compat._tf.private import require
from tf1compat.versions import Change

_unwrap = require("Old compositions", "tensorflow.python.util.tf_decorator:unwrap")
registered_gradient = require("Old gradient formulas", "tensorflow.python.framework.ops:_gradient_registry.lookup")

Decorator = Callable[[Callable], Callable]


_conditions: List[Callable[[], bool]] = [building_tf1_graph]


def also_when(condition: Callable[[], bool]) -> None:
    """Use the replacements outside TF1 graphs too, whenever `condition` holds."""
    _conditions.append(condition)


def replaces(function: Callable, before: Optional[Change] = None) -> Decorator:
    """Send the calls of `function` to the decorated one while a TF1 graph is built.

    With `before`, only when the emulated version lacks that change. A replacement that returns
    NotImplemented leaves the call to TensorFlow.
    """

    def decorate(replacement: Callable) -> Callable:
        def attempt(original: Callable, *args: Any, **kwargs: Any) -> Any:
            result = replacement(*args, **kwargs)
            return original(*args, **kwargs) if result is NotImplemented else result

        surrounds(function, before)(attempt)
        return replacement

    return decorate


def surrounds(function: Callable, before: Optional[Change] = None) -> Decorator:
    """Like `replaces`, but the decorated function gets TensorFlow's own as its first argument."""

    def decorate(replacement: Callable) -> Callable:
        target = _unwrap(function)[1]
        original = _copy(target)

        def route(*args: Any, **kwargs: Any) -> Any:
            if (before is None or not before.happened) and any(holds() for holds in _conditions):
                return replacement(original, *args, **kwargs)
            return original(*args, **kwargs)

        target.__signature__ = inspect.signature(target)
        target.__code__ = _forwarding_code(len(target.__closure__ or ()))
        target.__defaults__, target.__kwdefaults__ = None, {"_route": route}
        # The forwarding code has no source for AutoGraph to convert. This mark keeps it from trying and warning.
        target.autograph_info__ = None
        return replacement

    return decorate


def precedes(function: Callable, action: Callable[[], None], before: Optional[Change] = None) -> None:
    """Call `action` at the start of each call of `function`, under the conditions of `replaces`."""

    @surrounds(function, before)
    def call(original: Callable, *args: Any, **kwargs: Any) -> Any:
        action()
        return original(*args, **kwargs)


def gradient_of(op_type: str, before: Optional[Change] = None) -> Decorator:
    """`replaces` for the function that TensorFlow has registered as the gradient of `op_type`."""
    return replaces(registered_gradient(op_type), before)


def _copy(function: Any) -> Callable:
    copy = FunctionType(function.__code__, function.__globals__, None, function.__defaults__, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return functools.update_wrapper(copy, function, updated=())


@functools.lru_cache(maxsize=None)
def _forwarding_code(cells: int) -> CodeType:
    """Code that passes its arguments on to `_route`.

    It runs with another module's globals, so `_route` is an argument's default. And a function takes
    only code that has as many free variables as its own, so it is made for each number of them.
    """
    names = ", ".join(f"cell{index}" for index in range(cells))
    source = f"lambda {names}: lambda *args, _route, **kwargs: (_route(*args, **kwargs), [{names}])[0]"
    return eval(compile(source, __file__, "eval"))(*range(cells)).__code__
