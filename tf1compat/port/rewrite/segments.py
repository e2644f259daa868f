"""Writing each segment that is a function, and the calls of it."""

from typing import Dict, Iterator, List, Set, Tuple

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Cell, Definition, Frame, Statement, nodes_in
from tf1compat.port.plan.paths import Place, method_place, self_name
from tf1compat.port.plan.segments import Segment
from tf1compat.port.plan.slices import nodes_of
from tf1compat.port.plan.stages import only_ops
from tf1compat.port.plan.uses import Use
from tf1compat.port.rewrite import routines, tidying
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import Line, suite
from tf1compat.port.rewrite.routines import Routine


class SegmentFunction:
    def __init__(self, context: Context, segment: Segment, read_elsewhere: Dict[Definition, Set[Statement]]) -> None:
        self.context, self.segment = context, segment
        self.frame = frame = max(segment.frames, key=lambda each: len(segment.statements(each)))
        plan = context.plan
        users = [
            step
            for step in plan.steps
            if step.place and any(statement.node in segment.nodes for statement in step.slice.statements)
        ]
        is_live = any(outer.frame is frame for step in plan.steps if step.run for outer in step.chain)
        self.is_method = frame.receiver is not None and not (
            is_live and all(any(step.place.sees(each) for each in segment.frames) for step in users if step.place)
        )
        #: For each parameter, the slot that it is given in each call of the function that the statements were in.
        self.parameters: List[Tuple[Use, Dict[Frame, Cell]]] = self._parameters()
        self._read_elsewhere = read_elsewhere
        self.results = self._results(read_elsewhere)
        self.takes_tape = not plan.taped.isdisjoint(segment.nodes)
        segment.name = (
            context.new_variable(frame, self._wanted_name())
            if self.is_method
            else context.new_local(frame.file, self._wanted_name())
        )
        if segment.store is not None:
            store = "layers" if segment.name == "forward" else segment.name.replace("compute_", "") + "_layers"
            segment.store = context.new_variable(frame, "store" if store == "layers" else store)

    def _uses(self, frame: Frame) -> List[Use]:
        plan = self.context.plan
        statements = Routine(self.context, Place(frame), []).with_replays(self.segment.statements(frame))
        own = {each for statement in statements for each in (statement, *plan.headers(statement))}
        return [
            use
            for statement in sorted(own, key=lambda each: each.first)
            for use in plan.uses.of(statement).uses
            if any(known.statement not in own or plan.uses.is_input(known) for known in use.definitions)
        ] + list(self._kept_values(self.segment.statements(frame)))

    def _kept_values(self, statements: List[Statement]) -> Iterator[Use]:
        """Yield the variables that only some branches assign, and whose earlier values must survive the others."""
        plan = self.context.plan
        for known in [known for statement in statements for known in statement.definitions.values() if known.target]:
            rivals = {other for read in known.cell.reads if known in read.definitions for other in read.definitions}
            earlier = {
                other for other in rivals if other.cell is known.cell and other.statement.first < known.statement.first
            }
            earlier = {
                other
                for other in earlier
                if (other.statement in plan.tasks or plan.uses.is_input(other))
                and other.statement not in statements
                and not (
                    other.statement.node is known.statement.node
                    and other.statement.frame.receiver is known.statement.frame.receiver
                )
            }
            if earlier:
                yield Use(known.target, known.cell, frozenset(earlier))

    def _parameters(self) -> List[Tuple[Use, Dict[Frame, Cell]]]:
        by_node: Dict[cst.CSTNode, Tuple[Use, Dict[Frame, Cell]]] = {}
        for frame in (self.frame, *self.segment.frames):
            for use in self._uses(frame):
                by_node.setdefault(use.node, (use, {}))[1][frame] = use.slot
        distinct = {frozenset(slots.items()): (use, slots) for use, slots in reversed(list(by_node.values()))}
        return sorted(
            distinct.values(),
            key=lambda pair: min(known.order for known in pair[0].definitions),
        )

    def _results(self, read_elsewhere: Dict[Definition, Set[Statement]]) -> List[Cell]:
        found: Dict[Cell, None] = {}
        unread: Dict[Cell, None] = {}
        for frame in (self.frame, *self.segment.frames):
            own = self.segment.statements(frame)
            for known in (
                known for statement in own for known in statement.definitions.values() if known.target is not None
            ):
                if read_elsewhere.get(known, set()).difference(own):
                    found[self.counterpart(known.cell, frame, self.frame)] = None
                elif not read_elsewhere.get(known) and isinstance(known.cell.key, str) and not only_ops(known.value):
                    unread[self.counterpart(known.cell, frame, self.frame)] = None
        is_called = any(
            statement.node in self.segment.nodes
            for step in self.context.plan.steps
            if step.run
            for statement in step.slice.statements
        )
        return list(found if is_called or found else unread)

    @staticmethod
    def counterpart(cell: Cell, frame: Frame, other: Frame) -> Cell:
        """Return the cell that is to the call `other` what `cell` is to the call `frame`."""
        if cell.owner is frame:
            return other.cell(cell.key)
        return other.receiver.cell(cell.key) if other.receiver and cell.owner is frame.receiver else cell

    def _wanted_name(self) -> str:
        statements = self.segment.statements(self.frame)
        defined = [
            known
            for statement in statements
            for known in statement.definitions.values()
            if known.target is not None and isinstance(known.cell.key, str)
        ]
        if self.segment.updates:
            return f"run_{routines.slot_name(defined[-1].cell)}" if defined else "update"
        made = nodes_of(self.context.plan.uses, statements)
        if (
            any(node.name == "Iterator.get_next" for node in made)
            and self.segment.store is None
            and len(statements) < 3
        ):
            return "read_batch"
        others = [
            other
            for other in self.context.plan.segments
            if other.frames[0].node is self.frame.node and other.is_function and not other.updates
        ]
        first = next((other for other in others if other.store is not None), others[0])
        if first is self.segment and (len(statements) > 2 or not self.results):
            return "forward"
        if self.results and all(any(map(self.context.plan.uses.is_input, cell.definitions)) for cell in self.results):
            return "choose_inputs"
        computed = [
            cell for cell in self.results if not any(node.name.startswith("summary.") for node in nodes_in(cell.value))
        ]
        last = computed[-1:] or self.results[-1:] or [known.cell for known in defined[-1:]]
        return f"compute_{routines.slot_name(last[0])}" if last else "summarize"

    def write(self) -> None:
        context, segment, frame = self.context, self.segment, self.frame
        context.file = frame.file
        statements = [frame.statements.get(node) or context.stages.contexts[node][0] for node in segment.nodes]
        routine = Routine(context, method_place(frame) if self.is_method else Place(frame), statements)
        routine.wanted.update(self.results)
        routine.name_variables(statements)
        parameters = []
        for use, slots in self.parameters:
            slot = slots.get(frame, use.slot)
            spelled = syntax.code(use.node).rpartition(".")[2].lstrip("_")
            parameters.append(
                routine.local(slot, spelled if spelled.isidentifier() else None)
                if routine.names.get(slot) not in parameters
                else routine.new_name(spelled)
            )
        body = routine.lines(statements)
        if segment.store:
            store = f"{self_name(frame)}.{segment.store}" if frame.receiver else segment.store
            body = [
                cst.With(
                    [cst.WithItem(syntax.expression(store))], suite(None, syntax.function("f", [], body).body.body)
                )
            ]
            made = f"{store} = {context.refer('support.LayerStore')}()"
            context.before[self._outermost(statements[0])].append(lambda renderer: [syntax.statement(made)])
        results = [routine.local(cell) for cell in self.results]
        body = routines.unassigned(results, body, parameters) + body
        body += [syntax.statement(f"return {', '.join(results)}")] if results else []
        body = tidying.with_direct_return(body)
        for name in routine.passed:
            context.problem(
                segment.nodes[0], f"`{syntax.code(routine.passed[name])}` is out of reach in {segment.name}"
            )
        own = [self_name(frame)] if self.is_method else []
        definition = syntax.function(segment.name, [*own, *parameters, *(["tape"] if self.takes_tape else [])], body)
        if self.is_method:
            context.methods[frame.node].append(definition)
        else:
            context.after[self._outermost(statements[-1])].append(lambda renderer: [spaced(definition, frame)])

    def _outermost(self, statement: Statement) -> cst.CSTNode:
        return next(iter(self.context.stages.building_control(statement)), statement.node)

    def call(self, routine: Routine, frame: Frame) -> Tuple[Line, List[str]]:
        """Return the line by which `routine` runs this segment for `frame`, and the names that it passes."""
        context = self.context
        holder = frame.receiver if self.is_method else None if routine.place.sees(frame) else frame
        owner = "" if holder is None else context.plan.paths.to(routine.place, holder)
        if owner is None:
            context.problem(self.segment.nodes[0], f"a step cannot reach {self.segment.name}")
        passed = [routine.local(slots[frame]) if frame in slots else "None" for _, slots in self.parameters]
        cells = [self.counterpart(cell, self.frame, frame) for cell in self.results]
        defined = (known for statement in self.segment.statements(frame) for known in statement.definitions.values())
        wanted = routine.wanted & {known.cell for known in defined if self._read_elsewhere.get(known)}
        targets = [routine.local(cell) if cell in wanted else "_" for cell in cells]
        call = f"{owner}.{self.segment.name}".lstrip(".") + f"({', '.join(passed + ['tape'] * self.takes_tape)})"
        line = call if set(targets) <= {"_"} else f"{', '.join(targets)} = {call}"
        return syntax.statement(line), [name for name in passed if name != "None"]


def spaced(definition: Line, frame: Frame) -> Line:
    return definition.with_changes(leading_lines=[cst.EmptyLine(indent=False)] * (2 if frame.is_module else 1))
