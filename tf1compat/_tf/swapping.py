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
from tf1compat.signatures import Wrapper
from tf1compat.versions import Change

_unwrap = require("Old ops", ".util.tf_decorator:unwrap")

_WHEN = "ops are made in a TF1 graph, in a gradient override block, or after old code's enable_eager_execution"


class Stage(enum.IntEnum):
    """The order in which a call meets several swaps of one function, whichever file was imported first."""

    BEFORE_CALL = 1
    WRAPPER = 2
    REPLACEMENT = 3


class Swap(NamedTuple):
    stage: Stage
    wrapper: Wrapper
    before: Optional[Change]
    #: What the decorator was given. It differs from `wrapper` if it does not take the original function.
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


def replaces(function: Function, before: Optional[Change] = None, *, why: str = "", stacklevel: int = 1) -> Decorator:
    """Send the calls of `function` to the decorated one, which can return NotImplemented to leave a call to it."""

    def decorate(replacement: Function) -> Function:
        def attempt(original: Function, *args: Any, **kwargs: Any) -> Any:
            result = replacement(*args, **kwargs)
            return original(*args, **kwargs) if result is NotImplemented else result

        _swap(function, Stage.REPLACEMENT, attempt, replacement, before, why, stacklevel)
        return replacement

    return decorate


def replaces_gradient(op_type: str, before: Optional[Change] = None, *, why: str = "") -> Decorator:
    """Replace the function that TensorFlow has registered as the gradient of `op_type`."""
    return replaces(registered_gradient(op_type), before, why=why)


def wraps_calls(
    function: Function, before: Optional[Change] = None, *, why: str = "", stacklevel: int = 1
) -> Decorator:
    """Send the calls of `function` through the decorated `signatures.Wrapper`, such as an `OldSignature`."""

    def decorate(wrapper: Function) -> Function:
        _swap(function, Stage.WRAPPER, wrapper, wrapper, before, why, stacklevel)
        return wrapper

    return decorate


def before_call(
    function: Function, action: Function, before: Optional[Change] = None, *, why: str = "", stacklevel: int = 1
) -> None:
    """Call `action` without arguments at the start of each call of `function`."""

    def act_and_call(original: Function, *args: Any, **kwargs: Any) -> Any:
        action()
        return original(*args, **kwargs)

    _swap(function, Stage.BEFORE_CALL, act_and_call, action, before, why, stacklevel)


def registered_gradient(op_type: str) -> Any:
    """Return the gradient function of `op_type`. On real 1.15, where nothing is swapped, the op need not exist."""
    return None if IS_TF1 and not gradient_registry.contains(op_type) else gradient_registry.lookup(op_type)


def original_running_in(frame: FrameType) -> Optional[Function]:
    """If `frame` runs a function whose code is swapped, return that function as it was."""
    return frame.f_locals["_route"].original if "_route" in frame.f_code.co_varnames else None


def _swap(
    function: Function,
    stage: Stage,
    wrapper: Wrapper,
    new_code: Function,
    before: Optional[Change],
    why: str,
    level: int,
) -> None:
    if IS_TF1:
        return
    target = _unwrap(function)[1]
    if target not in originals:
        originals[target] = _copy(target)
        # What introspection finds stays as it was. The last mark keeps AutoGraph from converting code without source.
        vars(target).update(__signature__=inspect.signature(target), autograph_info__=None)
        vars(target).setdefault("__wrapped__", originals[target])
    when = f"{_WHEN}, as a release before {before.since}" if before else _WHEN
    reason = why or signatures.describe(new_code)
    why = reason or (f"Since {before.since}, {before.what}." if before else "")
    code = _forwarding_code(len(target.__closure__ or ()))
    record = patching.patch(target, "__code__", code, when=when, why=why, stacklevel=level + 2)
    newest_first = [Swap(stage, wrapper, before, new_code, reason, record), *swaps.get(target, ())]
    swaps[target] = sorted(newest_first, key=lambda swap: swap.stage)
    target.__kwdefaults__ = {"_route": _route(originals[target], swaps[target])}


def _route(original: Function, through: List[Swap]) -> Function:
    """Return a function that sends a call through each of the swaps that applies, and then to `original`."""
    if not through:
        return original
    wrapper, before, inner = through[0].wrapper, through[0].before, _route(original, through[1:])

    def route(*args: Any, **kwargs: Any) -> Any:
        if (before is None or not before.happened) and any(holds() for holds in _conditions):
            return wrapper(inner, *args, **kwargs)
        return inner(*args, **kwargs)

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
