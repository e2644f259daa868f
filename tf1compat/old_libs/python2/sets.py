"""Sets that iterate in Python 2's order.

They are real sets, and testing for a member runs none of this code. New members wait in a list until an order is
asked for. An operator visits its operands as CPython 2.7 did, since that decides the order of its result.
"""

import copy
import reprlib
from typing import AbstractSet, Any, Hashable, Iterable, Iterator, List

from tf1compat.old_libs.python2 import built_in, dicts, stands_for
from tf1compat.old_libs.python2.ordering import UPDATING, SlotTable, as_iterable
from tf1compat.source.python2.text import as_text


def _operator(method_name: str, reflected: bool = False, in_place: bool = False) -> Any:
    """Return the operator that does what a method does, but only between sets."""

    def operate(self: object, other: object) -> Any:
        if not isinstance(other, (set, frozenset)):
            return NotImplemented
        if reflected:  # The left operand is a library's set.
            self, other = (Set if isinstance(other, set) else FrozenSet)(other), self
        result = getattr(Set if in_place else _SetBase, method_name)(self, other)
        return self if in_place else result

    return operate


class _SetBase:
    """What `Set` and `FrozenSet` share."""

    __slots__ = ()
    _table: SlotTable
    _waiting: List[Hashable]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._current_table())

    @reprlib.recursive_repr("set(...)")
    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self)!r})"

    def __reduce__(self) -> tuple:
        return built_in(type(self)), (list(self),), getattr(self, "__dict__", None)

    def __copy__(self) -> Any:
        return self.copy() if type(self) is Set else self._rebuilt(list(self), getattr(self, "__dict__", {}))

    def __deepcopy__(self, memo: dict) -> Any:
        return self._rebuilt(*copy.deepcopy((list(self), getattr(self, "__dict__", {})), memo))

    def copy(self) -> Any:
        return self._with_members_of(Set(self))

    def union(self, *others: Iterable[Hashable]) -> Any:
        result = Set(self)
        result.update(*(other for other in others if other is not self))
        return self._with_members_of(result)

    def intersection(self, *others: Iterable[Hashable]) -> Any:
        result: Any = self if others else Set(self)
        for other in others:
            result = _intersection(result, other)
        return self._with_members_of(result)

    def difference(self, *others: Iterable[Hashable]) -> Any:
        if others and _has_table(others[0]):
            result = Set([member for member in self if member not in others[0]])
            others = others[1:]
        else:
            result = Set(self)
        result.difference_update(*others)
        return self._with_members_of(result)

    def symmetric_difference(self, other: Iterable[Hashable]) -> Any:
        result = Set(other)
        result.symmetric_difference_update(self)
        return self._with_members_of(result)

    __or__, __ror__ = _operator("union"), _operator("union", reflected=True)
    __and__, __rand__ = _operator("intersection"), _operator("intersection", reflected=True)
    __sub__, __rsub__ = _operator("difference"), _operator("difference", reflected=True)
    __xor__, __rxor__ = _operator("symmetric_difference"), _operator("symmetric_difference", reflected=True)

    def _current_table(self) -> SlotTable:
        with UPDATING:
            if self._waiting:
                self._table.insert(self._waiting)
                self._waiting.clear()
            members: Any = super()
            if len(self._table) != members.__len__():  # Code written in C has changed the set behind our back.
                self._table.clear()
                self._table.insert(as_iterable(set(members.__iter__())))
            return self._table

    def _with_members_of(self, source: "Set") -> Any:
        """Return a set of this one's class that takes over the members of `source`, and their order."""
        if type(self) is Set:
            return source
        if isinstance(self, frozenset):
            result: Any = frozenset.__new__(type(self), source)
        else:
            result = set.__new__(type(self))
            set.update(result, source)
        result._table, result._waiting = source._table, source._waiting
        return result

    def _rebuilt(self, members: List[Hashable], attributes: dict) -> Any:
        result = type(self)(members)  # type: ignore[call-arg]
        if attributes:
            vars(result).update(attributes)
        return result


@stands_for(set)
class Set(_SetBase, set):
    __slots__ = ("_table", "_waiting")

    def __new__(cls, *args: Any, **keywords: Any) -> "Set":
        self = super().__new__(cls)
        self._table, self._waiting = SlotTable(), []
        return self

    def __init__(self, members: Iterable[Hashable] = ()) -> None:
        if set.__len__(self):
            Set.clear(self)
        Set.update(self, members)

    def add(self, member: Hashable) -> None:
        member = as_text(member)
        if not set.__contains__(self, member):
            set.add(self, member)
            self._waiting.append(member)

    def update(self, *others: Iterable[Hashable]) -> None:
        for other in others:
            if _has_table(other) and len(other):  # type: ignore[arg-type]
                if other is self:
                    continue
                self._current_table().reserve(len(other))  # type: ignore[arg-type]
            new = list(dict.fromkeys(as_iterable(other)))
            if any(issubclass(cls, bytes) for cls in set(map(type, new))):
                new = list(dict.fromkeys(map(as_text, new)))
            if set.__len__(self):
                new = [member for member in new if not set.__contains__(self, member)]
            set.update(self, new)
            self._waiting += new

    def discard(self, member: Hashable) -> None:
        member = frozenset(member) if isinstance(member, set) else as_text(member)
        if set.__contains__(self, member):
            with UPDATING:
                self._current_table().remove(member)
                set.discard(self, member)

    def remove(self, member: Hashable) -> None:
        if not set.__contains__(self, as_text(member)):
            raise KeyError(member)
        Set.discard(self, member)

    def pop(self) -> Any:
        if not set.__len__(self):
            raise KeyError("pop from an empty set")
        with UPDATING:
            member = self._current_table().next_to_pop()
            Set.discard(self, member)
        return member

    def clear(self) -> None:
        set.clear(self)
        self._table, self._waiting = SlotTable(), []

    def intersection_update(self, *others: Iterable[Hashable]) -> None:
        result = _SetBase.intersection(self, *others)
        set.clear(self)
        set.update(self, result)
        self._table, self._waiting = result._table, result._waiting

    def difference_update(self, *others: Iterable[Hashable]) -> None:
        for other in others:
            if other is self:
                Set.clear(self)
                continue
            for member in other if _has_table(other) else as_iterable(other):
                Set.discard(self, member)
            self._current_table().drop_deleted()

    def symmetric_difference_update(self, other: Iterable[Hashable]) -> None:
        if other is self:
            Set.clear(self)
            return
        for member in as_iterable(other if _has_table(other) else Set(other)):
            (Set.discard if set.__contains__(self, member) else Set.add)(self, member)

    __ior__ = _operator("update", in_place=True)
    __iand__ = _operator("intersection_update", in_place=True)
    __isub__ = _operator("difference_update", in_place=True)
    __ixor__ = _operator("symmetric_difference_update", in_place=True)


@stands_for(frozenset)
class FrozenSet(_SetBase, frozenset):
    __slots__ = ("_table", "_waiting")

    def __new__(cls, members: Iterable[Hashable] = ()) -> "FrozenSet":
        if cls is FrozenSet and type(members) is FrozenSet:
            return members
        return frozenset.__new__(cls)._with_members_of(Set(members))

    def copy(self) -> Any:
        return self if type(self) is FrozenSet else super().copy()


def in_order_of_arrival(members: AbstractSet[Hashable]) -> List[Hashable]:
    """Return the members of a set in an order that builds the same set again, if it has only just been made."""
    if isinstance(members, _SetBase) and len(members._waiting) == len(members):
        return list(members._waiting)
    return list(members)


def _has_table(members: object) -> bool:
    """Return whether CPython took these members straight from their hash table."""
    return isinstance(members, (set, frozenset)) or type(members) in (dict, dicts.Dict)


def _intersection(left: AbstractSet[Hashable], right: object) -> Set:
    if right is left:
        return Set(left)
    if isinstance(right, (set, frozenset)) and len(right) > len(left):
        left, right = right, left
    return Set([member for member in as_iterable(right) if as_text(member) in left])
