"""The conditions under which a step runs each of its statements.

A step repeats the `if` statements that its own statements stood in. That is not enough where the old program chose
among its fetches, called a building function in one branch only, or waited for an op under a condition.
"""

import itertools
from typing import Dict, FrozenSet, Iterable, Iterator, List, NamedTuple, Set, Tuple

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.evaluator import truth
from tf1compat.port.analysis.flow import NOTHING, Frame, Read, Role, Statement, ancestors, nodes_in
from tf1compat.port.plan.feeds import Passing
from tf1compat.port.plan.slices import headers_around, nodes_of
from tf1compat.port.plan.stages import EFFECTS, is_update
from tf1compat.port.plan.steps import Step
from tf1compat.port.plan.uses import Uses


class Test(NamedTuple):
    """The outcome of an `if` or of a conditional expression."""

    statement: Statement
    node: syntax.Expression
    outcome: bool


#: Tests that all hold.
Case = FrozenSet[Test]
#: Cases of which at least one holds.
Guard = FrozenSet[Case]
ALWAYS: Guard = frozenset([frozenset()])
_MOST_CASES = 12


def add_guards(uses: Uses, step: Step, settled: Set[cst.If]) -> None:
    """Give `step` a guard for each statement that must not, or cannot, run in every call.

    A call of a building function is run as a whole where that has no further effect, so that it stays one function.
    `settled` are the `if` statements whose tests are constants that each caller gives.
    """
    finder = _Finder(uses, step, settled)
    exact = step.guards = finder.guards({})
    frames = dict.fromkeys(statement.frame for statement in step.slice.in_order() if statement in exact)
    for frame in [frame for frame in frames if all(frame is not outer.frame for outer in step.chain)]:
        whole = {**step.whole_calls, frame: finder.guard_of_call(frame)}
        guards = finder.guards(whole)
        if finder.has_same_effects(frame, step.guards, guards):
            step.guards, step.whole_calls = guards, whole


def guard_of(step: Step, statements: Iterable[Statement]) -> Guard:
    """Return when `step` runs any of `statements`. One that it does not need runs with the rest of its call."""
    return either(step.guards.get(each, step.whole_calls.get(each.frame, ALWAYS)) for each in statements)


class _Finder:
    def __init__(self, uses: Uses, step: Step, settled: Set[cst.If]) -> None:
        self._uses, self._stages, self._step, self._settled = uses, uses.stages, step, settled
        self._chain = {outer.frame: outer for outer in step.chain}
        #: The tests without which a statement may lack what it needs: those that choose fetches, and calls.
        self._binding: Set[Test] = set()
        self._dependencies: Dict[Statement, List[Tuple[Statement, Case]]] = {}
        self._exact = self._needs({})
        #: The cases in which the step needs anything of each call, whatever the tests inside that call say.
        self._cases: Dict[Frame, Guard] = {}
        for statement, guard in self._exact.items():
            outer = (_outside(statement.frame, case) for case in guard)
            self._cases[statement.frame] = _simplified([*self._cases.get(statement.frame, ()), *outer])

    def guards(self, whole: Dict[Frame, Guard]) -> Dict[Statement, Guard]:
        """Return the guards if each of the calls in `whole` computes all that it can under one guard."""
        needs = self._needs(whole) if whole else self._exact
        guards: Dict[Statement, Guard] = {}
        for statement in self._step.slice.in_order():
            own = set(self.tests_around(statement, statement.node))
            cases = needs.get(statement, ALWAYS)
            guard = _simplified(self._without_implied(case) - own for case in cases)
            if statement.frame in whole or (guard != ALWAYS and self._is_unsafe(statement, guard, guards)):
                guards[statement] = guard
        return guards

    def _without_implied(self, case: Case) -> Case:
        """Drop the tests for a call being made at all, if in `case` the step counts on that anyway."""
        for frame, cases in self._cases.items():
            tests = self._tests_of_call(frame) & case
            if tests and any(other <= case - tests for other in cases):
                case -= tests
        return case

    def guard_of_call(self, frame: Frame) -> Guard:
        """Return when the step needs anything of a call."""
        return _simplified(map(self._without_implied, self._cases.get(frame, ())))

    def has_same_effects(self, frame: Frame, before: Dict[Statement, Guard], after: Dict[Statement, Guard]) -> bool:
        """Return whether running the call `frame` as a whole, which gives the guards `after`, does no harm.

        A model with only one input pipeline reads it under all of its own flags, if the step wants a result from it.
        """
        own = [statement for statement in self._step.slice.statements if statement.frame is frame]
        reads = [node for node in ancestors(nodes_of(self._uses, own)) if node.name.startswith("Iterator.get")]
        only_input = self._stages.outermost(reads[0].statement) if len(reads) == 1 else None
        for statement, guard in before.items():
            if statement is only_input:
                guard = _simplified(_outside(frame, case) - self._tests_of_call(frame) for case in guard)
            if self._is_touchy(statement) and not _implies(after.get(statement, ALWAYS), guard):
                return False
        return True

    def _is_touchy(self, statement: Statement) -> bool:
        """Return whether running `statement` needlessly would have an effect, or would fail."""
        return bool(nodes_of(self._uses, [statement], *EFFECTS)) or self._lacks_input(statement)

    def _needs(self, whole: Dict[Frame, Guard]) -> Dict[Statement, Guard]:
        step = self._step
        needs: Dict[Statement, Guard] = {}
        pending: List[Statement] = []

        def add(statement: Statement, cases: Iterable[Case]) -> None:
            guard = _simplified([*needs.get(statement, ()), *filter(self._can_be, cases)])
            guard = ALWAYS if len(guard) > _MOST_CASES else guard
            if guard != needs.get(statement) and statement is not step.site:
                needs[statement] = guard
                pending.append(statement)

        for statement in step.slice.in_order() if whole else ():
            if statement.frame in whole and not self._is_touchy(statement) and not self._is_for_update(statement):
                add(statement, whole[statement.frame])
        for needed, case in self._needed_by(step.site, step.run.fetches) if step.run else ():
            add(needed, [case])
        for statement in () if step.run else step.roots:
            add(statement, [self._context(statement)])
        while pending:
            statement = pending.pop()
            if statement not in self._dependencies:
                self._dependencies[statement] = list(self._needed_by(statement, statement.node))
            for needed, case in self._dependencies[statement]:
                add(needed, [known | case for known in needs[statement]])
        return needs

    def _is_for_update(self, statement: Statement) -> bool:
        return any(
            is_update(node)
            or node.role is Role.OPTIMIZER
            or (node.name == "gradients" and self._stages.is_visible(node.statement.frame))
            for node in ancestors(nodes_of(self._uses, [statement]))
        )

    def _can_be(self, case: Case) -> bool:
        return not any(
            test.statement.node in self._settled and truth(test.statement.values[test.node]) is (not test.outcome)
            for test in case
        )

    def _needed_by(self, statement: Statement, part: cst.CSTNode) -> Iterator[Tuple[Statement, Case]]:
        """Yield the statements that `part` of `statement` depends on directly, each with the case in which it does."""
        stages, fed = self._stages, set(self._step.feeds.keys.values())
        control = headers_around(statement, stages.building_control(statement)) if part is statement.node else []
        reads = [(read, read.node) for read in statement.reads.values() if statement.file.contains(part, read.node)]
        inner = [each for each in stages.called_whole(statement) if each is not statement] + control
        reads += [(read, part) for each in inner for read in each.reads.values()]
        for read, node in reads:
            if self._is_of_graph(read) and not any(self._uses.is_fed(known.cell, fed) for known in read.definitions):
                case = frozenset(self.tests_around(statement, node))
                self._binding |= case if self._gathers(statement) else set()
                # Of a container only those items are needed that are taken from it, and those have reads of their own.
                is_taken_from = (
                    isinstance(read.statement.file.parents.get(read.node), cst.Subscript)
                    and read.statement.file.parents[read.node] in read.statement.reads
                )
                for known in (*read.definitions, *(() if is_taken_from else read.contents)):
                    needed = stages.outermost(known.statement)
                    is_one_of_several = len(read.definitions) > 1 or known in read.contents
                    if needed is not statement:
                        yield needed, case | self._context(needed) if is_one_of_several else case
        own = frozenset(self.tests_around(statement, part))
        for each in (statement, *inner):
            for member in [member for made in each.nodes.values() for member in made.collected]:
                needed = stages.outermost(member.statement)
                yield from [(needed, own | self._context(needed))] if needed is not statement else ()
        for frame in statement.callees.values():
            result = frame.cells.get(("result",)) if stages.is_visible(frame) else None
            yield from ((known.statement, own) for known in (result.definitions if result else ()))

    def _is_of_graph(self, read: Read) -> bool:
        stages = self._stages
        return (
            stages.carries(read.value)
            or stages.is_filled_in_steps(read.value)
            or any(known.statement.node in stages.moved for known in read.definitions)
        )

    def _gathers(self, statement: Statement) -> bool:
        return statement is self._step.site or (
            statement.frame in self._chain and statement.node not in self._stages.moved
        )

    def tests_around(self, statement: Statement, node: cst.CSTNode) -> Iterator[Test]:
        """Yield the tests in the function of `statement` that lead to `node`, but not to the step's site anyway."""
        file, inner, site = statement.file, node, self._chain.get(statement.frame)
        found: List[Test] = []
        for outer in file.ancestors(node) if node in file.parents else ():
            if isinstance(outer, (cst.FunctionDef, cst.Lambda, cst.ClassDef)):
                break
            if isinstance(outer, (*syntax.LOOPS, *syntax.COMPREHENSIONS)) and not (
                site and file.contains(outer, site.node)
            ):
                found = []  # These come out differently in each turn.
            if isinstance(outer, (cst.If, cst.IfExp)) and inner is not outer.test:
                header = statement.frame.statements.get(outer, statement)
                if not (site and isinstance(outer, cst.If) and file.contains(inner, site.node)):
                    found.append(Test(header, outer.test, inner is outer.body))
            inner = outer
        return iter([test for test in found if self._is_open(test)])

    def _is_open(self, test: Test) -> bool:
        value = test.statement.values.get(test.node, NOTHING)
        is_handle = bool(nodes_in(value)) and not any(node.role is Role.SHAPE for node in nodes_in(value))
        return truth(value) is not test.outcome and (is_handle or not self._stages.is_computed(value))

    def _context(self, statement: Statement) -> Case:
        """Return the tests that the step does not repeat, and without which `statement` was never reached."""
        tests = self._tests_of_call(statement.frame).union(self._early_returns(statement))
        self._binding |= tests
        return tests

    def _tests_of_call(self, frame: Frame) -> Case:
        tests: List[Test] = []
        for caller in frame.callers() if frame not in self._chain else ():
            tests += [*self.tests_around(caller, caller.node), *self._early_returns(caller)]
            if caller.frame in self._chain:
                break
        return frozenset(tests)

    def _early_returns(self, statement: Statement) -> Iterator[Test]:
        for header in statement.frame.statements.values() if statement.frame not in self._chain else ():
            node = header.node
            if isinstance(node, cst.If) and not node.orelse and header.first < statement.first:
                returns = isinstance(list(syntax.statements_of(node.body))[-1], cst.Return)
                block = statement.file.parents[node]
                if (
                    returns
                    and statement.file.contains(block, statement.node)
                    and not statement.file.contains(node, statement.node)
                ):
                    yield from filter(self._is_open, [Test(header, node.test, False)])

    def _is_unsafe(self, statement: Statement, guard: Guard, guards: Dict[Statement, Guard]) -> bool:
        """Return whether `statement` cannot do without `guard`."""
        if not guard or any(not self._binding.isdisjoint(case) for case in guard) or self._is_touchy(statement):
            return True
        used = (known.statement for use in self._uses.of(statement).uses for known in use.definitions)
        return any(guards.get(other, ALWAYS) != ALWAYS for other in used)

    def _lacks_input(self, statement: Statement) -> bool:
        step = self._step
        unfed = step.slice.inputs.keys() - set(step.feeds.keys.values())
        is_known = bool(step.run) and step.feeds.passing is not Passing.BY_SPEC
        return is_known and any(use.slot in unfed for use in self._uses.of(statement).uses)


def _outside(frame: Frame, case: Case) -> Case:
    return frozenset(test for test in case if test.statement.frame is not frame)


def _implies(guard: Guard, other: Guard) -> bool:
    return all(any(weaker <= case for weaker in other) for case in guard)


def _simplified(cases: Iterable[Case]) -> Guard:
    """Drop the cases that cannot be or that others include, and join those that differ in one outcome."""
    found = {case for case in cases if not any(_opposite(test) in case for test in case)}
    while True:
        found = {case for case in found if not any(other < case for other in found)}
        joined = {
            case - {test}
            for case, other in itertools.permutations(found, 2)
            for test in case
            if _opposite(test) in other and other - {_opposite(test)} <= case
        }
        if joined <= found:
            return frozenset(found)
        found |= joined


def _opposite(test: Test) -> Test:
    return test._replace(outcome=not test.outcome)


def either(guards: Iterable[Guard]) -> Guard:
    return _simplified(case for guard in guards for case in guard)
