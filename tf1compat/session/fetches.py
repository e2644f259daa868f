"""Flattening a nest of fetches, and putting the results back in its form, as `Session.run` does."""

import collections
from typing import Any, Iterator, List

_MAPPINGS = (dict, collections.OrderedDict)


def flatten(fetches: Any, leaves: List[Any]) -> None:
    kind = type(fetches)
    if kind is list or kind is tuple or kind in _MAPPINGS or _is_namedtuple(kind):
        for fetch in fetches.values() if kind in _MAPPINGS else fetches:
            flatten(fetch, leaves)
    else:
        leaves.append(fetches)


def rebuild(fetches: Any, results: Iterator[Any]) -> Any:
    kind = type(fetches)
    if kind is list:
        return [rebuild(fetch, results) for fetch in fetches]
    if kind is tuple:
        return tuple([rebuild(fetch, results) for fetch in fetches])
    if kind in _MAPPINGS:
        return kind([(key, rebuild(fetch, results)) for key, fetch in fetches.items()])
    if _is_namedtuple(kind):
        return kind(*[rebuild(fetch, results) for fetch in fetches])
    return next(results)


def _is_namedtuple(kind: type) -> bool:
    return issubclass(kind, tuple) and hasattr(kind, "_fields")
