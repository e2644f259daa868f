"""How each call of the old API is rewritten, with one module for each subject.

Throughout, `name` is the old name that a call spells out. It is None for a method, and for a variable that is handed a
function.
"""

from typing import Optional

import libcst as cst

from tf1compat.port import old_names
from tf1compat.port.rewrite import api
from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.calls import (  # noqa: F401 - importing a module registers its rules
    checkpoints,
    datasets,
    gradients,
    inputs,
    keras,
    members,
    scopes,
    tensors,
    training,
    variables,
)
from tf1compat.port.rewrite.calls.registry import RULES
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import Renderer
from tf1compat.port.syntax import Expression


def has_rule(context: Context, original: cst.Call, name: Optional[str]) -> bool:
    """Return whether a rule writes the whole call, so that its function needs no new name."""
    return _rule_name(context, original, name) in RULES


def rewrite(
    context: Context, original: cst.Call, updated: cst.Call, name: Optional[str], renderer: Renderer
) -> Expression:
    """Return what stands for a call. `updated` is that call with its parts already rewritten."""
    key = _rule_name(context, original, name)
    if key in RULES:
        return RULES[key](context, OldCall(original, updated, old_names.parameters(key), key), renderer)
    return renamed(context, original, updated, name)


def renamed(context: Context, original: cst.Call, updated: cst.Call, name: Optional[str]) -> Expression:
    """Return a call that has no rule, with its arguments as the new function takes them."""
    row = api.new_name(name) if name else None
    if row and row.parameters:
        pairs, positional = api.parameters(row)
        positional -= sum(new is None for _, new in pairs[:positional])
        return OldCall(original, updated, [old for old, _ in pairs]).rebuilt(updated.func, dict(pairs), positional)
    called = context.facts.old_name(original.func) or ""
    if called.startswith("keras."):
        return keras.modernize(context, called, original, updated)
    return members.method_call(context, original, updated)


def _rule_name(context: Context, original: cst.Call, name: Optional[str]) -> str:
    made = context.facts.made(original)
    return made.name if made and name is None and isinstance(original.func, cst.Attribute) else name or ""
