"""A log of what each call of `tf.gradients` was asked for and built, which the graph alone does not show."""

import contextlib
import threading
import weakref
from dataclasses import dataclass, field
from typing import Any, ContextManager, Dict, Iterator, List, MutableMapping, NamedTuple, Optional, Sequence, Tuple

from tf1compat._tf import backward_pass, tf
from tf1compat._tf.interpreting import op_count
from tf1compat.aliases import Graph, Operation, Tensor
from tf1compat.graph.nodes import OpNode

#: A tensor, an IndexedSlices or None.
Gradient = Any
#: The names of the tensors that make up a gradient: none, one, or the values and indices of an IndexedSlices.
Parts = Tuple[str, ...]


class GradientStep(NamedTuple):
    """One call of an op's gradient function."""

    upstream: List[Parts]
    results: List[Parts]
    #: The ops that it made have a greater serial number.
    start: int
    #: The `dense_shape` of each upstream gradient that is sparse, by position.
    shapes: Dict[int, str]


@dataclass
class GradientCall:
    """One call of `tf.gradients`."""

    stopped_ops: List[str]
    ys: List[Parts] = field(default_factory=list)
    cotangents: List[Parts] = field(default_factory=list)
    #: The gradient for each of the `xs`.
    results: Dict[str, Parts] = field(default_factory=dict)
    #: By the name of the forward op, in the order of the backward pass.
    steps: Dict[str, GradientStep] = field(default_factory=dict)
    #: The ops of the backward graph have a serial number above `start` and up to `end`.
    start: int = 0
    end: int = 0

    def built(self, node: OpNode) -> bool:
        """Return whether the op belongs to the backward graph of this call."""
        return self.start < node.serial <= self.end


class GradientLog:
    """The calls made while `recording`, for each graph. They hold names only, so a dropped graph is freed."""

    def __init__(self) -> None:
        self._calls: MutableMapping[Graph, List[GradientCall]] = weakref.WeakKeyDictionary()
        self._thread = threading.local()

    def __getitem__(self, graph: Graph) -> List[GradientCall]:
        return self._calls.setdefault(graph, [])

    def recording(self) -> ContextManager[None]:
        return backward_pass.listening(self._around, self._seeded, self._stepped, self._found)

    @contextlib.contextmanager
    def _around(self, stop_gradients: Sequence[Tensor]) -> Iterator[None]:
        # A gradient function may itself call tf.gradients.
        outer: Optional[GradientCall] = getattr(self._thread, "call", None)
        self._thread.call = GradientCall([tensor.op.name for tensor in stop_gradients])
        try:
            yield
        finally:
            self._thread.call = outer

    def _seeded(self, ys: Sequence[Tensor], cotangents: Sequence[Tensor], start: int) -> None:
        call = self._thread.call
        call.ys, call.cotangents = [_parts(y) for y in ys], [_parts(cotangent) for cotangent in cotangents]
        call.start, call.end = start, op_count(ys[0].graph) if ys else start

    def _stepped(self, op: Operation, upstream: Sequence[Gradient], results: Sequence[Gradient]) -> None:
        call = self._thread.call
        sparse = {index: getattr(gradient, "dense_shape", None) for index, gradient in enumerate(upstream)}
        shapes = {index: shape.name for index, shape in sparse.items() if shape is not None}
        call.steps[op.name] = GradientStep([*map(_parts, upstream)], [*map(_parts, results)], call.end, shapes)
        call.end = op_count(op.graph)

    def _found(self, x: Tensor, gradient: Gradient) -> None:
        call = self._thread.call
        if not call.results:
            self[x.graph].append(call)
        call.results[x.name] = _parts(gradient)
        call.end = op_count(x.graph)


def _parts(gradient: Gradient) -> Parts:
    if isinstance(gradient, tf.IndexedSlices):
        return gradient.values.name, gradient.indices.name
    return (gradient.name,) if isinstance(gradient, tf.Tensor) else ()
