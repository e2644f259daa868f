"""The values of a step that depend on the order in which the scheduler runs a variable's read and its write."""

from typing import List, NamedTuple, Tuple

from tf1compat.recording.recorder.watcher import Step


class Races(NamedTuple):
    #: The variables that are read and written in no fixed order.
    variables: List[str]
    #: The role and the name of each value that such a read can reach. A variable's new value has the role "after".
    reached: List[Tuple[str, str]]


def races_of(step: Step) -> Races:
    # These load TensorFlow, which has to wait until the program has set its environment.
    from tf1compat.graph.accesses import Accesses
    from tf1compat.graph.nodes import OpNodes
    from tf1compat.graph.subgraph import Subgraph

    plan = step.plan
    if not plan.written:
        return Races([], [])
    accesses = Accesses(Subgraph(OpNodes(step.session.graph), [op.name for op in plan.ops], set(step.feeds)))
    races = accesses.races(tensor.name for tensor in plan.fetches.values())
    reached = accesses.downstream(race.reader.name for race in races)
    values = [key for key, tensor in plan.observed(with_gradients=True).items() if tensor.op.name in reached]
    updates = [name for name, writers in accesses.writers.items() if any(node.name in reached for node in writers)]
    return Races(sorted({race.variable for race in races}), [*values, *(("after", name) for name in updates)])
