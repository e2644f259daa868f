"""How code in one place can name an object or a variable that was made in another."""

import collections
from typing import Deque, Dict, Hashable, Iterator, List, NamedTuple, Optional, Set, Tuple, Union

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import ANY_KEY, KEYS, Cell, Frame, Object
from tf1compat.port.files import File

#: What a Keras layer has itself, and so cannot be an attribute of the user's.
_KERAS_ATTRIBUTES = """activity_regularizer add_loss add_weight autocast build built call compute_dtype dtype
    dtype_policy input input_dtype input_spec layers losses metrics metrics_variables
    non_trainable_variables non_trainable_weights output path scope_name supports_masking
    trainable trainable_variables trainable_weights variable_dtype variables weights"""
KERAS_ATTRIBUTES = frozenset(_KERAS_ATTRIBUTES.split())


class Place(NamedTuple):
    """Where generated code stands: inside `frame`, or else as a method of the class of `instance`."""

    frame: Frame
    instance: Optional[Object] = None

    @property
    def file(self) -> File:
        return self.frame.file

    def sees(self, frame: Frame) -> bool:
        """Return whether the variables of `frame` are in scope here."""
        return frame in self.frame.enclosing() and (frame is not self.frame or self.instance is None)


def method_place(frame: Frame) -> Place:
    """Return the place of a new method beside the one that `frame` is a call of."""
    return Place(frame, frame.receiver)


class Attributes:
    """The variables of methods that are also kept on `self`, so that other methods can read them."""

    def __init__(self) -> None:
        self.promoted: Dict[cst.CSTNode, Dict[str, str]] = collections.defaultdict(dict)
        self._taken: Dict[cst.CSTNode, Set[str]] = {}

    def new(self, frame: Frame, wanted: str) -> str:
        """Return a name that no attribute or method of the class of `frame` has, and reserve it."""
        assert frame.receiver
        lineage = frame.receiver.lineage()
        taken = self._taken.setdefault(lineage[-1].frame.node, set())
        existing = set(_keys(frame.receiver)).union(*(_keys(cls.frame) for cls in lineage))
        name = syntax.unused_name(wanted, taken | existing | KERAS_ATTRIBUTES | {"name"})
        taken.add(name)
        return name

    def of(self, frame: Frame, variable: str) -> str:
        """Return the attribute that holds `variable` of the method call `frame`."""
        assert frame.receiver
        definitions = frame.cell(variable).definitions
        for key, cell in frame.receiver.cells.items():
            is_last = all(
                isinstance(outer, cst.With) for outer in frame.file.control_around(definitions[-1].statement.node)
            )
            if len(cell.definitions) == 1 and (len(definitions) == 1 or is_last):
                kept, original = cell.definitions[0], definitions[-1]
                is_copy = kept.source and kept.source.definitions == {original}
                if is_copy or (
                    kept.statement is original.statement and kept.expression is original.expression is not None
                ):
                    if kept.statement.file.control_around(
                        kept.statement.node
                    ) == original.statement.file.control_around(original.statement.node):
                        return str(key)
        if variable not in self.promoted[frame.node]:
            self.promoted[frame.node][variable] = self.new(frame, variable)
        return self.promoted[frame.node][variable]


def _keys(owner: Union[Frame, Object]) -> List[str]:
    return [str(key) for key, cell in owner.cells.items() if cell.definitions]


def self_name(frame: Frame) -> str:
    return syntax.parameters_of(frame.node)[0].name.value


class Paths:
    def __init__(self, attributes: Attributes, frames: List[Frame]) -> None:
        self.attributes = attributes
        self._calls: Dict[Object, List[Frame]] = collections.defaultdict(list)
        self._counts = collections.Counter(frame.node for frame in frames)
        for frame in frames:
            if frame.receiver:
                self._calls[frame.receiver].append(frame)

    def reaches(self, place: Place, target: Union[Object, Frame]) -> bool:
        return self._search(place, target) is not None

    def to(self, place: Place, target: Union[Object, Frame]) -> Optional[str]:
        """Return an expression for an instance, a container or a module."""
        cells = self._search(place, target)
        return None if cells is None else self._spell(place, cells)

    def holder_of(self, place: Place, cell: Cell) -> Union[Object, Frame, None]:
        """Return what `place` has to reach in order to name `cell`, or None if the cell is in its scope."""
        owner = cell.owner
        if isinstance(owner, Frame) and place.sees(owner):
            return None
        return owner.receiver if isinstance(owner, Frame) and owner.receiver else owner

    def to_cell(self, place: Place, cell: Cell) -> Optional[str]:
        holder = self.holder_of(place, cell)
        cells = [] if holder is None else self._search(place, holder)
        return None if cells is None else self._spell(place, [*cells, cell])

    def _spell(self, place: Place, cells: List[Cell]) -> str:
        text = self_name(place.frame) if place.instance else ""
        for cell in cells:
            owner = cell.owner
            if isinstance(owner, Frame) and place.sees(owner) and cell is cells[0]:
                text = str(cell.key)
            elif isinstance(owner, Frame) and owner.receiver:
                text += f".{self.attributes.of(owner, str(cell.key))}"
            elif isinstance(owner, Frame) or owner.is_instance:
                text += f".{cell.key}"
            else:
                text += f"[{syntax.code(syntax.string(cell.key)) if isinstance(cell.key, str) else cell.key}]"
        return text

    def _is_sure(self, place: Place, cell: Cell, held: Hashable) -> bool:
        """An instance that a module holds may not be there yet, or not be the one that a function's call is for."""
        frame = place.frame
        if (
            cell.owner is frame
            or not getattr(cell.owner, "is_module", False)
            or not getattr(held, "is_instance", False)
        ):
            return True
        return self._counts[frame.node] == 1 and (
            not frame.receiver or (cell.definitions[0].statement.last < frame.order and held is not frame.receiver)
        )

    def _search(self, place: Place, target: Union[Object, Frame]) -> Optional[List[Cell]]:
        """Return the shortest chain of cells that leads from `place` to `target`."""
        pending: Deque[Tuple[Hashable, List[Cell]]] = collections.deque(
            [(place.instance, [])] if place.instance else []
        )
        for frame in place.frame.enclosing():
            if place.sees(frame):
                pending += [(held, [cell]) for cell, held in _held_by(frame) if self._is_sure(place, cell, held)]
        seen: Set[Hashable] = set()
        while pending:
            owner, cells = pending.popleft()
            if owner is target:
                return cells
            if isinstance(owner, (Object, Frame)) and owner not in seen:
                seen.add(owner)
                holders = [owner, *(self._calls[owner] if isinstance(owner, Object) else ())]
                pending += [(held, [*cells, cell]) for holder in holders for cell, held in _held_by(holder)]
        return None


def _held_by(owner: Union[Frame, Object]) -> Iterator[Tuple[Cell, Hashable]]:
    for key, cell in owner.cells.items():
        if isinstance(key, (str, int)) and key not in (ANY_KEY, KEYS):
            for definition in cell.definitions:
                yield from ((cell, held) for held in definition.value if isinstance(held, (Object, Frame)))
