"""RNN cells, and the functions that run one over a sequence.

A stacked, wrapped or hand-written cell needs no rule: one call of it becomes the loop's step function.
"""

import inspect
from typing import TYPE_CHECKING, Any, Dict, Optional

from tf1compat import locations
from tf1compat._tf import tf
from tf1compat._tf.construction import setting_of
from tf1compat.port import ir
from tf1compat.port.ir import Value
from tf1compat.port.rules.arithmetic import unless
from tf1compat.port.rules.control_flow import bind
from tf1compat.port.rules.registry import Code, Decline, call_rule, observe, op_rule
from tf1compat.port.rules.variables import declare_object, initial_source, scope_of
from tf1compat.port.tracing import Call

if TYPE_CHECKING:
    from tf1compat.port.lifting import Scope

_ACTIVATIONS = ("relu", "relu6", "elu", "selu", "sigmoid", "softsign", "softplus")

observe("__call__")


def _cell(s: "Scope", kind: str, cell: Any, variables: Dict[str, str], **options: Any) -> Value:
    held = {name: setting_of(cell, private) for name, private in variables.items()}
    activation = setting_of(cell, "activation")
    name = getattr(activation, "__name__", None)
    if name not in ("tanh", *_ACTIVATIONS) or not activation.__module__.startswith(("tensorflow", "tf_keras", "keras")):
        raise Decline
    hint = scope_of(next(iter(held.values())))
    # The scopes that every cell has say nothing about this one.
    hint = "/".join(it for it in hint.split("/") if it not in ("rnn", "gates"))

    def construct(attribute: str) -> str:
        arguments = [f"{role}={initial_source(s, it.op)}" for role, it in held.items() if it is not None]
        arguments += [f"activation=tf.nn.{name}"] * (name != "tanh")
        return f"{kind}({', '.join(arguments)}, {s(**options, name=attribute)})"

    if not all(it is None or getattr(it, "trainable", False) for it in held.values()):
        raise Decline
    return declare_object(s, hint, held, construct)


def _applied(s: "Scope", cell: Value, inputs: Any, state: Any) -> Code:
    return Code(f"{cell}({s(inputs, state)})", hint=("output", "state"))


@call_rule("BasicRNNCell.call")
def basic_cell(s: "Scope", call: Call, self: Any, inputs: Any, state: Any) -> Code:
    cell = _cell(s, "RNNCell", self, {"kernel": "kernel", "bias": "bias"})
    return _applied(s, cell, inputs, state)


@call_rule("GRUCell.call")
def gru_cell(s: "Scope", call: Call, self: Any, inputs: Any, state: Any) -> Code:
    names = [f"{part}_{role}" for part in ("gate", "candidate") for role in ("kernel", "bias")]
    cell = _cell(s, "GRUCell", self, dict(zip(names, names)))
    return _applied(s, cell, inputs, state)


@call_rule("BasicLSTMCell.call", "LSTMCell.call")
def lstm_cell(s: "Scope", call: Call, self: Any, inputs: Any, state: Any) -> Code:
    extras = ("use_peepholes", "cell_clip", "num_proj")
    if not setting_of(self, "state_is_tuple") or any(setting_of(self, it) for it in extras):
        raise Decline
    forget_bias = unless(setting_of(self, "forget_bias"), 1)
    cell = _cell(s, "LSTMCell", self, {"kernel": "kernel", "bias": "bias"}, forget_bias=forget_bias)
    return _applied(s, cell, inputs, state)


@op_rule("LSTMBlockCell")
def block_lstm_step(s: "Scope", op: Any) -> Code:
    """TensorFlow 2 has the kernels of the block cells, but not their gradients."""
    x, memory, output, kernel, *peepholes, bias = op.inputs
    clip = op.get_attr("cell_clip")
    options = s(
        peepholes=peepholes if op.get_attr("use_peephole") else None,
        forget_bias=unless(op.get_attr("forget_bias"), 1),
        clip=clip if clip > 0 else None,
    )
    text = f"block_lstm_step({s(x, memory, output, kernel, bias)}, {options})"
    return Code(text, outputs=(op.outputs[1], op.outputs[-1]), hint=("c", "h"))


@op_rule("GRUBlockCell")
def block_gru_step(s: "Scope", op: Any) -> Code:
    return Code(f"block_gru_step({s(*op.inputs)})", outputs=op.outputs[-1], hint="state")


def _step(s: "Scope", call: Call, cell: Any) -> Value:
    """The last call of `cell` during `call`, as a function of its input and state."""
    for op in reversed(call.ops):
        for inner in s.trace.origin(op).lines:
            if inner.name.endswith("__call__") and inner.arguments.get("self") is cell:
                scope = s.inside(inner)
                given = list(inner.arguments.values())[1:3]
                if len(given) < 2 or inner.result is None:
                    raise Decline
                parameters = [bind(scope, given[0], "x"), bind(scope, given[1], "state")]
                # The state goes round the loop, so it must keep its lists and tuples where they were.
                output, state = inner.result
                state = tf.nest.pack_sequence_as(given[1], tf.nest.flatten(state))
                return scope.function("step", parameters, scope.tensors((output, state))).as_value()
    raise Decline


def _initial_state(s: "Scope", cell: Any, state: Optional[Any], batch: str, dtype: Any) -> str:
    return _zero_state(s, cell, batch, dtype) if state is None else s.tensors(state)


def _zero_state(s: "Scope", cell: Any, batch: str, dtype: Any) -> str:
    sizes = tf.nest.flatten(cell.state_size)
    has_own_start = locations.is_user_file(inspect.getfile(getattr(cell, "zero_state", _zero_state)))
    if has_own_start or any(isinstance(it, tf.TensorShape) for it in sizes):
        raise Decline
    return f"zero_state({s(ir.map_nest(int, cell.state_size))}, {batch}, {s(dtype=unless(dtype, tf.float32))})"


@call_rule("RNNCell.zero_state", "MultiRNNCell.zero_state")
def zero_state(s: "Scope", call: Call, self: Any, batch_size: Any, dtype: Any) -> Code:
    if not all(it.op.type in ("Fill", "Const") for it in ir.leaves(call.result)):
        raise Decline
    return Code(_zero_state(s, self, s(batch_size), tf.as_dtype(dtype)), hint="state")


@call_rule("dynamic_rnn", has_body=True)
def dynamic_rnn(s: "Scope", call: Call, cell: Any, inputs: Any, sequence_length: Any, **_: Any) -> Code:
    given = call.arguments
    if not tf.is_tensor(inputs) or not tf.is_tensor(call.result[0]):
        raise Decline
    time_major = bool(given["time_major"])
    batch = f"tf.shape({s(inputs)})[{int(time_major)}]"
    state = _initial_state(s, cell, given["initial_state"], batch, call.result[0].dtype)
    options = s(lengths=sequence_length, time_major=time_major or None)
    return Code(f"dynamic_rnn({_step(s, call, cell)}, {s(inputs)}, {state}, {options})", hint=("outputs", "state"))


@call_rule("static_rnn", has_body=True)
def static_rnn(s: "Scope", call: Call, cell: Any, inputs: Any, sequence_length: Any, **_: Any) -> Code:
    if not tf.is_tensor(inputs[0]) or not tf.is_tensor(call.result[0][0]):
        raise Decline
    batch = f"tf.shape({s(inputs[0])})[0]"
    state = _initial_state(s, cell, call.arguments["initial_state"], batch, call.result[0][0].dtype)
    text = f"static_rnn({_step(s, call, cell)}, {s(list(inputs))}, {state}, {s(lengths=sequence_length)})"
    return Code(text, hint=("outputs", "state"))


@call_rule("rnn_decoder", has_body=True)
def rnn_decoder(s: "Scope", call: Call, decoder_inputs: Any, initial_state: Any, cell: Any) -> Code:
    """Without a `loop_function` it is a static RNN."""
    text = f"static_rnn({_step(s, call, cell)}, {s(list(decoder_inputs))}, {s.tensors(initial_state)})"
    return Code(text, hint=("outputs", "state"))
