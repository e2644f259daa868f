"""What a statement needs when it runs in a step: the results of other statements, and values from the setup."""

import dataclasses
from dataclasses import dataclass, field
from typing import AbstractSet, Dict, FrozenSet, Iterator, List, NamedTuple, Optional, Sequence, Tuple

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import (
    NOTHING,
    RESULT,
    UNKNOWN,
    Cell,
    Definition,
    Frame,
    Function,
    Object,
    Read,
    Role,
    Statement,
    Value,
    nodes_in,
    of_type,
)
from tf1compat.port.files import File
from tf1compat.port.plan.stages import Stages, only_ops
from tf1compat.port.prepare.names import NewName


class Use(NamedTuple):
    """An expression whose value a step keeps in the local variable for `slot`."""

    node: cst.CSTNode
    slot: Cell
    definitions: FrozenSet[Definition]
    #: The statements that fill the value, if it is a container.
    fillers: FrozenSet[Statement] = frozenset()


@dataclass
class Needs:
    uses: List[Use] = field(default_factory=list)
    #: Reads of variables that keep their value from the setup.
    captured: List[Read] = field(default_factory=list)
    #: Statements of the setup that are run again beside this one, since their values do not last until the step.
    replayed: Dict[Statement, List[Read]] = field(default_factory=dict)
    #: Expressions that stand for ops, which the step runs for their own sake.
    ops: List[cst.CSTNode] = field(default_factory=list)
    #: Reads of attributes that the program may change from one run to the next.
    changing: List[Read] = field(default_factory=list)
    #: The inputs whose specs a function that the statement calls reads from attributes.
    looked_up: List[Definition] = field(default_factory=list)
    #: The attributes from which such a function reads tensors, each with the slot that the step sets it from.
    shared: Dict[Cell, Cell] = field(default_factory=dict)


class Uses:
    def __init__(self, stages: Stages, excluded: AbstractSet[Object] = frozenset()) -> None:
        self.stages = stages
        #: Objects that an expression may stand for, but does not in the run at hand.
        self._excluded = excluded
        #: Reads of tensors for which a step has no variable.
        self.unresolved: List[Read] = []
        #: Expressions that need a variable of their own before a step can use them, with a name for it.
        self.to_name: Dict[Tuple[File, cst.CSTNode], NewName] = {}
        self._needs: Dict[Statement, Needs] = {}

    def of(self, statement: Statement) -> Needs:
        if statement not in self._needs:
            self._needs[statement] = Needs()
            self._gather(statement, syntax.header_of(statement.node), self._needs[statement])
        return self._needs[statement]

    def of_expression(self, statement: Statement, node: cst.CSTNode) -> Needs:
        needs = Needs()
        self._gather(statement, [node], needs)
        return needs

    def _gather(self, statement: Statement, parts: Sequence[cst.CSTNode], needs: Needs) -> None:
        reads = dict(statement.reads)
        # What a lambda or a nested function reads from around it, the statement that defines it needs.
        for inner in self._inner_statements(statement):
            for node, read in inner.reads.items():
                if any(self.stages.is_visible(known.statement.frame) for known in read.definitions):
                    if not all(
                        statement.file.contains(statement.node, known.statement.node) for known in read.definitions
                    ):
                        reads.setdefault(node, read)
        if isinstance(statement.node, cst.FunctionDef) and not any(self._inner_statements(statement)):
            reads.update(_reads_of_uncalled_function(statement))
        for part in parts:
            self._visit(statement, part, reads, needs)
        for inner in self.stages.called_whole(statement):
            for read in inner.reads.values() if inner is not statement else ():
                self._replay_hidden_function(statement, read, needs)
                if read.node in self.stages.looked_up:
                    needs.looked_up += self._inputs_in(read)
                elif read.node in self.stages.shared:
                    self._share(read, needs)

    def _share(self, read: Read, needs: Needs) -> None:
        use = self.resolve(read)
        if use:
            needs.uses.append(use)
            needs.shared.update(dict.fromkeys((known.cell for known in read.definitions), use.slot))
        else:
            self.unresolved.append(read)

    def _inputs_in(self, read: Read) -> Iterator[Definition]:
        for node in sorted(nodes_in(read.value), key=lambda node: node.order):
            holders = (known for known in node.statement.definitions.values() if node in nodes_in(known.value))
            yield from [known for known in holders if isinstance(known.cell.key, str) and self.is_input(known)][:1]

    def _inner_statements(self, statement: Statement) -> Iterator[Statement]:
        for node in syntax.walk(statement.node) if not isinstance(statement.node, syntax.CONTROL) else ():
            for inner in self.stages.contexts.get(node, ()):
                if inner.frame is not statement.frame and statement.frame in inner.frame.enclosing():
                    yield inner

    def _replay_hidden_function(self, statement: Statement, read: Read, needs: Needs) -> None:
        """A function of this module that reads the step's tensors as globals has to be defined inside the step."""
        for function in of_type(read.value, Function):
            definer = statement.frame.statements.get(function.node) if function.parent is statement.frame else None
            if definer and statement.frame.is_module and self.of(definer).uses:
                needs.replayed.setdefault(definer, []).append(read)

    def _visit(self, statement: Statement, node: cst.CSTNode, reads: Dict[cst.CSTNode, Read], needs: Needs) -> None:
        read = reads.get(node)
        value = read.value if read else statement.values.get(node, NOTHING)
        if (
            read
            and statement.node not in self.stages.moved
            and is_tested(statement, node)
            and nodes_in(value)
            and not any(map(self.stages.is_input, nodes_in(value)))
        ):
            self._capture_names(statement, node, reads, needs)  # The setup has True or None in its place.
            return
        is_item = bool(
            read
            and isinstance(node, cst.Subscript)
            and read.definitions
            and value != UNKNOWN
            and not self.stages.carries(value)
        )
        if {part.role for part in nodes_in(value)} == {Role.METRIC} or (
            read and is_item and not self._is_for_a_step(statement, read)
        ):
            # It belongs to the setup, even if it is taken from a container that also holds tensors.
            self._capture_names(statement, node, reads, needs)
            return
        if read and self._is_for_a_step(statement, read):
            if only_ops(read.value):
                needs.ops.append(node)
                return
            use = self.resolve(read)
            if use:
                needs.uses.append(use)
                return
            if isinstance(node, cst.Attribute) and all(
                getattr(known.cell.owner, "is_instance", False) for known in read.definitions
            ):
                self.unresolved.append(read)
        elif read and isinstance(node, cst.Name):
            self._capture(statement, read, needs)
        elif read and isinstance(node, cst.Attribute) and not nodes_in(value) and self.stages.is_beside_run(statement):
            needs.changing.append(read)
        for child in syntax.children(node):
            self._visit(statement, child, reads, needs)

    def _capture_names(
        self, statement: Statement, node: cst.CSTNode, reads: Dict[cst.CSTNode, Read], needs: Needs
    ) -> None:
        for name in syntax.free_names(node):
            if name in reads:
                self._capture(statement, reads[name], needs, replays=False)

    def _is_for_a_step(self, statement: Statement, read: Read) -> bool:
        stages = self.stages
        if not all(stages.is_visible(known.statement.frame) for known in read.definitions):
            return False
        if any(isinstance(known.cell.key, tuple) and known.statement is statement for known in read.definitions):
            return False  # The variable of a comprehension.
        if read.definitions and all(
            known.statement.node in stages.building_control(statement) for known in read.definitions
        ):
            return False  # The variable of a loop that the step has too.
        if {node.role for node in nodes_in(read.value)} == {Role.METRIC}:
            return False
        return (
            stages.carries(read.value)
            or stages.is_filled_in_steps(read.value)
            or any(known.statement.node in stages.moved for known in read.definitions)
        )

    def resolve(self, read: Read) -> Optional[Use]:
        """Follow `read` back through the statements that only pass its value on, as far as that is safe."""
        trail = [self._narrowed(read)]
        while len(trail[-1].definitions) == 1:
            (definition,) = trail[-1].definitions
            source = definition.source
            if not source or not all(self.stages.is_visible(known.statement.frame) for known in source.definitions):
                break
            if self._is_overwritten(source, read) or self._in_loop_without(definition.statement, read.statement):
                break
            trail.append(self._narrowed(source))
        for last in reversed(trail):
            cells = {known.cell for known in last.definitions}
            if len(cells) == 1 and self._can_be_slot(last):
                writers = (self.stages.outermost(known.statement) for known in read.contents)
                fillers = frozenset(writer for writer in writers if not self._fills_own_result(writer, read))
                return Use(
                    read.node,
                    cells.pop(),
                    frozenset(last.definitions),
                    fillers if self.stages.is_filled_in_steps(read.value) else frozenset(),
                )
        return None

    def _fills_own_result(self, statement: Statement, read: Read) -> bool:
        """Return whether `statement` is in a function that stays whole, and that made the container of `read`."""
        is_own = any(made.statement.frame is statement.frame for made in of_type(read.value, Object))
        return is_own and statement.frame.node not in self.stages.split

    def _narrowed(self, read: Read) -> Read:
        kept = {known for known in read.definitions if known.cell.owner not in self._excluded}
        return read if len(kept) == len(read.definitions) else dataclasses.replace(read, definitions=kept)

    @staticmethod
    def _is_overwritten(source: Read, read: Read) -> bool:
        """Return whether the cell that `source` read may hold something else by the time of `read`."""
        return any(
            source.first < known.statement.last
            and known.statement.first < read.last
            and known.statement is not read.statement
            and not (known in source.definitions and known.statement.last < source.first)
            for cell in {known.cell for known in source.definitions}
            for known in cell.definitions
            if not _is_rerun(known.statement, source) and not known.statement.excludes(source.statement)
        )

    @staticmethod
    def _in_loop_without(copy: Statement, reader: Statement) -> bool:
        loops = copy.loops
        chain = reader.chain
        return bool(loops) and not any(copy.file.contains(loops[-1], outer.node) for outer in chain)

    def _can_be_slot(self, read: Read) -> bool:
        """Return whether all that `read` sees is assigned to a variable or an attribute, or is an input."""
        usable = True
        for known in read.definitions:
            if self.is_input(known):
                continue
            owner, statement = known.cell.owner, known.statement
            is_item = isinstance(owner, Object) and not owner.is_instance
            if is_item or known.cell.key == RESULT or isinstance(statement.node, cst.Param):
                usable = False
                if known.expression and len(read.definitions) == 1:
                    writer = statement.frame.caller if isinstance(statement.node, cst.Param) else statement
                    assert writer
                    self.to_name[writer.file, known.expression] = NewName(_name_for(known))
        return usable

    def is_fed(self, slot: Cell, fed: AbstractSet[Cell]) -> bool:
        """Return whether a feed replaces all that `slot` may hold, and not just its placeholder under some flags."""
        values = (known.value for known in slot.definitions if self.is_input(known))
        return slot in fed and not any(node.role is Role.INPUT for value in values for node in nodes_in(value))

    def is_input(self, definition: Definition) -> bool:
        """Return whether `definition` makes a placeholder, a container of them, or a constant that is fed."""
        stages, value = self.stages, definition.value
        value_now = nodes_in(value) | {
            node
            for made in of_type(value, Object)
            if not made.is_instance
            for cell in made.cells.values()
            for known in cell.definitions
            for node in nodes_in(known.value)
        }
        return (
            not definition.source
            and not _only_gathers_inputs(value)
            and definition.statement.node not in stages.moved
            and any(map(stages.is_input, value_now))
            and not any(map(stages.is_of_step, value_now))
        )

    def _capture(self, statement: Statement, read: Read, needs: Needs, replays: bool = True) -> None:
        definitions = sorted(read.definitions, key=lambda known: known.statement.first)
        owner = definitions[0].cell.owner if definitions else None
        if not isinstance(owner, Frame) or not isinstance(definitions[0].cell.key, str):
            return
        around = self.stages.building_control(statement)
        if all(known.statement.node in around for known in definitions):
            return  # The variable of a loop that the step has too.
        functions = [known.statement for known in definitions if isinstance(known.statement.node, cst.FunctionDef)]
        is_passed = self.stages.is_beside_run(statement) and not any(self.of(function).uses for function in functions)
        if replays and not is_passed and owner is statement.frame and self._is_fleeting(read, definitions):
            for known in definitions:
                needs.replayed.setdefault(known.statement, []).append(read)
        else:
            needs.captured.append(read)

    def _is_fleeting(self, read: Read, definitions: List[Definition]) -> bool:
        """Return whether the variable that `read` reads will no longer hold that value when the step is traced."""
        if any(isinstance(known.statement.node, (cst.Param, cst.Import, cst.ImportFrom)) for known in definitions):
            return False
        frame = read.statement.frame
        functions = [known.statement for known in definitions if isinstance(known.statement.node, cst.FunctionDef)]
        if functions:
            return any(self.of(function).uses or not function.frame.is_module for function in functions)
        made = {node for inner in self.stages.called_whole(read.statement) for node in inner.nodes.values()}
        runs = [run for run, needed in self.stages.needed.items() if not made or not needed.isdisjoint(made)]
        last_run = max((run.statement.last for run in runs or self.stages.needed), default=0)
        for known in definitions[0].cell.definitions:
            statement = known.statement
            loops = [outer for outer in self.stages.building_control(statement) if isinstance(outer, syntax.LOOPS)]
            if any(frame.file.contains(loop, read.node) for loop in loops):
                return True
            if known not in read.definitions and read.last < statement.first < last_run:
                return True
        return False


def _only_gathers_inputs(value: Value) -> bool:
    """Return whether `value` is a container, written out, of inputs that have variables of their own."""
    cells = [cell for made in of_type(value, Object) for cell in made.cells.values()]
    items = [known for cell in cells for known in cell.definitions if nodes_in(known.value)]
    return bool(items) and all(known.source for known in items)


def _reads_of_uncalled_function(definition: Statement) -> Iterator[Tuple[cst.CSTNode, Read]]:
    """Yield what a nested function would read from around it. Another call of the outer function may call it."""
    for name in syntax.free_names(definition.node):
        cell = definition.frame.cells.get(name.value)
        if cell and cell.current:
            yield (
                name,
                Read(
                    definition, name, set(cell.current), value=cell.value, first=definition.first, last=definition.last
                ),
            )


def is_tested(statement: Statement, node: cst.CSTNode) -> bool:
    """Return whether `node` is only asked whether it is there."""
    parent = statement.file.parents.get(node)
    compares = isinstance(parent, cst.Comparison) and syntax.code(parent.comparisons[0].comparator) == "None"
    return compares or getattr(parent, "test", None) is node or isinstance(getattr(parent, "operator", None), cst.Not)


def _is_rerun(statement: Statement, source: Read) -> bool:
    """Return whether `statement` merely runs again before `source` does, in the next turn of the user's own loop."""
    return statement.first < source.first and statement.last < source.last


def _name_for(definition: Definition) -> str:
    key = definition.cell.key
    if isinstance(key, str):
        return syntax.identifier(key)
    made = definition.statement.nodes.get(definition.expression)
    return syntax.identifier(made.name.rpartition(".")[2]).replace("minimize", "train_op") if made else "result"
