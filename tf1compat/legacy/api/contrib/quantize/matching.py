"""Finding patterns of ops in a graph, as programs do that quantize layers of their own."""

import itertools
from typing import Dict, Iterable, Iterator, Optional, Sequence, Set, Tuple, Union

from tf1compat.aliases import Graph, Operation, Tensor
from tf1compat.legacy.api.contrib.quantize.edits import reroute

_PatternOrName = Union["Pattern", str]


class MatchResult:
    """The op that each part of a pattern matched, and the tensor by which the match reached it."""

    def __init__(self, found: Dict[_PatternOrName, Tuple[Operation, Optional[Tensor]]]) -> None:
        self.found = found

    def get_op(self, pattern_or_name: _PatternOrName) -> Optional[Operation]:
        return self.found.get(pattern_or_name, (None, None))[0]

    def get_tensor(self, pattern_or_name: _PatternOrName) -> Optional[Tensor]:
        return self.found.get(pattern_or_name, (None, None))[1]


class Pattern:
    def match(self, op: Operation, tensor: Optional[Tensor]) -> Optional[MatchResult]:
        raise NotImplementedError


class OpTypePattern(Pattern):
    """An op of one of the types "A|B", or of any for "*". With `inputs`, its own must match those."""

    def __init__(
        self,
        op_type: str,
        name: Optional[str] = None,
        inputs: Optional[Sequence[_PatternOrName]] = None,
        ordered_inputs: bool = True,
    ) -> None:
        self.name, self._types, self._is_ordered = name, op_type.split("|"), ordered_inputs
        self._inputs = [OpTypePattern(part) if isinstance(part, str) else part for part in inputs or ()]

    def match(self, op: Operation, tensor: Optional[Tensor]) -> Optional[MatchResult]:
        if {"*", op.type}.isdisjoint(self._types) or len(self._inputs) not in (0, len(op.inputs)):
            return None
        for patterns in [self._inputs] if self._is_ordered else itertools.permutations(self._inputs):
            inner = [pattern.match(given.op, given) for pattern, given in zip(patterns, op.inputs)]
            if all(inner):
                found = {key: value for result in inner if result for key, value in result.found.items()}
                return MatchResult({**found, self: (op, tensor), self.name or self: (op, tensor)})
        return None


class OneofPattern(Pattern):
    def __init__(self, sub_patterns: Sequence[Pattern]) -> None:
        self._patterns = sub_patterns

    def match(self, op: Operation, tensor: Optional[Tensor]) -> Optional[MatchResult]:
        return next(filter(None, (pattern.match(op, tensor) for pattern in self._patterns)), None)


class GraphMatcher:
    def __init__(self, pattern: Pattern) -> None:
        self._pattern = pattern

    def match_op(self, op: Operation) -> Optional[MatchResult]:
        return self._pattern.match(op, None)

    def match_ops(self, ops: Iterable[Operation]) -> Iterator[MatchResult]:
        return filter(None, map(self.match_op, ops))

    def match_graph(self, graph: Graph) -> Iterator[MatchResult]:
        return self.match_ops(graph.get_operations())


class InputToOps:
    """The users that each op has now, other than those that take gradients, optimize or summarize."""

    _SKIPPED = ("gradients/", "RMSProp/", "Adagrad/", "Const_", "HistogramSummary", "ScalarSummary")

    def __init__(self, graph: Graph) -> None:
        self._users: Dict[Operation, Set[Operation]] = {}
        for op in [op for op in graph.get_operations() if not op.name.startswith(self._SKIPPED)]:
            for tensor in op.inputs:
                self._users.setdefault(tensor.op, set()).add(op)

    def ConsumerOperations(self, producer_op: Operation) -> Set[Operation]:
        return set(self._users.get(producer_op, ()))


def RerouteTensor(t0: Tensor, t1: Tensor, can_modify: Optional[Iterable[Operation]] = None) -> int:
    """Give the users of `t1` the tensor `t0` instead, and return how many inputs have changed.

    An op that takes `t1` twice is among its consumers twice, and 1.15 counted its inputs each time.
    """
    allowed = set(t1.consumers() if can_modify is None else can_modify)
    users = [user for user in t1.consumers() if user in allowed]
    count = sum(tensor is t1 for user in users for tensor in user.inputs)
    reroute(t1, t0, allowed)
    return count
