"""One rule for each library call or op that has a TF2 form. Importing a module registers its rules."""

# ruff: noqa: F401

from typing import TYPE_CHECKING, Any, Union

from tf1compat.port.literals import LONGEST_LITERAL
from tf1compat.port.rules import arithmetic, arrays, control_flow, losses, nn, normalization, rnn, sampling
from tf1compat.port.rules.custom_gradients import has_custom_gradient, with_custom_gradient
from tf1compat.port.rules.fallback import raw_op
from tf1compat.port.rules.python_source import PythonSource
from tf1compat.port.rules.registry import CALLS, OPS, Code, Decline
from tf1compat.port.rules.training import APPLY_GRADIENTS, GRADIENTS, differentiated_tensors
from tf1compat.port.rules.variables import declare_variable

if TYPE_CHECKING:
    from tf1compat.port.lifting import Scope


def port_op(s: "Scope", op: Any) -> Union[str, Code]:
    if has_custom_gradient(s, op):
        return with_custom_gradient(s, op)
    try:
        return OPS.get(op.type, raw_op)(s, op)
    except Decline:
        return raw_op(s, op)
