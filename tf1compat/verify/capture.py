"""How to learn what a run's effects gave, without changing what the run gives."""

from typing import Iterable, List

from tf1compat.errors import UnsupportedError
from tf1compat.graph import roles
from tf1compat.graph.nodes import Node
from tf1compat.graph.subgraph import Subgraph


class Capture:
    """Taps are the first choice, but they make each loop run one iteration at a time.

    A tangled loop cannot, and in a loop with a seeded random op it changes which iteration gets which draw. Then
    what can be fetched is fetched, and the other random ops draw anew for the check.
    """

    def __init__(self, run: Subgraph, effects: List[Node], fetched: Iterable[str]) -> None:
        self._run = run
        for call in (node for node in effects if node.action in roles.CALLS):
            self._refuse_hidden_streams(call)
        used = {*fetched, *(name for node in run for name in node.inputs)}
        outputs = (tensor for node in effects for tensor in node.op.outputs if not roles.is_handle(tensor))
        #: The tensors whose values a replay needs.
        self.needed = [tensor.name for tensor in outputs if tensor.name in used and run.computes(tensor.name)]
        enclosed = [name for name in self.needed if not self._is_fetchable(run.nodes.of(name))]
        lasting = next((node for node in map(run.nodes.of, enclosed) if not _is_random(node)), None)
        if run.is_tangled and lasting is not None:
            raise UnsupportedError(
                f"{lasting} cannot be watched inside its loop or branch, as a loop's gradient was built under "
                "control_dependencies on that loop's results; tf.group(train_op, update_ops) avoids that"
            )
        would_reorder = any(_is_seeded(node) and self._overlaps(node) for node in map(run.nodes.of, enclosed))
        can_tap = not run.is_tangled and (lasting is not None or not would_reorder)
        self.tapped = self.needed if can_tap else []
        self.redrawn = [] if can_tap else enclosed
        self.fetched = [] if can_tap else [name for name in self.needed if name not in enclosed]

    def _is_fetchable(self, node: Node) -> bool:
        return not self._run.frames[node.name] and self._run.nodes.graph.is_fetchable(node.op)

    def _overlaps(self, node: Node) -> bool:
        """Whether iterations of a loop around the op can run at the same time."""
        enters = (it for it in self._run if it.action == "Enter" and it.attr["parallel_iterations"].i > 1)
        return any(it.attr["frame_name"].s in self._run.frames[node.name] for it in enters)

    def _refuse_hidden_streams(self, call: Node) -> None:
        """A function that is not inlined gets new kernels for a run with taps, and its random stream would restart."""
        for inner in filter(_is_seeded, roles.inside(call, self._run.nodes.library)):
            raise UnsupportedError(f"watching it could change what {inner.type} draws inside the function {call.name}")


def _is_random(node: Node) -> bool:
    return "seed2" in node.attr and not any(map(roles.is_handle, node.op.outputs))


def _is_seeded(node: Node) -> bool:
    return _is_random(node) and bool(node.attr["seed"].i or node.attr["seed2"].i)
