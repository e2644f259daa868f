"""Finding the effects among the ops of a graph and of its functions: the ops that a replay must not run again."""

import re
from typing import Iterator, List, Tuple

from tf1compat._tf import tf
from tf1compat.aliases import Message
from tf1compat.graph.nodes import Library, OpNode
from tf1compat.session import op_types
from tf1compat.session.seeds import is_random
from tf1compat.session.variables import is_reference
from tf1compat.session.walks import reachable

# These are stateful, or take references, but the interpreter keeps their state itself.
_MODELLED = re.compile(r"TensorArray\w*V3|Stack\w*V2|(Destroy)?TemporaryVariable|Switch|Merge|CheckNumerics(V2)?|Empty")
_HANDLED = op_types.VARIABLES | op_types.RESOURCE_READS | op_types.INITIALIZED_TESTS | op_types.FORWARDING
# These are not marked stateful, although a second execution would show or could give something else.
_UNMARKED_EFFECT = re.compile(r"PyFuncStateless|ReadFile|WriteFile|MatchingFiles|Fractional(Max|Avg)Pool|\w*Dataset\w*")


def written_inputs(write: OpNode) -> List[int]:
    """Return the positions of the variables that a write changes. An optimizer's op also changes its slots."""
    return [index for index, argument in enumerate(write.op.op_def.input_arg) if _is_by_reference(argument)]


def is_effect(node: OpNode, library: Library) -> bool:
    """Return whether the op must not run twice: a random op, a queue, an iterator, a py_func, a file or a table."""
    if node.action in op_types.CALLS:
        return holds_effects(node, library) and not _is_inlined(node, library)
    if node.action in _HANDLED or node.is_write or _MODELLED.fullmatch(node.action):
        return False
    signature = node.op.op_def
    has_handle = any(map(_is_by_reference, (*signature.input_arg, *signature.output_arg)))
    return bool(signature.is_stateful or has_handle or node.callees or _UNMARKED_EFFECT.fullmatch(node.type))


def holds_effects(node: OpNode, library: Library) -> bool:
    """Return whether the op is an effect, or calls a function that has one."""
    if node.action not in op_types.CALLS:
        return is_effect(node, library)
    return any(is_effect(inner, library) for inner in inside(node, library) if inner.action not in op_types.CALLS)


def inner_effects(call: OpNode, library: Library) -> Iterator[Tuple[str, OpNode]]:
    """Yield the effects in a call that a session inlines, each with the prefix that its name gets there."""
    if call.action in op_types.PLAIN_CALLS and _is_inlined(call, library):
        for inner in library[call.callees[0]].ops():
            if is_effect(inner, library):
                yield f"{call.name}/", inner
            yield from ((f"{call.name}/{prefix}", node) for prefix, node in inner_effects(inner, library))


def inside(call: OpNode, library: Library) -> List[OpNode]:
    """Return the ops of the functions that `call` runs, at any depth."""

    def callees(function: str) -> List[str]:
        return [name for node in library[function].ops() if node.action in op_types.CALLS for name in node.callees]

    return [node for function in reachable(call.callees, callees) for node in library[function].ops()]


def is_handle(tensor: tf.Tensor) -> bool:
    """Return whether an effect's output stands for an object, such as a queue, and has no value to record."""
    return is_reference(tensor) or tensor.dtype == tf.variant


def _is_inlined(call: OpNode, library: Library) -> bool:
    """Return whether a session is sure to inline the call. Control flow or a non-random effect may prevent that."""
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


def _is_by_reference(argument: Message) -> bool:
    return argument.is_ref or argument.type == tf.resource.as_datatype_enum
