"""Giving a function that adds to a model, and runs it, the object that holds the rest of that model."""

from typing import List, NamedTuple

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Frame
from tf1compat.port.prepare.edits import Edits


class Handover(NamedTuple):
    callee: Frame
    #: How the caller names the object.
    holder: str


def hand_down(handover: Handover, calls: List[Frame]) -> bool:
    """Add a parameter to the function that `calls` are all the calls of. Return whether that was possible."""
    callee, holder = handover
    function = callee.node
    if callee.is_callback or not isinstance(function, cst.FunctionDef) or not isinstance(callee.call, cst.Call):
        return False
    assert callee.caller
    taken = syntax.local_names(function) | {name.value for name in syntax.free_names(function.body)}
    name = syntax.unused_name(syntax.identifier(holder.rpartition(".")[2]), taken)
    is_optional = len({frame.call for frame in calls}) > 1 or any(given.default for given in function.params.params)
    default = {"default": cst.Name("None"), "equal": syntax.TIGHT_EQUAL} if is_optional else {}
    parameter, argument = cst.Param(cst.Name(name), **default), syntax.argument(syntax.expression(holder), name)
    field = "kwonly_params" if isinstance(function.params.star_arg, cst.Param) else "params"

    edits = Edits()
    edits.replace(
        callee.file, function.params, lambda old: old.with_changes(**{field: [*getattr(old, field), parameter]})
    )
    edits.replace(callee.caller.file, callee.call, lambda call: call.with_changes(args=[*call.args, argument]))
    return edits.apply()
