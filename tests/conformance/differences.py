"""How an answer under the shim differs from the stored one."""

import re

import numpy as np

#: `seeds` are those of a random op that follows the call, and of one that follows its gradients.
ASPECTS = ("ops", "seeds", "variables", "values", "gradients", "second_gradients")


def differences(actual, expected):
    """A description for each aspect that differs. What the old release could not compute is not compared."""
    found = {}
    for ours, theirs in zip(actual["graphs"], expected["graphs"]):
        our_ops, their_ops = computing_ops(ours["ops"]), computing_ops(theirs["ops"])
        if sorted(our_ops) != sorted(their_ops):
            found.setdefault("ops", _only_on_one_side(our_ops, their_ops))
        if ours["next_seeds"][: len(theirs["next_seeds"])] != theirs["next_seeds"]:
            seeds = f"{ours['next_seeds']}, expected {theirs['next_seeds']}"
            found.setdefault(
                "seeds", f"{seeds}; gradient ops {ours['gradient_ops']}, expected {theirs['gradient_ops']}"
            )
    if actual["variables"] != expected["variables"]:
        found["variables"] = f"{actual['variables']}, expected {expected['variables']}"
    for aspect in ("values", "gradients", "second_gradients"):
        if aspect in expected and not _same_arrays(actual.get(aspect), expected[aspect]):
            found[aspect] = f"{actual.get(aspect)}, expected {expected[aspect]}"
    return found


def computing_ops(ops):
    """Without the constants, which take no gradient and hold nothing to look up."""
    parsed = [re.fullmatch(r"(\S+) = (\w+)\((.*)\)", op).groups() for op in ops]
    constants = {name for name, kind, _ in parsed if kind == "Const"}
    return [
        f"{name} = {kind}({', '.join('constant' if it in constants else it for it in inputs.split(', '))})"
        for name, kind, inputs in parsed
        if kind != "Const"
    ]


def _only_on_one_side(ours, theirs):
    return f"extra {[op for op in ours if op not in theirs]}, missing {[op for op in theirs if op not in ours]}"


def _same_arrays(ours, theirs):
    return ours is not None and len(ours) == len(theirs) and all(map(_same_array, ours, theirs))


def _same_array(ours, theirs):
    if ours is None or theirs is None or not theirs[0].startswith(("float", "complex")):
        return ours == theirs
    scale = np.abs(theirs[2])[np.isfinite(theirs[2])].max(initial=0.1)
    return ours[:2] == theirs[:2] and np.allclose(ours[2], theirs[2], rtol=1e-4, atol=2e-5 * scale, equal_nan=True)
