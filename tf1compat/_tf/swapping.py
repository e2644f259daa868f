"""Making one of TensorFlow's functions build what an old release built, whoever calls it.

A function such as `random_uniform` is known under many names: in the public modules, in TensorFlow's own, and in
tf-keras and tf-slim, which may not be loaded yet. So we leave the names alone and swap the code inside the function
object. Its decorators (dispatch, deprecated arguments) stay around it.

A swap acts only while a TF1 graph is built, or while another condition holds (see `add_condition`). With `before`, it
acts only if the emulated version lacks that change. On real TensorFlow 1.15 nothing is swapped. The reason on record is
`why`, or else the docstring of the new code. `stacklevel` says whose line is on record, as it does for a warning.
"""

import enum
import functools
import inspect
from types import CodeType, FrameType, FunctionType
from typing import Any, Callable, Dict, List, NamedTuple, Optional

from tf1compat import patching, signatures
from tf1compat._tf import IS_TF1, gradient_registry
from tf1compat._tf.behaviour import building_tf1_graph
from tf1compat._tf.private import require
from tf1compat.aliases import Decorator, Function
from tf1compat.versions import Change

_unwrap = require("Old ops", ".util.tf_decorator:unwrap")

_WHEN = "ops are made in a TF1 graph, in a gradient override block, or after old code's enable_eager_execution"


class Stage(enum.Enum):
    """What a swap does to a function. A call meets several swaps in this order, whichever file was imported first."""

    BEFORE_CALL = "runs before"
    WRAPPER = "wraps"
    AFTER_CALL = "runs after"
    REPLACEMENT = "replaces"


class Swap(NamedTuple):
    stage: Stage
    before: Optional[Change]
    new_code: Function
    #: The reason, if there is more to it than `before`.
    reason: str
    record: patching.Patch


#: The swaps of each function, in the order in which a call meets them.
swaps: Dict[Function, List[Swap]] = {}
#: A copy of each of these functions as it was.
originals: Dict[Function, Any] = {}
_conditions: List[Callable[[], bool]] = [building_tf1_graph]


def add_condition(condition: Callable[[], bool]) -> None:
    """Let the swaps act outside TF1 graphs too, whenever `condition` holds."""
    _conditions.append(condition)


def replaces(function: Function, before: Optional[Change] = None, *, why: str = "") -> Decorator:
    """Send the calls of `function` to the decorated one, which can return NotImplemented to leave a call to it."""
    return functools.partial(_swap, function, Stage.REPLACEMENT, before, why, 1)


def replaces_gradient(op_type: str, before: Optional[Change] = None, *, why: str = "") -> Decorator:
    """Replace the function that TensorFlow has registered as the gradient of `op_type`."""
    return replaces(registered_gradient(op_type), before, why=why)


def wraps_calls(
    function: Function, before: Optional[Change] = None, *, why: str = "", stacklevel: int = 1
) -> Decorator:
    """Send the calls of `function` through the decorated `signatures.Wrapper`, such as an `OldSignature`."""
    return functools.partial(_swap, function, Stage.WRAPPER, before, why, stacklevel)


def before_call(
    function: Function, before: Optional[Change] = None, *, why: str = "", stacklevel: int = 1
) -> Decorator:
    """Call the decorated function first, with the arguments of each call of `function`."""
    return functools.partial(_swap, function, Stage.BEFORE_CALL, before, why, stacklevel)


def after_call(function: Function, before: Optional[Change] = None) -> Decorator:
    """Call the decorated function with the result of each call of `function`."""
    return functools.partial(_swap, function, Stage.AFTER_CALL, before, "", 1)


def wraps_attribute(owner: object, name: str, *, when: str) -> Decorator:
    """Send calls of `owner.name` through the decorated wrapper. Unlike a swap, it acts always, and on 1.15 too."""

    def decorate(wrapper: Function) -> Function:
        value = signatures.wrapped(getattr(owner, name), wrapper)
        patching.patch(owner, name, value, when=when, why=signatures.describe(wrapper), stacklevel=2)
        return wrapper

    return decorate


def registered_gradient(op_type: str) -> Any:
    """Return the gradient function of `op_type`. On real 1.15, where nothing is swapped, the op need not exist."""
    return None if IS_TF1 and not gradient_registry.contains(op_type) else gradient_registry.lookup(op_type)


def original_running_in(frame: FrameType) -> Optional[Function]:
    """If `frame` runs a function whose code is swapped, return that function as it was."""
    return frame.f_locals["_route"].original if "_route" in frame.f_code.co_varnames else None


def _swap(
    function: Function, stage: Stage, before: Optional[Change], why: str, level: int, new_code: Function
) -> Function:
    if IS_TF1:
        return new_code
    target = _unwrap(function)[1]
    if target not in originals:
        originals[target] = _copy(target)
        # What introspection finds stays as it was. The last mark keeps AutoGraph from converting code without source.
        vars(target).update(__signature__=inspect.signature(target), autograph_info__=None)
        vars(target).setdefault("__wrapped__", originals[target])
    when = f"{_WHEN}, as a release before {before.since}" if before else _WHEN
    reason = why or signatures.describe(new_code.func if isinstance(new_code, functools.partial) else new_code)
    why = reason or (f"Since {before.since}, {before.what}." if before else "")
    code = _forwarding_code(len(target.__closure__ or ()))
    record = patching.patch(target, "__code__", code, when=when, why=why, stacklevel=level + 1)
    newest_first = [Swap(stage, before, new_code, reason, record), *swaps.get(target, ())]
    swaps[target] = sorted(newest_first, key=lambda swap: list(Stage).index(swap.stage))
    target.__kwdefaults__ = {"_route": _route(originals[target], swaps[target])}
    return new_code


def _route(original: Function, through: List[Swap]) -> Function:
    """Return a function that sends a call through each of the swaps that applies, and then to `original`."""
    if not through:
        return original
    (stage, before, new_code, *_), inner = through[0], _route(original, through[1:])

    def route(*args: Any, **kwargs: Any) -> Any:
        if (before is not None and before.happened) or not any(holds() for holds in _conditions):
            return inner(*args, **kwargs)
        if stage is Stage.WRAPPER:
            return new_code(inner, *args, **kwargs)
        if stage is Stage.AFTER_CALL:
            result = inner(*args, **kwargs)
            new_code(result)
            return result
        result = new_code(*args, **kwargs)
        return inner(*args, **kwargs) if stage is Stage.BEFORE_CALL or result is NotImplemented else result

    vars(route).update(original=original, __wrapped__=original)
    return route


def _copy(function: FunctionType) -> Function:
    copy = FunctionType(function.__code__, function.__globals__, None, function.__defaults__, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    functools.update_wrapper(copy, function, updated=())
    vars(copy).update(__signature__=inspect.signature(function))
    del vars(copy)["__wrapped__"]
    return copy


@functools.lru_cache(maxsize=None)
def _forwarding_code(cells: int) -> CodeType:
    """Return code that passes its arguments on to `_route`.

    It runs with another module's globals, so `_route` is an argument's default. And a function takes
    only code that has as many free variables as its own, so it is made for each number of them.
    """
    names = ", ".join(f"cell{index}" for index in range(cells))
    source = f"lambda {names}: lambda *args, _route, **kwargs: (_route(*args, **kwargs), [{names}])[0]"
    return eval(compile(source, __file__, "eval"))(*range(cells)).__code__
