"""How an answer under the shim differs from the stored one."""

import re

import numpy as np

#: `names` includes what each op reads.
#: `seeds` are those of a random op that follows the call, and of one that follows its gradients.
#: `nans` are differences only where the old release gave NaN.
ASPECTS = ("types", "names", "seeds", "variables", "values", "gradients", "second_gradients", "nans")


def differences(actual, expected):
    """A description for each aspect that differs. What the old release could not compute is not compared."""
    found = {}
    for ours, theirs in zip(actual["graphs"], expected["graphs"]):
        our_ops, their_ops = computing_ops(ours["ops"]), computing_ops(theirs["ops"])
        if sorted(map(_type, our_ops)) != sorted(map(_type, their_ops)):
            found.setdefault("types", _only_on_one_side(our_ops, their_ops))
        if sorted(our_ops) != sorted(their_ops):
            found.setdefault("names", _only_on_one_side(our_ops, their_ops))
        if ours["next_seeds"][: len(theirs["next_seeds"])] != theirs["next_seeds"]:
            seeds = f"{ours['next_seeds']}, expected {theirs['next_seeds']}"
            found.setdefault(
                "seeds", f"{seeds}; gradient ops {ours['gradient_ops']}, expected {theirs['gradient_ops']}"
            )
    if actual["variables"] != expected["variables"]:
        found["variables"] = f"{actual['variables']}, expected {expected['variables']}"
    for aspect in ("values", "gradients", "second_gradients"):
        if aspect in expected and not _same_arrays(actual.get(aspect), expected[aspect]):
            only_nans = _same_arrays(actual.get(aspect), expected[aspect], skip_nans=True)
            found["nans" if only_nans else aspect] = f"{actual.get(aspect)}, expected {expected[aspect]}"
    return found


def computing_ops(ops):
    """Without constants, which take no gradient, and without the ops of gradients, of which only the number counts."""
    parsed = [re.fullmatch(r"(\S+) = (\w+)\((.*)\)", op).groups() for op in ops]
    hidden = {name for name, kind, _ in parsed if kind == "Const" or name.startswith("gradients")}

    def shown(tensor):
        return "_" if tensor.split(":")[0] in hidden else tensor

    return [
        f"{name} = {_without_generation(kind)}({', '.join(map(shown, inputs.split(', ')))})"
        for name, kind, inputs in parsed
        if name not in hidden
    ]


def _without_generation(kind):
    """Variables, queues, readers and tensor arrays are today's ops on every emulated version."""
    return re.sub(r"V\d$", "", kind) if re.search("^Variable|Queue|Reader|^TensorArray", kind) else kind


def _type(op):
    return re.search(r"= (\w+)", op).group(1)


def _only_on_one_side(ours, theirs):
    return f"extra {[op for op in ours if op not in theirs]}, missing {[op for op in theirs if op not in ours]}"


def _same_arrays(ours, theirs, skip_nans=False):
    return ours is not None and len(ours) == len(theirs) and all(_same(*it, skip_nans) for it in zip(ours, theirs))


def _same(ours, theirs, skip_nans):
    if ours is None or theirs is None or ours[:2] != theirs[:2] or not theirs[0].startswith(("float", "complex")):
        return ours == theirs
    expected = np.array(theirs[2], float)
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=0.1)
    close = np.isclose(ours[2], expected, rtol=1e-4, atol=2e-5 * scale, equal_nan=True)
    return (close | (skip_nans & np.isnan(expected))).all()
