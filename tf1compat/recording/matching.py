"""Finding, for each feed, random value and variable of a recorded step, its counterpart in the running program."""

import re
from typing import Dict, Iterable, List, NamedTuple, Sequence

import numpy as np

from tf1compat.aliases import Operation, Tensor, TensorOrOp
from tf1compat.numerics.pairing import Candidate, pair
from tf1compat.recording.recorder import ops
from tf1compat.recording.recorder.archive import storable
from tf1compat.recording.recorder.plan import Key
from tf1compat.recording.recorder.watcher import Step
from tf1compat.recording.stored_run import RecordedStep
from tf1compat.session import op_types
from tf1compat.session.seeds import is_random
from tf1compat.session.variables import can_load
from tf1compat.wording import abridged


class Mismatch(Exception):
    """A step is not built like the recorded one, so their numbers cannot be compared."""


class Match(NamedTuple):
    """The tensors and ops of the running program, by the names that the recording has for them."""

    feeds: Dict[str, Tensor]
    draws: Dict[str, Tensor]
    variables: Dict[str, Operation]
    #: The tensor here for each recorded argument, fetch and gradient that has one.
    observed: Dict[Key, Tensor]


def match(recorded: RecordedStep, step: Step) -> Match:
    plan = step.plan
    feeds = _pair_all(
        "feed",
        [Candidate(name, _dtype_and_rank(value), name) for name, value in recorded.arrays["feed"].items()],
        [Candidate(tensor.name, _dtype_and_rank(storable(step.feeds[tensor.name])), tensor) for tensor in plan.feeds],
    )
    ours = _match_variables(recorded, step)
    draws = {} if recorded.error else _match_random_values(recorded, step)
    for role, tensors in (("feed", feeds), ("draw", draws)):
        for name, tensor in tensors.items():
            shape = recorded.arrays[role][name].shape
            if not tensor.get_shape().is_compatible_with(shape):
                raise Mismatch(f"the recorded {role} {name} has shape {list(shape)}, which {tensor.name} cannot take")
            if not tensor.graph.is_feedable(tensor):
                raise Mismatch(f"TensorFlow does not let {tensor.name} be fed the recorded {role}")
    for variable in ours.values():
        if not can_load(variable):
            raise Mismatch(f"variable {variable.name} has no initializer through which to set it")
    if recorded.seeds != plan.seeds():
        raise Mismatch(
            f"the random ops inside cond and while_loop ({len(plan.seeded)}) are not the recorded ones "
            f"({len(recorded.seeds)})"
        )
    return Match(feeds, draws, ours, {} if recorded.error else _match_observed(recorded, step, draws, ours))


def _match_variables(recorded: RecordedStep, step: Step) -> Dict[str, Operation]:
    """Pair the variables that the steps use. If one of them updates more, that is a difference, and no mismatch."""
    theirs = [_variable(description, description[0]) for description in recorded.variables]
    try:
        return _pair_all("variable", theirs, [_variable(ops.describe(op), op) for op in step.plan.variables])
    except Mismatch:
        in_graph = (op for op in step.session.graph.get_operations() if op.type in op_types.VARIABLES)
        by_name = {_variable(ops.describe(op), None): op for op in in_graph}
        found = {candidate.name: by_name.get(candidate._replace(item=None)) for candidate in theirs}
        if None in found.values() or set(step.plan.variables) - step.plan.written - set(found.values()):
            raise
        return found


def _match_random_values(recorded: RecordedStep, step: Step) -> Dict[str, Tensor]:
    # Whether a pipeline counts as random was decided when it was recorded.
    types = set(map(_family, recorded.draws.values()))
    here = [tensor for tensor in step.plan.sources if is_random(tensor.op) or _family(tensor.op.type) in types]
    if len(here) != len(recorded.draws):
        here = step.plan.random_values
    return _pair_all(
        "draw",
        [_random_value(name, op_type, name) for name, op_type in recorded.draws.items()],
        [_random_value(tensor.name, tensor.op.type, tensor) for tensor in here],
    )


def _match_observed(
    recorded: RecordedStep, step: Step, draws: Dict[str, Tensor], ours: Dict[str, Operation]
) -> Dict[Key, Tensor]:
    theirs, here = set(recorded.arrays["fetch"]), set(step.plan.fetches)
    if theirs != here:
        raise Mismatch(f"it fetches {_places(here)}, and the recorded step fetched {_places(theirs)}")
    renamed = {
        "argument": {name.rpartition(":")[0]: tensor.op.name for name, tensor in draws.items()},
        "gradient": {name: variable.name for name, variable in ours.items()},
    }
    available = step.plan.observed(with_gradients=True)
    observed = {}
    for role in ("argument", "fetch", "gradient"):
        for name in recorded.arrays[role]:
            op, colon, index = name.partition(":")
            key = (role, name if role == "fetch" else renamed[role].get(op, "") + colon + index)
            # An optimizer may be made of other ops here, and then only its updates are compared.
            if key in available:
                observed[role, name] = available[key]
    return observed


def _pair_all(what: str, recorded: Sequence[Candidate], here: Sequence[Candidate]) -> Dict[str, TensorOrOp]:
    pairing = pair(recorded, here)
    if pairing.only_left or pairing.only_right:
        runs = ("the recording", recorded, pairing.only_left), ("this run", here, pairing.only_right)
        lists = [f"only {run} has {_listed(candidates, unpaired)}" for run, candidates, unpaired in runs if unpaired]
        raise Mismatch(f"its {what}s cannot be paired with the recorded ones: {'; '.join(lists)}")
    return dict(pairing.pairs)


def _listed(candidates: Sequence[Candidate], items: List[object]) -> str:
    ids = set(map(id, items))
    return abridged([f"{candidate.name} ({candidate.key})" for candidate in candidates if id(candidate.item) in ids])


def _places(places: Iterable[str]) -> str:
    return ", ".join(f"result{place}" for place in sorted(places)) or "no value"


def _dtype_and_rank(value: np.ndarray) -> str:
    return f"{value.dtype}, rank {value.ndim}"


def _variable(description: ops.VariableDescription, item: object) -> Candidate:
    name, dtype, shape = description
    return Candidate(name, f"{dtype}{shape}", item)


def _random_value(name: str, op_type: str, item: object) -> Candidate:
    return Candidate(name, f"output {name.rpartition(':')[2]} of {_family(op_type)}", item)


def _family(op_type: str) -> str:
    """Return the type without the suffix that differs between releases."""
    return re.sub(r"(V\d|Sync)$", "", op_type)
