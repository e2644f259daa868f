"""`cond`, `while_loop` and what is built on them.

They are read back from the ops, so that those made inside a library need no rule of their own.
"""

from typing import TYPE_CHECKING, Any, List, Optional

from tf1compat._tf import tf
from tf1compat._tf.construction import context_of, is_within
from tf1compat.port import ir
from tf1compat.port.ir import Value
from tf1compat.port.rules.arithmetic import unless
from tf1compat.port.rules.registry import Code, Decline, Unportable, call_rule, op_rule
from tf1compat.port.tracing import Call
from tf1compat.session import op_types

if TYPE_CHECKING:
    from tf1compat.port.lifting import Scope


@op_rule("Merge", "RefMerge")
def cond(s: "Scope", op: Any) -> Code:
    contexts = [_branch_of(it) for it in op.inputs]
    if len(contexts) != 2 or not all(hasattr(it, "branch") for it in contexts):
        raise Unportable("this Merge belongs to no tf.cond. Write the branches with tf.cond.")
    siblings = [
        it
        for it in op.graph.get_operations()
        if it.type == op.type and _branch_of(it.inputs[0]) is contexts[0] and (it is op or s.lifter.is_forward(it))
    ]
    branches = {}
    for index, context in enumerate(contexts):
        inner = s.inner(lambda op, context=context: is_within(op, context))  # type: ignore[misc]
        results = [it.inputs[index] for it in siblings]
        result = inner.tensors(results[0] if len(results) == 1 else tuple(results))
        branches[context.branch] = inner.function("if_true" if context.branch else "if_false", [], result).as_value()
    outputs = [it.outputs[0] for it in siblings]
    # An argument may be a Python bool, which tf.cond refuses inside a tf.function.
    origin = condition = contexts[0].pred
    while origin.op.type in (*op_types.ALIASES, "Squeeze"):
        origin = origin.op.inputs[0]
    is_argument = origin.op.type.startswith(("Placeholder", "Const"))
    spelled = f"tf.convert_to_tensor({s(condition)})" if is_argument else s(condition)
    text = f"tf.cond({spelled}, {branches[1]}, {branches[0]})"
    return Code(text, outputs[0] if len(outputs) == 1 else tuple(outputs))


def _branch_of(tensor: Any) -> Any:
    context = context_of(tensor.op)
    return context.outer_context if tensor.op.type in ("Exit", "RefExit") and context else context


@op_rule("Exit", "RefExit")
def while_loop(s: "Scope", op: Any) -> Code:
    context = context_of(op.inputs[0].op)
    # Gradients add counters of their own to the loop.
    exits = [it for it in context.loop_exits if it.op is op or s.lifter.is_forward(it.op)]
    switches = [it.op.inputs[0].op for it in exits]
    merges = [it.inputs[0].op for it in switches]
    entered = [it.inputs[0] for it in merges]

    test = s.inner(lambda op: is_within(op, context))
    body = s.inner(lambda op: is_within(op, context))
    current = [_identity_of(it.outputs[1]) for it in switches]
    hints = [next(iter(s.trace.names(it).values()), "item") for it in current]
    tested = [test.parameter(merge.outputs[0], hint) for merge, hint in zip(merges, hints)]
    carried = [body.parameter(tensor, hint) for tensor, hint in zip(current, hints)]
    keep_going = test.function("keep_going", tested, test(context.pivot)).as_value()
    step = body.function("step", carried, body.tensors(tuple(it.inputs[1].op.inputs[0] for it in merges))).as_value()

    initial = tuple(it.op.inputs[0] for it in entered)
    arguments = f"{keep_going}, {step}, {s.tensors(initial)}"
    if any(str(loose.shape) != str(given.shape) for loose, given in zip(entered, initial)):
        shapes = [f"tf.TensorShape({s(None if _is_flow(it) else it.shape)})" for it in entered]
        arguments += f", shape_invariants=({', '.join(shapes)},)"
    return Code(f"tf.while_loop({arguments})", tuple(exits), hint=tuple(hints))


def _identity_of(tensor: Any) -> Any:
    return next(it.outputs[0] for it in tensor.consumers() if it.type in ("Identity", "RefIdentity"))


def _is_flow(entered: Any) -> bool:
    return entered.op.inputs[0].op.type.startswith("TensorArray")


def callback(s: "Scope", call: Call, function: Any, hint: str) -> Value:
    """The Python `function` that a library call has called once, as a local function."""
    code = getattr(function, "__code__", None)
    inner = next((it for op in call.ops for it in s.trace.origin(op).lines if it.code is code), None)
    if inner is None or inner.result is None:
        raise Decline
    scope = s.inside(inner)
    given = {name: it for name, it in inner.arguments.items() if name != "self"}
    count = len(given) - len(function.__defaults__ or ())
    parameters = [bind(scope, value, name) for name, value in list(given.items())[:count]]
    name = hint if inner.name == "<lambda>" else inner.name
    return scope.function(name, parameters, scope.tensors(inner.result), call=inner).as_value()


def bind(scope: "Scope", nest: Any, hint: str) -> Any:
    if not all(isinstance(it, tf.Tensor) for it in ir.leaves(nest)):
        raise Decline
    return ir.map_nest(lambda tensor: scope.parameter(tensor, hint), nest)


@call_rule("map_fn", has_body=True)
def map_fn(s: "Scope", call: Call, fn: Any, elems: Any, dtype: Any, back_prop: Any, **_: Any) -> str:
    _require_gradients(back_prop)
    signature = None if dtype is None else ir.map_nest(tf.as_dtype, dtype)
    return f"tf.map_fn({s(callback(s, call, fn, 'each'))}, {s.tensors(elems)}, {s(fn_output_signature=signature)})"


@call_rule("scan", "foldl", "foldr", has_body=True)
def scan(s: "Scope", call: Call, fn: Any, elems: Any, initializer: Any, back_prop: Any, **_: Any) -> str:
    _require_gradients(back_prop)
    arguments: List[Optional[str]] = [s(callback(s, call, fn, "step")), s.tensors(elems)]
    arguments += [
        None if initializer is None else s.tensors(initializer),
        s(reverse=call.arguments.get("reverse") or None),
    ]
    return f"tf.{call.name}({', '.join(filter(None, arguments))})"


def _require_gradients(back_prop: Any) -> None:
    if not back_prop:
        raise Decline


# The flow of an old TensorArray stands for the array: each op takes the flow last, and a write yields the next.


@op_rule("TensorArrayV3")
def tensor_array(s: "Scope", op: Any) -> Code:
    options = dict(size=op.inputs[0], dynamic_size=unless(op.get_attr("dynamic_size"), False), clear_after_read=False)
    return Code(f"tf.TensorArray({s(op.get_attr('dtype'), **options)})", op.outputs[1], hint="array")


@op_rule("TensorArrayWriteV3", "TensorArrayReadV3", "TensorArraySizeV3", "TensorArrayScatterV3", "TensorArrayGatherV3")
def tensor_array_method(s: "Scope", op: Any) -> Code:
    method, arguments = op.type[len("TensorArray") : -len("V3")].lower(), op.inputs[1:-1]
    for whole in ("Stack", "Unstack"):
        if method in ("scatter", "gather") and f"TensorArray{whole}" in op.name:
            method, arguments = whole.lower(), arguments[1:]
    hint = "array" if method in ("write", "scatter", "unstack") else None
    return Code(f"{s(op.inputs[-1])}.{method}({', '.join(map(s.tensor, arguments))})", hint=hint)


@op_rule("TensorArrayConcatV3")
def tensor_array_concat(s: "Scope", op: Any) -> Code:
    return Code(f"{s(op.inputs[-1])}.concat()", op.outputs[0])
