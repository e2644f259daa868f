"""The aspects in which a call's answer under the emulation differs from the stored one."""

import math
import re

from tests.conformance import op_lists
from tests.oracles.comparison import differences

#: `names` includes what each op reads.
#: `seeds` are those of a random op that follows the call, and of one that follows its gradients.
#: `nans` are differences only where the old release gave NaN.
ASPECTS = {"types", "names", "seeds", "variables", "values", "gradients", "second_gradients", "nans"}


def differing_aspects(actual, expected):
    """Return a description for each aspect that differs. What the old release could not compute is not compared."""
    found = _graph_differences(actual["graphs"][-1], expected["graphs"][-1])
    if len(actual["graphs"]) > 1 or len(expected["graphs"]) > 1:
        found.update(_graph_differences(actual["graphs"][0], expected["graphs"][0]))
    if actual["variables"] != expected["variables"]:
        found["variables"] = f"{actual['variables']}, expected {expected['variables']}"
    for aspect in ("values", "gradients", "second_gradients"):
        if aspect in expected and not _same_arrays(actual.get(aspect), expected[aspect]):
            only_nans = _same_arrays(actual.get(aspect), expected[aspect], skip_nans=True)
            found["nans" if only_nans else aspect] = f"{actual.get(aspect)}, expected {expected[aspect]}"
    return found


def _graph_differences(ours, theirs):
    found = {}
    our_ops, their_ops = _computing_ops(ours["ops"]), _computing_ops(theirs["ops"])
    if sorted(our_ops) != sorted(their_ops):
        extra, missing = [op for op in our_ops if op not in their_ops], [op for op in their_ops if op not in our_ops]
        found["names"] = f"extra {extra}, missing {missing}"
    if sorted(op.type for op in our_ops) != sorted(op.type for op in their_ops):
        found["types"] = found["names"]
    if ours["next_seeds"][: len(theirs["next_seeds"])] != theirs["next_seeds"]:
        seeds = f"{ours['next_seeds']}, expected {theirs['next_seeds']}"
        found["seeds"] = f"{seeds}; gradient ops {ours['gradient_ops']!r}, expected {theirs['gradient_ops']!r}"
    return found


def _computing_ops(text):
    """Return the ops without constants, which take no gradient, and without gradients, of which the number counts."""
    ops = op_lists.parse(text)
    hidden = {op.name for op in ops if op.type == "Const" or op.name.startswith("gradients")}

    def shown(tensor):
        return "_" if tensor.split(":")[0] in hidden else tensor

    return [
        op_lists.Op(op.name, _without_generation(op.type), [shown(tensor) for tensor in op.inputs])
        for op in ops
        if op.name not in hidden
    ]


def _without_generation(op_type):
    """Drop the "V2" of variables, queues, readers and tensor arrays, which are today's ops in every emulation."""
    return re.sub(r"V\d$", "", op_type) if re.search("^Variable|Queue|Reader|^TensorArray", op_type) else op_type


def _same_arrays(ours, theirs, skip_nans=False):
    if ours is None or len(ours) != len(theirs):
        return False
    return all(_same_array(our_array, their_array, skip_nans) for our_array, their_array in zip(ours, theirs))


def _same_array(ours, theirs, skip_nans):
    """Compare two arrays in the form [dtype, shape, elements], with a tolerance that follows the largest element."""
    if ours is None or theirs is None or ours[:2] != theirs[:2] or not theirs[0].startswith(("float", "complex")):
        return ours == theirs
    actual, expected = ours[2], theirs[2]
    if skip_nans:
        actual = [old if math.isnan(old) else new for new, old in zip(actual, expected)]
    scale = max([0.1, *(abs(old) for old in expected if math.isfinite(old))])
    return not differences(actual, expected, lambda old: 1e-4 * abs(old) + 2e-5 * scale)
