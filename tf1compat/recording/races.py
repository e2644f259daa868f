"""The values of a step that depend on the order in which the scheduler runs a variable's read and its write."""

from typing import List, NamedTuple, Sequence, Tuple

from tf1compat.recording.recorder.watcher import Step


class Races(NamedTuple):
    #: The variables that are read and written in no fixed order.
    variables: List[str]
    #: The role and the name of each value that such a read can reach. A variable's new value has the role "after".
    reached: List[Tuple[str, str]]
    #: Those of them that a variable with several writes can reach, which has more values than its first and its last.
    unbounded: Sequence[Tuple[str, str]] = ()


def races_of(step: Step) -> Races:
    # These load TensorFlow, which has to wait until the program has set its environment.
    from tf1compat.graph.accesses import Accesses, Race
    from tf1compat.graph.nodes import OpNodes
    from tf1compat.graph.subgraph import Subgraph

    plan = step.plan
    if not plan.written:
        return Races([], [])
    run = Subgraph(OpNodes(step.session.graph), [op.name for op in plan.ops], set(step.feeds))
    accesses = Accesses(run)
    races = accesses.races(tensor.name for tensor in plan.fetches.values())

    def reached_by(found: List[Race]) -> List[Tuple[str, str]]:
        reached = accesses.downstream(race.reader.name for race in found)
        values = [key for key, tensor in plan.observed(with_gradients=True).items() if tensor.op.name in reached]
        updates = [name for name, writers in accesses.writers.items() if any(node.name in reached for node in writers)]
        return [*values, *(("after", name) for name in updates)]

    def is_written_often(variable: str) -> bool:
        writers = accesses.writers[variable]
        return len(writers) > 1 or bool(run.frames[writers[0].name])

    unbounded = reached_by([race for race in races if is_written_often(race.variable)])
    return Races(sorted({race.variable for race in races}), reached_by(races), unbounded)
