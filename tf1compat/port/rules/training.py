"""Gradients, clipping, schedules and the `tf.train` optimizers."""

from typing import TYPE_CHECKING, Any, Dict, Iterator, List, NamedTuple, Tuple

from tf1compat._tf import tf, v1
from tf1compat._tf.construction import setting_of
from tf1compat.port import ir
from tf1compat.port.ir import TAPE, Member, Value
from tf1compat.port.rules.arithmetic import unless
from tf1compat.port.rules.registry import Code, Decline, Unportable, call_rule
from tf1compat.port.tracing import Call, Trace
from tf1compat.session import op_types
from tf1compat.session.variables import variable_behind
from tf1compat.session.walks import op_of

if TYPE_CHECKING:
    from tf1compat.port.lifting import Scope

GRADIENTS = "_GradientsHelper"
APPLY_GRADIENTS = "Optimizer.apply_gradients"


class _Optimizer(NamedTuple):
    """A class of templates/optimizers.py."""

    name: str
    #: For each of its arguments: the old optimizer's attribute, and the default.
    settings: Dict[str, Tuple[str, Any]]


def _same(**defaults: Any) -> Dict[str, Tuple[str, Any]]:
    return {name: (name, default) for name, default in dict(learning_rate=None, **defaults).items()}


_LR = {"learning_rate": ("lr", None)}
_PENALTIES = {"l1": ("l1_regularization_strength", 0), "l2": ("l2_regularization_strength", 0)}
_OPTIMIZERS = {
    "GradientDescentOptimizer": _Optimizer("SGD", _same()),
    "MomentumOptimizer": _Optimizer("Momentum", _same(momentum=None, use_nesterov=False)),
    "AdamOptimizer": _Optimizer("Adam", {**_same(beta1=0.9, beta2=0.999, epsilon=1e-8), **_LR}),
    "RMSPropOptimizer": _Optimizer("RMSProp", _same(decay=0.9, momentum=0, epsilon=1e-10, centered=False)),
    "AdagradOptimizer": _Optimizer("Adagrad", _same(initial_accumulator_value=0.1)),
    "AdadeltaOptimizer": _Optimizer("Adadelta", {**_same(rho=0.95, epsilon=1e-8), **_LR}),
    "ProximalGradientDescentOptimizer": _Optimizer("ProximalSGD", {**_same(), **_PENALTIES}),
    "ProximalAdagradOptimizer": _Optimizer("ProximalAdagrad", {**_same(initial_accumulator_value=0.1), **_PENALTIES}),
    "FtrlOptimizer": _Optimizer(
        "Ftrl",
        {
            **_same(learning_rate_power=-0.5, initial_accumulator_value=0.1),
            **_PENALTIES,
            "l2_shrinkage": ("l2_shrinkage_regularization_strength", 0),
        },
    ),
}


def _listed(value: Any) -> List[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [value]


def _one_or_list(items: List[Any]) -> Any:
    return items[0] if len(items) == 1 else items


def differentiated_tensors(trace: Trace) -> Iterator[Any]:
    for call in trace.calls:
        if call.name == GRADIENTS:
            yield from (it for it in _listed(call.arguments["xs"]) if not _is_variable(it))


def _is_variable(source: Any) -> bool:
    return op_of(source).type in op_types.VARIABLES or source.op.name == f"{_variable_name(source)}/read"


def _variable_name(source: Any) -> str:
    return getattr(variable_behind(source), "name", "")


@call_rule(GRADIENTS, has_body=True)
def gradients(s: "Scope", call: Call, ys: Any, xs: Any, grad_ys: Any, stop_gradients: Any, **_: Any) -> Code:
    if stop_gradients is not None and _listed(stop_gradients):
        raise Unportable("tf.gradients has stop_gradients, which a tape lacks. Use tf.stop_gradient instead.")
    pairs = [(x, gradient) for x, gradient in zip(_listed(xs), call.result) if gradient is not None]
    sources = [s.value(variable_behind(x).outputs[0] if _is_variable(x) else x) for x, _ in pairs]  # type: ignore[union-attr]
    results = [gradient for _, gradient in pairs]
    targets, upstream = _listed(ys), None if grad_ys is None else _listed(grad_ys)
    arguments = [s(_one_or_list(targets), _one_or_list(sources))]
    if upstream is not None and any(it is not None for it in upstream):
        typed = [
            s.tensor(it) if it is None or tf.is_tensor(it) else f"tf.constant({s(it, y.dtype)})"
            for it, y in zip(upstream, targets)
        ]
        arguments.append("output_gradients=" + (typed[0] if len(typed) == 1 else f"[{', '.join(typed)}]"))
    return Code(
        f"{TAPE}.gradient({', '.join(arguments)})",
        _one_or_list(results),
        hint="gradient" if len(results) == 1 else "gradients",
        gradient=([s.value(it) for it in targets], sources),
    )


@call_rule("clip_by_global_norm")
def clip_by_global_norm(s: "Scope", call: Call, t_list: Any, clip_norm: Any, use_norm: Any) -> Code:
    if not isinstance(call.final["t_list"], (list, tuple)):
        raise Decline
    given, clipped = ([it for it in part if it is not None] for part in (call.final["t_list"], call.result[0]))
    text = f"tf.clip_by_global_norm({s(given, clip_norm, use_norm=use_norm)})"
    return Code(text, (clipped, call.result[1] if use_norm is None else None), hint=("gradients", "norm"))


@call_rule("global_norm")
def global_norm(s: "Scope", call: Call, t_list: Any) -> Code:
    return Code(f"tf.linalg.global_norm({s([it for it in call.final['t_list'] if it is not None])})", hint="norm")


@call_rule("clip_by_norm")
def clip_by_norm(s: "Scope", call: Call, t: Any, clip_norm: Any, axes: Any) -> str:
    return f"tf.clip_by_norm({s(t, clip_norm, axes=axes)})"


@call_rule("exponential_decay")
def exponential_decay(s: "Scope", call: Call, learning_rate: Any, global_step: Any, staircase: Any, **_: Any) -> Code:
    if call.result.dtype != tf.float32:
        raise Decline
    steps, rate = call.arguments["decay_steps"], call.arguments["decay_rate"]
    arguments = s(learning_rate, global_step, decay_steps=steps, decay_rate=rate, staircase=staircase or None)
    return Code(f"exponential_decay({arguments})", hint="learning_rate")


@call_rule("piecewise_constant")
def piecewise_constant(s: "Scope", call: Call, x: Any, boundaries: Any, values: Any) -> Code:
    return Code(f"piecewise_constant({s(x, list(boundaries), list(values))})", hint="learning_rate")


def _is_update(call: Call, op: Any) -> bool:
    """Everything but counting the step, which stays a statement of its own."""
    step = call.arguments["global_step"]
    is_counting = step is not None and bool(op.inputs) and variable_behind(op.inputs[0]) is step.op
    return not is_counting


@call_rule(APPLY_GRADIENTS, outputs=lambda call: (), absorbs=_is_update)
def apply_gradients(s: "Scope", call: Call, self: Any, **_: Any) -> Code:
    kind = _OPTIMIZERS.get(type(self).__name__)
    pairs = trained_pairs(call)
    is_stock = type(self) is getattr(v1.train, type(self).__name__, None) or type(self).__module__.startswith(
        "tf1compat"
    )
    if kind is None or not is_stock or any(getattr(it, "constraint", None) for _, it in pairs):
        raise Decline
    settings = {name: setting_of(self, attribute) for name, (attribute, _) in kind.settings.items()}
    if any(callable(it) for it in settings.values()):
        raise Decline
    varying = {name: it for name, it in settings.items() if tf.is_tensor(it)}
    fixed = {name: unless(it, kind.settings[name][1]) for name, it in settings.items() if name not in varying}
    optimizer = _declare(s, call, kind, fixed)
    variables = [s.value(it) for _, it in pairs]
    subset = None if variables == optimizer.member.trains else variables
    arguments = s([gradient for gradient, _ in pairs], variables=subset, **varying)
    return Code(f"{optimizer}.apply({arguments})", (), effect=True)


def trained_pairs(call: Call) -> List[Tuple[Any, Any]]:
    return [(gradient, variable) for gradient, variable in call.final["grads_and_vars"] if gradient is not None]


def _declare(s: "Scope", call: Call, kind: _Optimizer, settings: Dict[str, Any]) -> Any:
    """One object for each old optimizer, since its uses share their state."""
    old = call.arguments["self"]
    if old not in s.lifter.members:
        uses = [it for it in s.trace.calls if it.name == APPLY_GRADIENTS and it.arguments["self"] is old]
        variables = ir.unique(variable for use in uses for _, variable in trained_pairs(use))
        trained = [s.value(it) for it in variables]

        def state_names(names: Dict[Value, str]) -> Dict[str, str]:
            own = names[value]
            slots = {
                f"{names[s.value(variable)]}/{own}/{slot}": old.get_slot(variable, slot).op.name
                for variable in variables
                for slot in old.get_slot_names()
            }
            powers = setting_of(old, "non_slot_dict").items()
            return {**slots, **{f"{own}/{name}": it.op.name for (name, graph), it in powers if graph is s.lifter.graph}}

        def construct(name: str) -> str:
            return f"{kind.name}({s(trained, **settings, name=name)})"

        value = s.lifter.members[old] = Value()
        value.member = Member("optimizer", s.trace.origin(call.ops[-1]), construct, None, trained, state_names)
    return s.lifter.members[old]
