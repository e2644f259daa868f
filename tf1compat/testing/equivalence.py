"""Whether a TF2 port gives the values and gradients of the old function."""

import contextlib
import dataclasses
import functools
from typing import Any, Dict, List, Mapping, NamedTuple, Optional, Sequence, Tuple

import numpy as np

from tf1compat._tf import v1
from tf1compat.aliases import Function, Nested, Tensor, TensorLike, Variable
from tf1compat.numerics.closeness import Comparison, is_floating
from tf1compat.numerics.measures import vanishing_gradients
from tf1compat.numerics.pairing import Pairing
from tf1compat.session.seeds import is_random, seeds_of, set_seeds
from tf1compat.testing.calls import Arrays, FunctionCall, in_mode, random_cotangents
from tf1compat.testing.report import Report, assert_agrees
from tf1compat.testing.values import compare_all
from tf1compat.testing.weights import Weight, pair_weights, weights_of, without_zeros

Gradients = List[Optional[np.ndarray]]
_OF_VARIABLE = "gradient of variable"


class _Evaluation(NamedTuple):
    outputs: Arrays
    gradients: Gradients


def assert_equivalent(legacy_fn: Function, eager_fn: Function, inputs: Sequence[TensorLike], **options: Any) -> Report:
    """Call `check_equivalent`, and raise an AssertionError that says which values differ, where and by how much."""
    __tracebackhide__ = True
    return assert_agrees(check_equivalent(legacy_fn, eager_fn, inputs, **options))


def check_equivalent(
    legacy_fn: Function,
    eager_fn: Function,
    inputs: Sequence[TensorLike],
    *,
    rtol: Optional[float] = None,
    atol: Optional[float] = None,
    variables: Optional[Mapping[str, Variable]] = None,
    gradients: bool = True,
    none_is_zero: bool = True,
    seed: int = 0,
) -> Report:
    """Compare the outputs and gradients of `legacy_fn` in a fresh graph and session with those of `eager_fn`.

    Args:
        legacy_fn: Builds the old graph from one tensor for each input. It may create variables.
        eager_fn: The port. It is called several times, with the old weights copied into its variables;
            afterwards they have their own values again.
        inputs: One array for each argument.
        rtol: Replaces the default relative tolerance, which goes by dtype.
        atol: Makes the allowed error of each element `atol + rtol * abs(expected)`, and nothing more.
        variables: The port's variable for an old variable's name, where automatic pairing would be wrong.
        gradients: False compares the outputs alone.
        none_is_zero: Whether a gradient of None agrees with one of zeros.
        seed: Seeds the cotangents and the old graph.
    """
    report = Report("eager_fn against legacy_fn")
    with in_mode("session") as make_call:
        call: Any = make_call(functools.partial(_build_seeded, legacy_fn, seed), inputs)
        weights = without_zeros(weights_of(call), seed)
        expected = _evaluate(call, [(weight, weight) for weight in weights], gradients, seed)
        random_ops = sorted({op.type for op in call.ops if is_random(op)})

    with in_mode("eager") as make_call, contextlib.ExitStack() as restore:
        call = make_call(eager_fn, inputs)
        own = weights_of(call)
        for weight in own:
            restore.callback(call.assign, weight.variable, weight.value)
        pairing = pair_weights(weights, own, variables or {})
        actual = _evaluate(call, pairing.pairs, gradients, seed)

    _report_pairing(report, pairing, actual.gradients)
    ours, theirs = dict(actual.outputs), dict(expected.outputs)
    # Outputs of another structure or shape get other cotangents, and their gradients would say nothing.
    if gradients and _shapes(ours) == _shapes(theirs):
        for name, (old, new) in _gradient_positions(call, pairing).items():
            ported, original = actual.gradients[new], expected.gradients[old]
            if ported is None or original is None:
                _report_absent(report, name, ported, original, none_is_zero)
            else:
                ours[name], theirs[name] = ported, original
    compare_all(report, ours, theirs, rtol, atol)
    if atol is None:
        of_variables = {name: value for name, value in theirs.items() if name.startswith(_OF_VARIABLE)}
        for name in vanishing_gradients(ours, of_variables):
            if name in report.failures and not report.failures[name].mismatch:
                report.comparisons[name] = dataclasses.replace(report.failures[name], agrees=True, failing=0)
                report.notes.append(f"{name} is zero in both, but for rounding")
    if random_ops and not report.agrees:
        report.notes.append(f"legacy_fn draws random numbers ({', '.join(random_ops)}); pass them in as inputs instead")
    return report


def _build_seeded(legacy_fn: Function, seed: int, *arguments: Tensor) -> Nested:
    """Call `legacy_fn` and seed its random ops one by one, since a graph-level seed would bring warnings."""
    outputs = legacy_fn(*arguments)
    for number, op in enumerate(filter(is_random, v1.get_default_graph().get_operations()), 1):
        if not any(seeds_of(op)):
            set_seeds(op, [seed, number])
    return outputs


def _evaluate(call: FunctionCall, pairs: Sequence[Tuple[Weight, Weight]], gradients: bool, seed: int) -> _Evaluation:
    """Evaluate a call with the first weight of each pair copied into the second."""

    def copy_weights() -> None:
        for source, target in pairs:
            call.assign(target.variable, source.value)

    copy_weights()
    outputs = call.outputs()
    copy_weights()  # The call may have changed them, as batch norm does.
    return _Evaluation(outputs, call.gradients(random_cotangents(outputs, seed) if gradients else {}))


def _shapes(outputs: Arrays) -> Dict[str, Tuple[int, ...]]:
    return {path: value.shape for path, value in outputs.items()}


def _gradient_positions(call: FunctionCall, pairing: Pairing) -> Dict[str, Tuple[int, int]]:
    """Return where each gradient to compare stands among the old function's, and among the port's."""
    inputs = (index for index, value in enumerate(call.inputs) if is_floating(value))
    return {
        **{f"gradient of input {index}": (index, index) for index in inputs},
        **{
            f"{_OF_VARIABLE} {old.name!r}": (old.position, new.position)
            for old, new in pairing.pairs
            if old.trainable and is_floating(old.value)
        },
    }


def _report_pairing(report: Report, pairing: Pairing, ported_gradients: Gradients) -> None:
    """Note the pairs, and fail each variable that matters and has no partner."""
    if pairing.pairs:
        report.notes.append("paired " + ", ".join(f"{old.name!r} with {new.name!r}" for old, new in pairing.pairs))
    for old, new in pairing.pairs:
        if new.trainable and not old.trainable:
            report.notes.append(f"{old} is trainable only in eager_fn")
    for weight in pairing.only_left:
        if weight.trainable:
            report.comparisons[f"variable {weight}"] = Comparison.mismatched(
                "eager_fn has none like it to copy it into"
            )
        else:
            report.notes.append(f"{weight} has no partner in eager_fn")
    for weight in pairing.only_right:
        if ported_gradients[weight.position] is not None:
            report.comparisons[f"eager_fn's variable {weight}"] = Comparison.mismatched("legacy_fn has none like it")


def _report_absent(
    report: Report, name: str, actual: Optional[np.ndarray], expected: Optional[np.ndarray], none_is_zero: bool
) -> None:
    """Report on a gradient that is None in one function or in both."""
    present = expected if actual is None else actual
    lacking, other = ("eager_fn", "legacy_fn") if actual is None else ("legacy_fn", "eager_fn")
    if present is None:
        report.notes.append(f"{name} is None in both")
    elif np.count_nonzero(present):
        size = np.abs(present).max()
        report.comparisons[name] = Comparison.mismatched(f"is None in {lacking}, but up to {size:.3g} in {other}")
    elif none_is_zero:
        report.comparisons[name] = Comparison(True, size=present.size)
        report.notes.append(f"{name} is None in {lacking} and zeros in {other}; an optimizer skips only the None")
    else:
        report.comparisons[name] = Comparison.mismatched(f"is None in {lacking}, but zeros in {other}")
