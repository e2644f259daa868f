"""Deciding whether a result that was a list in Python 2 must still be one."""

from typing import Mapping, Optional

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.python2.division import called_name

#: Functions that loop once over an argument.
_LOOP_ONCE = {"all", "any", "apply_gradients", "dict", "extend", "frozenset", "join", "list", "max", "min", "set"}
_LOOP_ONCE |= {"sorted", "tuple", "Counter", "OrderedDict"}
#: Functions that return an iterator over their arguments, or did return a list.
_PASS_ON = {"enumerate", "filter", "map", "tqdm", "zip"}
#: Functions that take a range as they take a list.
_TAKE_RANGES = {"array", "asarray", "choice", "len", "permutation", "reversed", "sample"}
_MUTATORS = {"append", "clear", "extend", "insert", "pop", "popitem", "remove", "setdefault", "update"}


def needs_list(call: cst.Call, parents: Mapping[cst.CSTNode, cst.CSTNode]) -> bool:
    """Return whether a call of `range`, `zip`, `items` or the like is used for more than one plain loop."""
    user, is_range = parents[call], called_name(call) == "range"
    if isinstance(user, cst.For) and user.iter is call:
        return not is_range and _may_change_source(call, user.body)
    if isinstance(user, cst.CompFor):
        return user.iter is not call
    if isinstance(user, cst.Assign):
        return not all(isinstance(target.target, (cst.Tuple, cst.List)) for target in user.targets)
    if isinstance(user, cst.ComparisonTarget):
        return not isinstance(user.operator, (cst.In, cst.NotIn))
    outer = parents[user]
    if not isinstance(user, cst.Arg) or not isinstance(outer, cst.Call):
        return True
    if user.star or called_name(outer) in _LOOP_ONCE or syntax.code(outer.func) == "sum":
        return syntax.code(outer.func).startswith(("np.", "numpy.", "tf.")) and not user.star
    if called_name(outer) in _PASS_ON:
        loop = parents[outer]
        return not is_range and isinstance(loop, cst.For) and _may_change_source(call, loop.body)
    if called_name(outer) == "len":
        return not is_range and isinstance(call.func, cst.Name)
    return not (is_range and called_name(outer) in _TAKE_RANGES)


def _may_change_source(call: cst.Call, body: cst.BaseSuite) -> bool:
    """Return whether a loop adds to, or takes from, what `call` reads."""
    parts = [call.func.value] if isinstance(call.func, cst.Attribute) else [given.value for given in call.args]
    sources = set(map(syntax.code, parts))
    changed = (_changed_by(node) for node in syntax.walk(body))
    return any(container and syntax.code(container) in sources for container in changed)


def _changed_by(node: cst.CSTNode) -> Optional[cst.BaseExpression]:
    if isinstance(node, (cst.AssignTarget, cst.AugAssign, cst.Del)) and isinstance(node.target, cst.Subscript):
        return node.target.value
    if isinstance(node, cst.Call) and isinstance(node.func, cst.Attribute) and called_name(node) in _MUTATORS:
        return node.func.value
    return None
