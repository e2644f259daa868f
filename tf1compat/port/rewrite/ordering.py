"""The order in which a step runs its statements."""

from typing import Container, Dict, List, NamedTuple, Optional, Tuple

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Role, Statement
from tf1compat.port.plan.segments import Segment
from tf1compat.port.plan.slices import Slicer, nodes_of
from tf1compat.port.plan.stages import is_update
from tf1compat.port.plan.steps import Step
from tf1compat.port.plan.whole import ProgramPlan


class Unit(NamedTuple):
    """What a step runs as one: a call of a segment, a statement, or a loop."""

    statements: Tuple[Statement, ...]
    segment: Optional[Segment] = None


def units_of(plan: ProgramPlan, step: Step, functions: Container[Segment]) -> List[Unit]:
    """Return what `step` runs, in the old order, but with its updates after all that does not wait for them."""
    grouped: Dict[tuple, List[Statement]] = {}
    for statement in step.slice.in_order():
        segment = plan.segment_of.get(statement.node) if statement in plan.tasks else None
        called = segment if segment in functions else None
        control = plan.stages.building_control(statement)
        loop = next((node for node in control if isinstance(node, (*syntax.LOOPS, cst.Try))), statement.node)
        grouped.setdefault((statement.frame, called or loop, called), []).append(statement)
    units = [Unit(tuple(statements), key[2]) for key, statements in grouped.items()]
    fed = frozenset(step.feeds.keys.values())
    needed, reads, writes = {}, {}, {}
    for unit in units:
        slicer = Slicer(plan.uses, fed).add_effects(
            nodes_of(plan.uses, unit.statements), frozenset(step.run.fed if step.run else ())
        )
        for statement in unit.statements:
            slicer.add(statement)
        last = unit.statements[-1]
        needed[unit] = {
            other for other in slicer.slice.statements if other.frame is not last.frame or other.first <= last.first
        }
        reads[unit] = {use.slot for statement in unit.statements for use in plan.uses.of(statement).uses}
        writes[unit] = {cell for statement in unit.statements for cell in statement.definitions}

    def waits(unit: Unit, other: Unit) -> bool:
        is_earlier = units.index(other) < units.index(unit) and needed[other].isdisjoint(unit.statements)
        overwrites = is_earlier and bool(writes[unit] & (reads[other] | writes[other]))
        return other is not unit and (overwrites or not needed[unit].isdisjoint(other.statements))

    ordered: List[Unit] = []
    pending = sorted(units, key=lambda unit: _updates(plan, unit))
    while pending:
        ready = next((unit for unit in pending if not any(waits(unit, other) for other in pending)), None)
        if ready is None:
            plan.problems.add(step.site.file, step.site.node, "the parts of this step need each other")
        ordered.append(ready or pending[0])
        pending.remove(ordered[-1])
    return ordered


def _updates(plan: ProgramPlan, unit: Unit) -> bool:
    return any(is_update(node) or node.role is Role.OPTIMIZER for node in nodes_of(plan.uses, unit.statements))
