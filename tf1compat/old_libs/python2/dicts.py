"""Dicts that iterate in Python 2's order.

They are real dicts, and looking up or setting a key runs none of this code. A real dict remembers the order in which
its keys came, so the table that gives the old order is brought up to date only when an order is asked for.
"""

import collections
import collections.abc
import copy
import copyreg
import itertools
import reprlib
import sys
from typing import (
    Any,
    Callable,
    Hashable,
    Iterable,
    Iterator,
    Mapping,
    Optional,
    Sequence,
    Tuple,
)

from tf1compat.old_libs.python2 import built_in, stands_for
from tf1compat.old_libs.python2.ordering import UPDATING, SlotTable, as_iterable
from tf1compat.source.python2.text import as_text

Pair = Tuple[Any, Any]

_NO_DEFAULT = object()


class _DictBase(dict):
    """The methods of `Dict` and `DefaultDict`. It has no slot for the table, so that it mixes with `defaultdict`."""

    __slots__ = ()

    def __init__(*args: Any, **keywords: Any) -> None:
        _DictBase.update(*args, **keywords)

    def __init_subclass__(cls) -> None:
        """Let a program's subclass of `dict` be copied by `__reduce__`, which keeps its attributes."""
        if cls.__module__ != __name__:
            for name in ("__copy__", "__deepcopy__"):
                if getattr(cls, name) is getattr(_DictBase, name):
                    setattr(cls, name, None)

    def __iter__(self) -> Iterator[Any]:
        return iter(table_of(self))

    def __delitem__(self, key: Hashable) -> None:
        _DictBase.pop(self, key)

    @reprlib.recursive_repr("{...}")
    def __repr__(self) -> str:
        return "{" + ", ".join(f"{key!r}: {value!r}" for key, value in _pairs(self)) + "}"

    def __reduce__(self) -> tuple:
        if type(self) is Dict:
            return dict, (), None, None, _pairs(self)
        return copyreg.__newobj__, (type(self),), _state(self), None, _pairs(self)  # type: ignore[attr-defined]

    def __copy__(self) -> Any:
        return self.copy()

    def __deepcopy__(self, memo: dict) -> Any:
        result = memo[id(self)] = self._new_empty()
        for key, value in _pairs(self):
            result[copy.deepcopy(key, memo)] = copy.deepcopy(value, memo)
        return result

    def _new_empty(self) -> Any:
        return type(self)()

    def keys(self) -> Any:
        return _Keys(self)

    def values(self) -> Any:
        return _Values(self)

    def items(self) -> Any:
        return _Items(self)

    iterkeys, viewkeys, viewvalues, viewitems = __iter__, keys, values, items

    def itervalues(self) -> Iterator[Any]:
        return iter(_Values(self))

    def iteritems(self) -> Iterator[Pair]:
        return _pairs(self)

    def has_key(self, key: Hashable) -> bool:
        return dict.__contains__(self, as_text(key))

    def update(*args: Any, **keywords: Any) -> None:
        self, *sources = args  # A keyword may be named "self".
        if len(sources) > 1:
            raise TypeError(f"update expected at most 1 argument, got {len(sources)}")
        for source in sources:
            _merge(self, source)
        if keywords:
            _merge(self, of_call(keywords))

    def copy(self) -> "Dict":
        return Dict(self)

    def pop(self, key: Hashable, default: object = _NO_DEFAULT) -> Any:
        key = as_text(key)
        if dict.__contains__(self, key):
            with UPDATING:
                table_of(self).remove(key)
                return dict.pop(self, key)
        if default is _NO_DEFAULT:
            raise KeyError(key)
        return default

    def popitem(self) -> Pair:
        if not dict.__len__(self):
            raise KeyError("popitem(): dictionary is empty")
        key = table_of(self).next_to_pop()
        return key, _DictBase.pop(self, key)

    def clear(self) -> None:
        dict.clear(self)
        _start_table(self)

    @classmethod
    def fromkeys(cls, keys: Iterable[Hashable], value: Any = None) -> Any:
        result = cls()
        for key in as_iterable(keys):
            result[as_text(key)] = value
        if cls is Dict and built_in(type(keys)) in (dict, set, frozenset):  # Its size was known beforehand.
            table = _start_table(result)
            table.resize(len(result) // 2 * 3)
            table.insert(dict.keys(result), may_grow=False)
        return result


@stands_for(dict)
class Dict(_DictBase):
    __slots__ = ("__table__",)


@stands_for(collections.defaultdict)
class DefaultDict(_DictBase, collections.defaultdict):
    __slots__ = ("__table__",)

    def __init__(self, default_factory: Optional[Callable[[], object]] = None, *args: Any, **keywords: Any) -> None:
        collections.defaultdict.__init__(self, default_factory)
        _DictBase.update(self, *args, **keywords)

    def __missing__(self, key: Hashable) -> Any:
        return self[as_text(key)] if isinstance(key, bytes) else collections.defaultdict.__missing__(self, key)

    def __repr__(self) -> str:
        return f"defaultdict({self.default_factory!r}, {super().__repr__()})"

    def __reduce__(self) -> tuple:
        return built_in(type(self)), (built_in(self.default_factory),), None, None, _pairs(self)

    def copy(self) -> Any:
        return type(self)(self.default_factory, self)

    def _new_empty(self) -> Any:
        return type(self)(self.default_factory)


@stands_for(collections.Counter)
class Counter(collections.Counter, Dict):
    """Python 2's Counter. `most_common` breaks ties by the order of the items, so it needs no change."""

    def __init__(*args: Any, **keywords: Any) -> None:
        self, *sources = args
        self.update(*sources)
        if keywords:
            self.update(passed_on(keywords))

    def __missing__(self, key: Hashable) -> int:
        return self[as_text(key)] if isinstance(key, bytes) else 0

    def __reduce__(self) -> tuple:
        return built_in(type(self)), (Dict(self),)

    def __deepcopy__(self, memo: dict) -> "Counter":
        return type(self)(copy.deepcopy(Dict(self), memo))

    def update(*args: Any, **keywords: Any) -> None:
        self, *sources = args
        for source in (*sources, inserted(keywords.items())):
            if not isinstance(source, collections.abc.Mapping):
                source = as_iterable(source)
            if source is not None:
                collections.Counter.update(self, source)

    def __add__(self, other: Any) -> Any:
        return _counter_of(super().__add__(other))

    def __sub__(self, other: Any) -> Any:
        return _counter_of(super().__sub__(other))

    def __or__(self, other: Any) -> Any:
        return _counter_of(super().__or__(other))

    def __and__(self, other: Any) -> Any:
        return _counter_of(super().__and__(other))

    # These made a new counter.
    __iadd__, __isub__, __ior__, __iand__ = __add__, __sub__, __or__, __and__


class _Keys(collections.abc.KeysView):
    _mapping: _DictBase

    def __iter__(self) -> Iterator[Any]:
        return iter(table_of(self._mapping))


class _Values(collections.abc.ValuesView):
    _mapping: _DictBase

    def __iter__(self) -> Iterator[Any]:
        return map(dict.get.__get__(self._mapping), table_of(self._mapping))


class _Items(collections.abc.ItemsView):
    _mapping: _DictBase

    def __iter__(self) -> Iterator[Pair]:
        return _pairs(self._mapping)


def display(entries: Sequence[Pair]) -> Dict:
    """Build `{key: value, ...}` from pairs of value and key, since Python 2 evaluated them in that order."""
    result = comprehension(entries)
    if len(entries) > 5:
        _start_table(result).resize(min(len(entries), 0xFFFF))
    return result


def comprehension(entries: Iterable[Pair]) -> Dict:
    """Build `{key: value for ...}` from pairs of value and key."""
    return inserted({as_text(key): value for value, key in entries}.items())


def inserted(pairs: Iterable[Pair]) -> Dict:
    """Return the dict that results from setting these keys one by one."""
    result = Dict.__new__(Dict)
    dict.update(result, pairs)
    return result


def of_call(keywords: Mapping[str, Any]) -> Dict:
    """Return the dict in which keywords went to a class or a builtin. It was filled from the last to the first."""
    return inserted(reversed(list(keywords.items())))


def passed_on(keywords: Mapping[str, Any]) -> Dict:
    """Return the dict in which keywords reached `update` from the constructor of a class written in Python."""
    return inserted(inserted(of_call(keywords).items()).items())


def table_of(mapping: dict) -> SlotTable:
    """Return the table of a dict, with the keys that were set since the last call. A library's dict gets a new one."""
    with UPDATING:
        try:
            table = object.__getattribute__(mapping, "__table__")
        except AttributeError:
            table = _start_table(mapping)
        if len(table) > dict.__len__(mapping):  # Code written in C has deleted keys behind our back.
            table = _start_table(mapping)
        if len(table) < dict.__len__(mapping):
            table.insert(_last_keys(mapping, dict.__len__(mapping) - len(table)))
        return table


def _start_table(mapping: dict) -> SlotTable:
    table = SlotTable()
    if isinstance(mapping, _DictBase):
        object.__setattr__(mapping, "__table__", table)  # A subclass may turn attributes into items.
    return table


def _last_keys(mapping: dict, count: int) -> Sequence[Hashable]:
    if sys.version_info < (3, 8):
        return list(dict.keys(mapping))[-count:]
    return list(itertools.islice(reversed(dict.keys(mapping)), count))[::-1]


def _pairs(mapping: dict) -> Iterator[Pair]:
    table = table_of(mapping)
    return zip(table, map(dict.get.__get__(mapping), table))


def _merge(target: dict, source: Any) -> None:
    if issubclass(type(source), dict):  # A proxy of a dict passes `isinstance` too.
        if dict.__len__(source):
            pairs = list(_pairs(source))
            table_of(target).reserve(len(pairs))
            dict.update(target, pairs)
    elif hasattr(source, "keys"):
        dict.update(target, source)
    else:
        dict.update(target, ((as_text(key), value) for key, value in source))


def _state(mapping: Any) -> object:
    """Return what a pickle or a copy keeps of a subclass's instance besides its items."""
    if hasattr(getattr(type(mapping), "__getstate__", None), "__code__"):
        return mapping.__getstate__()
    return vars(mapping) if type(mapping).__dictoffset__ and vars(mapping) else None


def _counter_of(counts: Mapping) -> Any:
    if counts is NotImplemented:
        return counts
    result = Counter()
    dict.update(result, counts.items())
    return result
