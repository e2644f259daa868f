"""What an op does beyond computing its outputs: hold a variable, write one, or touch the world outside."""

import re
from typing import Any, Iterator, List, Set, Tuple

from tf1compat._tf import tf
from tf1compat.graph.nodes import Library, OpNode
from tf1compat.session import op_types
from tf1compat.session.seeds import is_random
from tf1compat.session.variables import is_reference

# These are stateful, or take references, but the interpreter keeps their state itself.
_MODELLED = re.compile(r"TensorArray\w*V3|Stack\w*V2|(Destroy)?TemporaryVariable|Switch|Merge|CheckNumerics(V2)?|Empty")
_HANDLED = op_types.VARIABLES | op_types.RESOURCE_READS | op_types.INITIALIZED_TESTS | op_types.FORWARDING
# These are not marked stateful, although a second execution would show or could give something else.
_UNMARKED_EFFECT = re.compile(r"PyFuncStateless|ReadFile|WriteFile|MatchingFiles|Fractional(Max|Avg)Pool|\w*Dataset\w*")


def written_inputs(write: OpNode) -> List[int]:
    """The positions of the variables that a write changes: an optimizer's op also has its slots."""
    return [index for index, argument in enumerate(write.op.op_def.input_arg) if _is_by_reference(argument)]


def is_effect(node: OpNode, library: Library) -> bool:
    """Whether the op must not run twice: a random draw, a queue, an iterator, a py_func, a file, a table."""
    if node.action in op_types.CALLS:
        return holds_effects(node, library) and not _is_inlined(node, library)
    if node.action in _HANDLED or node.is_write or _MODELLED.fullmatch(node.action):
        return False
    signature = node.op.op_def
    has_handle = any(map(_is_by_reference, (*signature.input_arg, *signature.output_arg)))
    return bool(signature.is_stateful or has_handle or node.callees or _UNMARKED_EFFECT.fullmatch(node.type))


def holds_effects(node: OpNode, library: Library) -> bool:
    """Whether the op is an effect, or calls a function that has one."""
    if node.action not in op_types.CALLS:
        return is_effect(node, library)
    return any(is_effect(inner, library) for inner in inside(node, library) if inner.action not in op_types.CALLS)


def inner_effects(call: OpNode, library: Library) -> Iterator[Tuple[str, OpNode]]:
    """The effects in a call that a session inlines, each with the prefix that its name gets there."""
    if call.action in op_types.PLAIN_CALLS and _is_inlined(call, library):
        for inner in library[call.callees[0]].ops():
            if is_effect(inner, library):
                yield f"{call.name}/", inner
            yield from ((f"{call.name}/{prefix}", node) for prefix, node in inner_effects(inner, library))


def inside(call: OpNode, library: Library) -> Iterator[OpNode]:
    """The ops of the functions that `call` runs, at any depth."""
    pending = call.callees
    seen: Set[str] = set()
    while pending:
        name = pending.pop()
        if name not in seen:
            seen.add(name)
            for inner in library[name].ops():
                yield inner
                if inner.action in op_types.CALLS:
                    pending += inner.callees


def is_handle(tensor: tf.Tensor) -> bool:
    """Whether an effect's output stands for an object, such as a queue, and has no value to record."""
    return is_reference(tensor) or tensor.dtype == tf.variant


def _is_inlined(call: OpNode, library: Library) -> bool:
    """Whether a session is sure to inline the call. It may not if there is control flow, or any other effect."""
    if call.action not in op_types.PLAIN_CALLS:
        return False
    attrs = library.definition(call.callees[0]).attr
    if any(name in attrs and attrs[name].b for name in ("_noinline", "_XlaCompile", "_XlaMustCompile")):
        return False
    return all(
        _is_inlined(inner, library)
        if inner.action in op_types.CALLS
        else inner.action != "Switch" and (is_random(inner.op) or not is_effect(inner, library))
        for inner in library[call.callees[0]].ops()
    )


def _is_by_reference(argument: Any) -> bool:
    return argument.is_ref or argument.type == tf.resource.as_datatype_enum
