"""Learning what a run's effects gave, without changing what the run gives."""

from typing import Dict, Iterable, List

from tf1compat.errors import UnsupportedError
from tf1compat.graph import effects
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.subgraph import Subgraph
from tf1compat.session import op_types
from tf1compat.session.seeds import is_random, seeds_of


class EffectCapture:
    """Decides which outputs of a run's effects are `watched`, `fetched` or `redrawn`.

    Debug watches are the first choice, but they make each loop run one iteration at a time. A tangled loop (see
    `Subgraph`) cannot do that, and in a loop with a seeded random op it changes which iteration gets which numbers.
    Then what can be fetched is fetched, and the other random ops give new numbers for the check.
    """

    def __init__(self, run: Subgraph, fetched: Iterable[str], is_optimized_as_usual: bool) -> None:
        self._run, library = run, run.nodes.library
        used = {*fetched, *(name for node in run for name in node.inputs)}
        #: The tensors whose values a replay needs, each with the effect that makes it.
        makers: Dict[str, OpNode] = {}
        #: For each call of a function that has effects, which of those tensors it accounts for.
        self.in_calls: Dict[str, List[str]] = {}
        for node in run:
            if not effects.holds_effects(node, library):
                continue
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
        need_watch = [makers[name] for name in enclosed if name in in_calls or not is_random(makers[name].op)]
        if run.is_tangled and need_watch:
            raise UnsupportedError(
                f"{need_watch[0]} cannot be watched inside its loop, branch or function, as a loop's gradient was "
                "built under control_dependencies on that loop's results; tf.group(train_op, update_ops) avoids that"
            )
        watches_disturb = run.is_tangled or any(self._would_reorder(makers[name]) for name in enclosed)
        uses_watches = bool(need_watch) or not watches_disturb
        #: Whether watching a tensor leaves the run's numbers as they are.
        self.allows_watches = uses_watches
        self.watched = list(makers) if uses_watches else []
        self.redrawn = [] if uses_watches else enclosed
        self.fetched = [] if uses_watches else [name for name in makers if name not in enclosed]

    def _is_fetchable(self, node: OpNode) -> bool:
        return not self._run.frames[node.name] and self._run.nodes.graph.is_fetchable(node.op)

    def _would_reorder(self, node: OpNode) -> bool:
        """Return whether the op is seeded, and iterations of a loop around it can run at the same time."""
        enters = (other for other in self._run if other.action == "Enter" and other.attr["parallel_iterations"].i > 1)
        return _is_seeded(node) and any(enter.attr["frame_name"].s in self._run.frames[node.name] for enter in enters)

    def _refuse_hidden_streams(self, call: OpNode) -> None:
        """Raise for a seeded op in a function that is not inlined: watches give it new kernels, which start anew."""
        for inner in filter(_is_seeded, effects.inside(call, self._run.nodes.library)):
            raise UnsupportedError(f"watching it could change what {inner.type} draws inside the function {call.name}")


def _values(effect: OpNode) -> List[str]:
    return [tensor.name for tensor in effect.op.outputs if not effects.is_handle(tensor)]


def _is_seeded(node: OpNode) -> bool:
    return is_random(node.op) and any(seeds_of(node.op))
