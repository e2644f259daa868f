"""The lines of a step: its statements under their conditions and their tape, and its result."""

import itertools
from typing import Dict, List

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Role, Statement
from tf1compat.port.plan.guards import ALWAYS, Guard, guard_of
from tf1compat.port.plan.segments import Segment
from tf1compat.port.plan.slices import Slicer, nodes_of
from tf1compat.port.plan.steps import Step
from tf1compat.port.rewrite import routines, tidying
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.ordering import Unit
from tf1compat.port.rewrite.renderer import Layout, Line, Renderer
from tf1compat.port.rewrite.routines import Routine
from tf1compat.port.rewrite.runs import is_unused, kept_fetches
from tf1compat.port.rewrite.segments import SegmentFunction


class StepBodies:
    def __init__(self, context: Context, functions: Dict[Segment, SegmentFunction]) -> None:
        self._context, self._plan, self._functions = context, context.plan, functions

    def write(self, step: Step, routine: Routine, units: List[Unit], parameters: List[str]) -> List[Line]:
        return tidying.with_direct_return(self._body(step, routine, units, parameters) + self._result(step, routine))

    def _body(self, step: Step, routine: Routine, units: List[Unit], given: List[str]) -> List[Line]:
        taped = [statement for unit in units for statement in unit.statements if statement.node in self._plan.taped]
        slicer = Slicer(self._plan.uses, frozenset(step.feeds.keys.values()))
        for statement in taped:
            slicer.add(statement)
        needed = [
            index
            for index, unit in enumerate(units)
            if slicer.slice.statements.intersection(unit.statements) and not self._is_of_optimizer(unit)
        ]
        recorded = [unit for unit in units[: max(needed, default=-1) + 1] if not self._is_of_optimizer(unit)]
        passed: List[str] = []
        lines = self._lines(step, routine, recorded, passed)
        rest = self._lines(step, routine, [unit for unit in units if unit not in recorded], passed)
        if taped:
            tape = syntax.statement(
                f"with tf.GradientTape({'persistent=True' if len(taped) > 1 else ''}) as tape: pass"
            )
            self._context.refer("tf")
            lines = [tape.with_changes(body=syntax.function("f", [], lines).body)]
        for use in step.shown:
            name, value = syntax.string(syntax.code(use.node)), cst.Name(routine.local(use.slot))
            rest.append(syntax.statement("{call}", call=self._context.call("support.show_to_hooks", name, value)))
        passed += [routine.local(use.slot) for use in step.result.uses if use.slot in routine.wanted]
        return routines.unassigned(passed, lines + rest, given) + lines + rest

    def _is_of_optimizer(self, unit: Unit) -> bool:
        """Return whether `unit` applies gradients, or does nothing but choose an optimizer or its variables."""
        made = nodes_of(self._plan.uses, unit.statements)
        is_taped = any(statement.node in self._plan.taped for statement in unit.statements)
        return is_taped or (bool(made) and all(node.role in (Role.OPTIMIZER, Role.UPDATE) for node in made))

    def _lines(self, step: Step, routine: Routine, units: List[Unit], passed: List[str]) -> List[Line]:
        lines: List[Line] = []
        for guard, group in itertools.groupby(units, lambda unit: guard_of(step, unit.statements)):
            inner = self._unguarded_lines(routine, list(group), passed)
            if guard == ALWAYS or not inner:
                lines += inner
            elif guard:
                lines.append(cst.If(_condition(routine, guard), syntax.function("f", [], inner).body))
        return lines

    def _unguarded_lines(self, routine: Routine, units: List[Unit], passed: List[str]) -> List[Line]:
        lines: List[Line] = []
        run: List[Statement] = []
        for unit in [*units, Unit(())]:
            first = unit.statements[0] if unit.statements and not unit.segment else None
            if run and not (first and first.frame is run[-1].frame and first.first > run[-1].first):
                lines += routine.lines(run)
                run = []
            if unit.segment:
                line, names = self._functions[unit.segment].call(routine, unit.statements[0].frame)
                lines.append(line)
                passed += names
            else:
                run += unit.statements
        return lines

    def _result(self, step: Step, routine: Routine) -> List[Line]:
        if not step.run:
            return []
        fetches, layout = step.run.fetches, Layout()
        routine.replace(layout, step.site, step.result)
        renderer = Renderer(self._context.rules, layout, self._context.claimed)
        kept = kept_fetches(step)
        if kept == [] or fetches in step.result.ops or has_no_result(step):
            return []
        result = (
            renderer.render(fetches)
            if kept is None
            else syntax.sequence([renderer.render(fetches.elements[index].value) for index in kept])
        )
        return [
            *renderer.prefix,
            *(tidying.as_statements(syntax.statement("{result}", result=result)) if is_unused(step) else ()),
            *renderer.suffix,
            *([] if is_unused(step) else [syntax.statement("return {result}", result=result)]),
        ]


def _condition(routine: Routine, guard: Guard) -> syntax.Expression:
    cases = []
    for case in guard:
        tests = sorted(case, key=lambda test: (test.statement.first, syntax.code(test.node)))
        parts = [(routine.test(test.statement, test.node), test.outcome) for test in tests]
        cases.append(
            list(dict.fromkeys(_spelled(part if outcome else tidying.negated(part)) for part, outcome in parts))
        )
    cases = sorted(case for case in cases if not any(set(other) < set(case) for other in cases))
    common = [test for test in cases[0] if all(test in case for case in cases)]
    rest = " or ".join(dict.fromkeys(" and ".join(test for test in case if test not in common) for case in cases))
    text = " and ".join([*common, f"({rest})"]) if common and rest else rest or " and ".join(common)
    return cst.parse_expression(f"({text})" if "\n" in text else text)


def _spelled(test: syntax.Expression) -> str:
    return syntax.code(syntax.operand(test) if isinstance(test, (cst.BooleanOperation, cst.IfExp)) else test)


def has_no_result(step: Step) -> bool:
    """Return whether the fetches need not be evaluated, since they are unused and make nothing new either."""
    assert step.run
    return is_unused(step) and not any(step.site.file.contains(step.run.fetches, node) for node in step.site.nodes)
