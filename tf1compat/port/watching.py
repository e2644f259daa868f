"""Running the script until it has shown what it does with its model."""

from dataclasses import dataclass, field
from typing import Any, Callable, Dict, List, Optional, Set, Tuple

import numpy as np

from tf1compat._tf import tf, v1
from tf1compat.importer.program import StopProgram
from tf1compat.port import ir
from tf1compat.port.rules import APPLY_GRADIENTS
from tf1compat.port.tracing import Trace
from tf1compat.session import arguments, op_types
from tf1compat.session.handlers import RunCall
from tf1compat.session.variables import is_initializer, read_variables, variable_behind
from tf1compat.session.walks import ancestors

#: How many runs of each kind are kept, and so how many training steps the generated test takes.
REPEATS = 3


@dataclass(eq=False)
class Run:
    """One `Session.run` that computed with the model."""

    #: The tensors that it returned, and the ops or tensors that it ran to change variables.
    outputs: List[Any]
    effects: List[Any]
    #: The values of the fed tensors, and of what queues and iterators delivered.
    inputs: Dict[Any, np.ndarray]
    fed: Set[Any]


@dataclass(eq=False)
class Observed:
    """What happened to one graph."""

    graph: Any
    runs: List[Run] = field(default_factory=list)
    #: By their ops, the variables as they were before the first training step.
    weights: Dict[Any, np.ndarray] = field(default_factory=dict)
    counts: Dict[Tuple, int] = field(default_factory=dict)
    has_trained: bool = False


class Watcher:
    """A handler for `handlers.watching`. It stops the program once every optimizer has taken a few steps."""

    def __init__(self, trace: Trace, patience: int) -> None:
        self._trace, self._patience = trace, patience
        self._graphs: Dict[Any, Observed] = {}
        self._kinds: Dict[Tuple, Optional[Tuple[List[Any], List[Any], List[Any]]]] = {}
        self._applied: Dict[Any, int] = {}
        self._total = 0

    @property
    def observed(self) -> Optional[Observed]:
        """The graph that was trained, or else the one that was run last."""
        seen = list(self._graphs.values())
        return next((it for it in seen if it.has_trained), seen[-1] if seen else None)

    def __call__(self, call: RunCall, run: Callable[[RunCall], Any]) -> Any:
        graph = call.session.graph
        try:
            # What hooks fetch is left out: it is there to log, save or stop the training.
            flat = arguments.flat_fetches(graph, call.fetches)
            fetches = ir.unique(fetch.element for fetch in flat if not fetch.is_for_hook)
            arrays = arguments.fed_arrays(graph, arguments.flat_feeds(graph, call.feed_dict))
        except arguments.ARGUMENT_ERRORS:
            return run(call)
        feeds = {graph.get_tensor_by_name(name): array for name, array in arrays.items()}
        key = (tuple(fetches), frozenset(feeds))
        if key not in self._kinds:
            self._kinds[key] = self._classify(fetches, set(feeds))
        kind = self._kinds[key]
        if kind is None:
            return run(call)
        outputs, effects, delivered = kind
        observed = self._graphs.setdefault(graph, Observed(graph))
        count = observed.counts[key] = observed.counts.get(key, 0) + 1
        applied = self._optimizers_in(effects, feeds) if count <= REPEATS else []
        if effects and not applied and not observed.has_trained and self._optimizers(graph):
            return run(call)  # It prepares the training, and so is part of the weights.
        if count > REPEATS:
            result = run(call)
        else:
            _save_weights(observed, call.session, again=not observed.has_trained)
            observed.has_trained |= bool(effects)
            result, values = run(call._replace(fetches=(call.fetches, delivered)))
            inputs = {tensor: array.copy() for tensor, array in feeds.items()}
            observed.runs.append(Run(outputs, effects, {**inputs, **dict(zip(delivered, values))}, set(feeds)))
            for optimizer in applied:
                self._applied[optimizer] = self._applied.get(optimizer, 0) + 1
        self._total += 1
        optimizers = self._optimizers(graph)
        if self._total >= self._patience or (
            optimizers and all(self._applied.get(it, 0) >= REPEATS for it in optimizers)
        ):
            self._trace.is_stopped = True
            raise StopProgram
        return result

    def _optimizers(self, graph: Any) -> List[Any]:
        return [it for it in self._trace.calls if it.name == APPLY_GRADIENTS and it.ops[-1].graph is graph]

    def _optimizers_in(self, effects: List[Any], feeds: Any) -> List[Any]:
        ops = ancestors(effects, feeds.__contains__, stop_at=op_types.INPUTS)
        return [it for it in self._trace.calls if it.name == APPLY_GRADIENTS and it.ops[-1] in ops]

    def _classify(self, fetches: List[Any], fed: Set[Any]) -> Optional[Tuple[List[Any], List[Any], List[Any]]]:
        """The outputs and effects of a run, and the tensors that its sources deliver; None for housekeeping."""
        outputs, effects, reached = [], [], set()
        for fetch in fetches:
            ops = ancestors([fetch], fed.__contains__, stop_at=op_types.INPUTS)
            if any(op.type in op_types.HOUSEKEEPING for op in ops):
                continue
            writers = [op for op in ops if op.type in op_types.WRITES]
            if any(map(is_initializer, writers)) or (not writers and variable_behind(fetch)):
                continue
            is_tensor = isinstance(fetch, tf.Tensor)
            if writers and (not is_tensor or fetch.op.type in op_types.WRITES or self._optimizers_in([fetch], fed)):
                effects.append(fetch)
            elif is_tensor and not all(map(_only_passes_data, ops)):
                outputs.append(fetch)
            reached |= ops
        sources = [it for op in reached if op.type in op_types.INPUTS for it in op.outputs if it not in fed]
        return (outputs, effects, sources) if outputs or effects else None


def _only_passes_data(op: Any) -> bool:
    return op.type in ("Const", "Fill", "ConcatV2") or op.type in op_types.INPUTS or op.type in op_types.ALIASES


def _save_weights(observed: Observed, session: Any, again: bool) -> None:
    """Note the values of the variables. One that is not initialized is left out, since no run has used it yet."""
    collections = (v1.GraphKeys.GLOBAL_VARIABLES, v1.GraphKeys.LOCAL_VARIABLES)
    variables = [variable.op for name in collections for variable in observed.graph.get_collection(name)]
    values = read_variables(session, (op for op in variables if again or op not in observed.weights))
    observed.weights.update((op, values[op.name]) for op in variables if op.name in values)
