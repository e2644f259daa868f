"""Pairing the variables, feeds or draws of two versions of a program, whose names need not agree."""

import re
from collections import Counter, defaultdict
from typing import Any, Callable, Dict, Hashable, List, NamedTuple, Sequence, Tuple


class Candidate(NamedTuple):
    name: str
    #: What two candidates must share to be paired, such as shape and dtype.
    kind: Hashable
    item: Any


class Pairing(NamedTuple):
    """The items that were paired, and those left over on each side."""

    pairs: List[Tuple[Any, Any]]
    only_left: List[Any]
    only_right: List[Any]


def pair(left: Sequence[Candidate], right: Sequence[Candidate]) -> Pairing:
    """Pair candidates of one kind by name as far as names can be trusted, and the rest in the order given."""
    groups: Dict[Hashable, Tuple[List[Candidate], List[Candidate]]] = defaultdict(lambda: ([], []))
    for side, candidates in enumerate((left, right)):
        for candidate in candidates:
            groups[candidate.kind][side].append(candidate)

    result = Pairing([], [], [])
    for ours, theirs in groups.values():
        key = _telling_part(ours, theirs)
        counts = Counter(key(it.name) for it in ours), Counter(key(it.name) for it in theirs)
        alike: Dict[Any, Tuple[List[Any], List[Any]]] = defaultdict(lambda: ([], []))
        for side, candidates in enumerate((ours, theirs)):
            for candidate in candidates:
                part = key(candidate.name)
                alike[part if counts[0][part] == counts[1][part] else None][side].append(candidate.item)
        for first, second in alike.values():
            result.pairs.extend(zip(first, second))
            result.only_left.extend(first[len(second) :])
            result.only_right.extend(second[len(first) :])
    return result


def _telling_part(ours: List[Candidate], theirs: List[Candidate]) -> Callable[[str], Hashable]:
    """The longest ending of names that both sides share throughout, else the last word without its number.

    One shared name proves nothing, since numbers come from counters: dense_1 is the second layer of
    (dense, dense_1) and the first of (dense_1, dense_2).
    """
    for length in range(max(it.name.count("/") for it in ours + theirs) + 1, 0, -1):

        def ending(name: str, length: int = length) -> Hashable:
            return tuple(name.split("/")[-length:])

        if Counter(ending(it.name) for it in ours) == Counter(ending(it.name) for it in theirs):
            return ending
    return lambda name: re.sub(r"_\d+\b", "", name.rpartition("/")[2])
