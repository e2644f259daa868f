"""How a rule is declared, and what it returns."""

import inspect
import numbers
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Callable, Dict, List, Optional, Tuple, Union

import numpy as np

from tf1compat._tf import tf
from tf1compat.port.literals import LONGEST_LITERAL
from tf1compat.port.tracing import Call

if TYPE_CHECKING:
    from tf1compat.port.lifting import Scope

# Arguments that decide nothing about the numbers.
_COSMETIC = {"name", "scope", "loss_collection", "parallel_iterations", "swap_memory", "reuse", "outputs_collections"}


class Decline(Exception):
    """The rule does not cover this use. The call is then ported from what it is made of."""


class Unportable(Exception):
    """There is no TF2 source for this. The message says why, and the way out."""


@dataclass
class Code:
    """What a rule returns, if the expression alone does not say it all. See `ir.Node` for the fields."""

    text: str
    #: The tensors that the expression yields, in its shape. Default: the call's result, or the op's outputs.
    outputs: Any = None
    hint: Union[str, Tuple[str, ...], None] = None
    effect: bool = False
    inline: bool = False
    gradient: Optional[Tuple[list, list]] = None


@dataclass(frozen=True)
class CallRule:
    function: Callable[..., Union[str, Code]]
    outputs: Callable[[Call], Any]
    #: Whether an op that changes variables inside the call is taken care of by the expression.
    absorbs: Callable[[Call, Any], bool]
    #: Whether it ports the functions that the call runs, with whatever custom gradients they have.
    has_body: bool

    def __call__(self, scope: "Scope", call: Call) -> Union[str, Code]:
        """The rule's own parameters choose among the call's arguments. One that it lacks must be unset."""
        parameters = list(inspect.signature(self.function).parameters.values())[2:]
        named = {it.name: it for it in parameters if it.kind is not it.VAR_KEYWORD}
        if any(it.default is it.empty and name not in call.arguments for name, it in named.items()):
            raise Decline
        others = [value for name, value in call.arguments.items() if name not in named and name not in _COSMETIC]
        if len(named) == len(parameters) and any(it is not None and it is not False for it in others):
            raise Decline
        given = {name: _as_converted(it, call) for name, it in call.arguments.items() if name in named}
        return self.function(scope, call, **given)


def _as_converted(argument: Any, call: Call) -> Any:
    """In place of an array or a long list of numbers, the constant that the call made of it, which has its dtype."""
    if not isinstance(argument, (np.ndarray, list)) or any(map(tf.is_tensor, tf.nest.flatten(argument))):
        return argument
    if isinstance(argument, list) and not all(isinstance(it, numbers.Number) for it in tf.nest.flatten(argument)):
        return argument
    array = np.asarray(argument)
    if array.size <= LONGEST_LITERAL and (isinstance(argument, list) or array.dtype.kind != "f"):
        return argument
    for tensor in (op.outputs[0] for op in call.ops if op.type == "Const" and op.outputs[0].shape == array.shape):
        if np.array_equal(tf.get_static_value(tensor), array.astype(tensor.dtype.as_numpy_dtype)):
            return tensor
    raise Decline


OPS: Dict[str, Callable[["Scope", Any], Union[str, Code]]] = {}
CALLS: Dict[str, List[CallRule]] = {}


def op_rule(*types: str) -> Callable[[Any], Any]:
    """Declare `rule(scope, op)` for ops of these types."""

    def register(rule: Any) -> Any:
        OPS.update(dict.fromkeys(types, rule))
        return rule

    return register


def call_rule(
    *names: str,
    outputs: Callable[[Call], Any] = lambda call: call.result,
    absorbs: Callable[[Call, Any], bool] = lambda call, op: False,
    has_body: bool = False,
) -> Callable[[Any], Any]:
    """Declare `rule(scope, call, ARGUMENTS)` for the library functions of these names that have those arguments."""

    def register(rule: Any) -> Any:
        for name in names:
            CALLS.setdefault(name, []).append(CallRule(rule, outputs, absorbs, has_body))
        return rule

    return register


def observe(*names: str) -> None:
    """Have these functions traced, for the sake of rules that look into their calls."""
    for name in names:
        CALLS.setdefault(name, [])
