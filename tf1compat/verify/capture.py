"""How to learn what a run's effects gave, without changing what the run gives."""

from typing import Dict, Iterable, List

from tf1compat.errors import UnsupportedError
from tf1compat.graph import effects
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.subgraph import Subgraph
from tf1compat.session import op_types
from tf1compat.session.seeds import is_random


class EffectCapture:
    """DebugWatches are the first choice, but they make each loop run one iteration at a time.

    A tangled loop cannot, and in a loop with a seeded random op it changes which iteration gets which draw. Then
    what can be fetched is fetched, and the other random ops draw anew for the check.
    """

    def __init__(self, run: Subgraph, fetched: Iterable[str], is_optimized_as_usual: bool) -> None:
        self._run, library = run, run.nodes.library
        used = {*fetched, *(name for node in run for name in node.inputs)}
        #: The tensors whose values a replay needs, each with the effect that makes it.
        makers: Dict[str, OpNode] = {}
        #: For each call of a function that has effects, which of those tensors it accounts for.
        self.in_calls: Dict[str, List[str]] = {}
        for node in (it for it in run if effects.holds_effects(it, library)):
            is_whole = effects.is_effect(node, library)
            found = {name: node for name in _values(node) if is_whole and name in used and run.computes(name)}
            for prefix, inner in effects.inner_effects(node, library):
                found.update((prefix + name, inner) for name in _values(inner))
            if node.action in op_types.CALLS:
                self.in_calls[node.name] = list(found)
                if is_whole or not is_optimized_as_usual:
                    self._refuse_hidden_streams(node)
            makers.update(found)
        in_calls = {name for names in self.in_calls.values() for name in names}
        enclosed = [name for name, node in makers.items() if name in in_calls or not self._is_fetchable(node)]
        lasting = next((makers[it] for it in enclosed if it in in_calls or not is_random(makers[it].op)), None)
        if run.is_tangled and lasting is not None:
            raise UnsupportedError(
                f"{lasting} cannot be watched inside its loop, branch or function, as a loop's gradient was built "
                "under control_dependencies on that loop's results; tf.group(train_op, update_ops) avoids that"
            )
        can_tap = lasting is not None or not (run.is_tangled or any(self._would_reorder(makers[it]) for it in enclosed))
        self.watched = list(makers) if can_tap else []
        self.redrawn = [] if can_tap else enclosed
        self.fetched = [] if can_tap else [name for name in makers if name not in enclosed]

    def _is_fetchable(self, node: OpNode) -> bool:
        return not self._run.frames[node.name] and self._run.nodes.graph.is_fetchable(node.op)

    def _would_reorder(self, node: OpNode) -> bool:
        """Whether the op is seeded, and iterations of a loop around it can run at the same time."""
        enters = (it for it in self._run if it.action == "Enter" and it.attr["parallel_iterations"].i > 1)
        return _is_seeded(node) and any(it.attr["frame_name"].s in self._run.frames[node.name] for it in enters)

    def _refuse_hidden_streams(self, call: OpNode) -> None:
        """Raise for a seeded op in a function that is not inlined: watches give it new kernels, which start anew."""
        for inner in filter(_is_seeded, effects.inside(call, self._run.nodes.library)):
            raise UnsupportedError(f"watching it could change what {inner.type} draws inside the function {call.name}")


def _values(effect: OpNode) -> List[str]:
    return [tensor.name for tensor in effect.op.outputs if not effects.is_handle(tensor)]


def _is_seeded(node: OpNode) -> bool:
    return is_random(node.op) and bool(node.attr["seed"].i or node.attr["seed2"].i)
