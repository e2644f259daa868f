"""Warnings about an override that changes no gradient."""

import difflib
import weakref
from typing import AbstractSet, Iterable, MutableMapping, Optional, Set, Tuple

from tf1compat import locations
from tf1compat._tf import autograph, gradient_registry, v1
from tf1compat.aliases import ConcreteFunction
from tf1compat.errors import IneffectiveOverrideWarning

_RECIPE = (
    "To give a chain of ops one gradient, use tf1compat.with_gradient, "
    "or end it with tf.identity in a block that overrides 'Identity'."
)

_op_types: MutableMapping[ConcreteFunction, Tuple[Set[str], Set[str]]] = weakref.WeakKeyDictionary()


def user_line() -> Optional[locations.Location]:
    """Return the innermost line of user code, as it was before AutoGraph converted it."""
    if v1.get_default_graph().building_function:
        return locations.innermost(autograph.original_stack())
    return locations.caller()


def report_ineffective(keys: Iterable[str], seen: Set[str], location: Optional[locations.Location]) -> None:
    """Warn of `keys` that are no op types, or else if none of them is among the op types that a block has `seen`."""
    missed = [key for key in keys if key not in seen]
    unknown = [key for key in missed if gradient_registry.op_def(key) is None]
    if unknown:
        text = f"{_listed(unknown)} is not an op type, so its gradient override does nothing. "
        text += "A key names the type of an op, such as 'Relu', not a name or scope. "
    elif missed and seen.isdisjoint(keys):
        text = f"no op of type {_listed(missed)} was made in this gradient_override_map block, so it does nothing. "
    else:
        return
    by_lower_case = {op_type.lower(): op_type for op_type in seen}
    close = [
        match for key in unknown or missed for match in difflib.get_close_matches(key.lower(), by_lower_case, 1, 0.55)
    ]
    if close:
        text += f"Did you mean {_listed(by_lower_case[match] for match in close)}? "
    if any(f"{key}V{number}" in seen for key in missed for number in (2, 3)):
        text += "If the code was written before that type replaced the older one, name its version with --emulate. "
    if seen:
        text += f"The block made: {', '.join(sorted(seen))}. "
    else:
        text += "The block made no ops: it must surround the forward ops, not their result or the gradient call. "
    locations.warn(IneffectiveOverrideWarning(text + _RECIPE), location)


def report_unreached(function: ConcreteFunction, op_types: AbstractSet[str]) -> None:
    """Warn that a traced function holds ops that the open blocks name but have not reached."""
    # Every function returns through Identity ops, and a backward function's ops have no gradient to lose.
    op_types = op_types - {"Identity"}
    if op_types and not function.graph.name.startswith("__backward"):
        text = (
            f"the gradient override of {_listed(sorted(op_types))} does not reach into {function.graph.name}, which is "
            "already traced or belongs to a session's graph. Open the block inside that function."
        )
        locations.warn(IneffectiveOverrideWarning(text), user_line())


def op_types_in(function: ConcreteFunction) -> Tuple[Set[str], Set[str]]:
    """Return the op types in a traced function and its callees: those with no override, and those with one."""
    if function not in _op_types:
        graph_def = function.graph.as_graph_def()
        plain, overridden = _op_types[function] = (set(), set())
        for nodes in (graph_def.node, *(callee.node_def for callee in graph_def.library.function)):
            for node in nodes:
                (overridden if gradient_registry.OVERRIDE in node.attr else plain).add(node.op)
    return _op_types[function]


def _listed(names: Iterable[str]) -> str:
    return " or ".join(map(repr, names))
