"""Pairing the variables, feeds or random ops of two versions of a program, whose names need not agree."""

import functools
import re
from collections import Counter
from typing import Any, Callable, Hashable, List, NamedTuple, Optional, Sequence, Tuple


class Candidate(NamedTuple):
    name: str
    #: What two candidates must share to be paired, such as shape and dtype.
    key: Hashable
    item: Any


class Pairing(NamedTuple):
    """The items that were paired, and those of each list that were left over."""

    pairs: List[Tuple[Any, Any]]
    only_left: List[Any]
    only_right: List[Any]


def pair(left: Sequence[Candidate], right: Sequence[Candidate]) -> Pairing:
    """Pair candidates that share a key: by name as far as names can be trusted, and the rest in the order given."""
    pairing = Pairing([], [], [])
    for same_key in _grouped(left, right, lambda candidate: candidate.key):
        for lefts, rights in _grouped(*same_key, _name_matcher(*same_key)):
            pairing.pairs.extend((one.item, other.item) for one, other in zip(lefts, rights))
            pairing.only_left.extend(candidate.item for candidate in lefts[len(rights) :])
            pairing.only_right.extend(candidate.item for candidate in rights[len(lefts) :])
    return pairing


def _grouped(
    left: Sequence[Candidate], right: Sequence[Candidate], label: Callable[[Candidate], Hashable]
) -> List[Tuple[List[Candidate], List[Candidate]]]:
    """Return, for each label, the candidates of both lists that have it."""
    groups: dict = {}
    for index, candidates in enumerate((left, right)):
        for candidate in candidates:
            groups.setdefault(label(candidate), ([], []))[index].append(candidate)
    return list(groups.values())


def _name_matcher(left: List[Candidate], right: List[Candidate]) -> Callable[[Candidate], Optional[str]]:
    """Return a function that gives the part of a candidate's name to pair it by, or None if no part can be trusted.

    That is the longest ending on which both lists agree throughout, or else the last word without its number, if
    both lists have it equally often. One shared name proves nothing, since numbers come from counters: dense_1 is
    the second layer of (dense, dense_1) and the first of (dense_1, dense_2).
    """
    for length in range(max(candidate.name.count("/") for candidate in left + right) + 1, 0, -1):
        ending = functools.partial(_ending, length=length)
        if Counter(map(ending, left)) == Counter(map(ending, right)):
            return ending
    shared = dict(Counter(map(_last_word, left)).items() & Counter(map(_last_word, right)).items())
    return lambda candidate: _last_word(candidate) if _last_word(candidate) in shared else None


def _ending(candidate: Candidate, length: int) -> str:
    return "/".join(candidate.name.split("/")[-length:])


def _last_word(candidate: Candidate) -> str:
    return re.sub(r"_\d+\b", "", _ending(candidate, 1))
