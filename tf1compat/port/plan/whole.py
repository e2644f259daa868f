"""The plan for a whole program."""

import collections
from typing import Counter, DefaultDict, Dict, Iterator, List, Optional, Set, Tuple

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import RESULT, Frame, Object, Role, Statement, nodes_in, of_type
from tf1compat.port.analysis.interpreter import Analysis, is_main_block
from tf1compat.port.files import File
from tf1compat.port.plan import state
from tf1compat.port.plan.builds import Builds
from tf1compat.port.plan.feeds import Passing
from tf1compat.port.plan.guards import add_guards
from tf1compat.port.plan.layers import Layers
from tf1compat.port.plan.names import names_needed
from tf1compat.port.plan.paths import Attributes, Paths
from tf1compat.port.plan.problems import Problems
from tf1compat.port.plan.segments import Segment, Segmenter
from tf1compat.port.plan.slices import Slicer, nodes_of
from tf1compat.port.plan.stages import EFFECTS, GRADIENTS, Stages
from tf1compat.port.plan.steps import Placer, Step, steps_for
from tf1compat.port.plan.uses import Uses
from tf1compat.port.prepare.holders import Handover
from tf1compat.port.prepare.names import NewName

_MOST_LINES_TO_REPEAT = 2


class Revise(Exception):
    """The plan has learnt something that it has to start again with."""


class Hints:
    """What one attempt at a plan leaves to the next."""

    def __init__(self) -> None:
        self.split: Set[cst.CSTNode] = set()
        self.late: Set[cst.CSTNode] = set()
        self.both_ways: Set[cst.If] = set()
        self.is_simplified = False
        #: For a run whose step differs from call to call, how many calls further up that is defined.
        self.depths: Counter[Optional[cst.CSTNode]] = collections.Counter()
        #: The runs whose steps are never those of another run.
        self.named_apart: Set[cst.CSTNode] = set()
        #: Changes to the source: expressions that get a variable, functions that become classes, and new parameters.
        self.to_name: Dict[Tuple[File, cst.CSTNode], NewName] = {}
        self.to_objectify: List[Frame] = []
        self.to_hand_down: Optional[Handover] = None
        #: The expressions and functions for which that change has failed.
        self.hopeless: Set[cst.CSTNode] = set()


class ProgramPlan:
    def __init__(self, analysis: Analysis, hints: Hints) -> None:
        self.analysis, self.hints = analysis, hints
        self.problems = Problems()
        self.stages = stages = Stages(analysis, hints.split, hints.late)
        self.uses = Uses(stages)
        self.attributes = Attributes()
        self.paths = Paths(self.attributes, analysis.frames)
        self.placer = Placer(self.uses, self.paths)
        self._take_both_branches()
        self.steps = [step for run in analysis.runs for step in steps_for(self.uses, run)]
        _agree_on_feeds(self.steps)
        self.tasks = self._statements_in_steps()
        self._prepare_source()
        self._split_mixed_calls()
        self.replayed = self._replayed()
        self.estimators = [node.statement for node in analysis.nodes if node.is_estimator]
        self.layers = Layers(stages, [*self.tasks, *self.replayed, *self.estimators])
        self.steps = [step for step in self.steps if is_host_only(step) or self._place(step)]
        self._add_builds()
        for step in [step for step in self.steps if step.place]:
            add_guards(self.uses, step, hints.both_ways)
        self.segments = Segmenter(self.uses, self.steps, self._needs_store).segments(self.tasks)
        self.segment_of = {node: segment for segment in self.segments for node in segment.nodes}
        self._choose_functions()
        self.taped = self._taped_statements()
        self._report_choices_among_updates()
        for read in self.uses.unresolved:
            self.problems.add(read.statement.file, read.node, "cannot tell whose tensor this is")

    def _take_both_branches(self) -> None:
        """A split function is taken apart once for all its calls, so none of them may skip a branch."""
        skipped = {node for node, _ in self.analysis.skipped}
        mixed = {node for node in skipped if self.stages.contexts[node][0].frame.node in self.stages.split}
        mixed = {node for node in mixed if not is_main_block(node)} - self.hints.both_ways
        if mixed:
            self.hints.both_ways |= mixed
            raise Revise

    def _report_choices_among_updates(self) -> None:
        """A step would run all the ops of a list from which the program picks one for each run."""
        for statement in filter(self.stages.is_beside_run, self.analysis.statements()):
            for node, value in statement.values.items():
                if (
                    isinstance(node, cst.Subscript)
                    and node not in statement.reads
                    and of_type(statement.values[node.value], Object)
                ):
                    if any(made.role in (*EFFECTS, Role.GROUP) for made in nodes_in(value)):
                        self.problems.add(
                            statement.file, node, "an index chooses the update, so each needs a step of its own"
                        )

    def _statements_in_steps(self) -> Set[Statement]:
        slicer = Slicer(self.uses)
        for node in self.stages.moved:
            for statement in self.stages.contexts[node]:
                if self.stages.is_visible(statement.frame) and not self._only_groups(statement):
                    slicer.add(statement)
        found = set(slicer.slice.statements)
        for step in self.steps:
            found.update(inner for inner in step.slice.statements if not self.placer.is_beside_site(step, inner))
        return found

    def _only_groups(self, statement: Statement) -> bool:
        made = nodes_of(self.uses, [statement])
        return bool(made) and all(node.role is Role.GROUP for node in made)

    def _prepare_source(self) -> None:
        to_name = self.hints.to_name
        to_name.update(self.uses.to_name)
        for statement in self.analysis.statements():
            to_name.update(((statement.file, node), name) for node, name in names_needed(self.stages, statement))
        for file, node in [key for key in to_name if key[1] in self.hints.hopeless]:
            del to_name[file, node]
            if (file, node) in self.uses.to_name:
                self.problems.add(file, node, "this expression has to be taken out of its statement")
        if to_name:
            raise Revise
        for frame in self._in_need_of_a_class():
            if frame.node not in self.hints.hopeless:
                self.hints.to_objectify.append(frame)
                raise Revise
            self.problems.add(
                frame.file, frame.node, "this function builds part of the graph, and has to become a class"
            )

    def _in_need_of_a_class(self) -> Iterator[Frame]:
        """Yield the calls that leave something for later steps, but have no object of their own to keep it in."""
        live = {outer.frame.node for step in self.steps for outer in step.chain}
        inputs = [known.statement for step in self.steps for known in step.slice.inputs.values()]
        builders = {statement.frame for statement in (*self.tasks, *inputs) if not statement.frame.only_makes_inputs}
        outer = {caller.frame for task in self.tasks for caller in task.frame.callers()}
        for frame in sorted(builders | outer, key=lambda frame: frame.order):
            if frame.node in live or not frame.caller or not isinstance(frame.node, cst.FunctionDef):
                continue
            if not frame.receiver and (frame in builders or not self._returns_instance(frame)):
                yield frame
            calls = [
                other.caller for other in builders if other.node is frame.node and other.receiver is frame.receiver
            ]
            if frame.receiver and len(calls) > 1 and not all(_are_alternatives(calls[0], other) for other in calls[1:]):
                yield frame

    @staticmethod
    def _returns_instance(frame: Frame) -> bool:
        return any(getattr(made, "is_instance", False) for made in frame.cell(RESULT).value)

    def _split_mixed_calls(self) -> None:
        """Split each function that a step would have to call whole although the old run left out one of its effects."""
        for step in [step for step in self.steps if not step.only_reads_variables]:
            for node in nodes_of(self.uses, step.slice.statements, *EFFECTS) - step.effects:
                if (
                    node.name == "collection"
                    or self.stages.is_visible(node.statement.frame)
                    or node not in self.stages.computed
                ):
                    continue
                outer = self.stages.outermost(node.statement)
                frame = next(inner.frame for inner in node.statement.chain if inner.frame.caller is outer)
                # An update that a function merely waits for is part of its result.
                if frame.is_callback or frame.node in self.hints.split:
                    self.problems.add(
                        outer.file, outer.node, "a step would also run an update here that the old run left out"
                    )
                else:
                    self.hints.split.add(frame.node)
                    raise Revise

    def _replayed(self) -> Set[Statement]:
        found: Set[Statement] = set()
        pending = [header for task in self.tasks for header in (task, *self.headers(task))]
        while pending:
            for statement in self.uses.of(pending.pop()).replayed:
                if statement not in found and not isinstance(statement.node, syntax.CONTROL):
                    found.add(statement)
                    pending += [statement, *self.headers(statement)]
        return found

    def headers(self, statement: Statement) -> List[Statement]:
        return [statement.frame.statements[node] for node in self.stages.building_control(statement)]

    def _place(self, step: Step) -> bool:
        if self.placer.place(step, self.hints.depths[step.run and step.run.call]):
            return True
        handover = self.placer.handover_for(step)
        if handover and handover.callee.call not in self.hints.hopeless:
            self.hints.to_hand_down = handover
            raise Revise
        self.problems.add(step.site.file, step.site.node, "no function can reach all that this run computes")
        return False

    def builds_lazily(self, statement: Statement) -> bool:
        """Return whether `statement` makes variables when it is first traced."""
        if any(map(state.builds_lazily, nodes_of(self.uses, [statement]))):
            return True
        return any(
            site.makes is state.Makes.FUNCTION or site.call not in self.layers.hoisted
            for site in state.sites_of(self.stages, statement)
            if any(node.role is Role.VARIABLE for frame in site.callees for node in state.nodes_in_frame(frame))
            or getattr(statement.nodes.get(site.call), "role", None) is Role.VARIABLE
        )

    def _add_builds(self) -> None:
        def is_by_name(statement: Statement) -> bool:
            return not self.layers.by_name.isdisjoint(state.nodes_below(statement))

        builds = Builds(self.placer, self.tasks, filter(self.builds_lazily, self.tasks), is_by_name)
        builds.add_all(step.site for step in self.steps)
        self.steps += builds.steps
        for site, asker in builds.missed:
            if asker and asker.expression not in self.hints.late:
                self.hints.late.add(asker.expression)
                raise Revise
            self.problems.add(site.file, site.node, "the layers have to be built before this statement")

    def _choose_functions(self) -> None:
        for segment in self.segments:
            statements = [statement for frame in segment.frames for statement in segment.statements(frame)]
            if any(self._needs_store(statement) for statement in statements):
                segment.store, segment.is_function = "", True
        changed = True
        while changed:
            changed = False
            users: DefaultDict[Segment, Set[object]] = collections.defaultdict(set)
            covered: Set[cst.CSTNode] = set()
            for step in [step for step in self.steps if step.place]:
                changed |= self._complete(step)
                for statement in step.slice.statements & self.tasks:
                    segment = self.segment_of[statement.node]
                    users[segment].add(frozenset(inner.node for inner in step.slice.statements))
                    covered.update([statement.node] if step.run else [])
                    if not segment.is_function and not can_hold(step, statement.frame):
                        segment.is_function = changed = True
            for segment in self.segments:
                lines = sum(syntax.code(node).count("\n") + 1 for node in segment.nodes)
                is_repeated = len(users[segment]) > 1 and lines > _MOST_LINES_TO_REPEAT
                if not segment.is_function and (is_repeated or not covered.issuperset(segment.nodes)):
                    segment.is_function = changed = True

    def _needs_store(self, statement: Statement) -> bool:
        statements = [statement, *self.uses.of(statement).replayed]
        outer = statement.frame.caller.scopes if statement.frame.caller else ()
        return any(map(self.layers.needs_store, statements)) or (bool(outer) and self.builds_lazily(statement))

    def _complete(self, step: Step) -> bool:
        """Add to `step` the rest of each segment that it calls, and return whether there was any."""
        slicer = Slicer(self.uses, frozenset(step.feeds.keys.values()), step.site)
        slicer.slice, count = step.slice, len(step.slice.statements)
        for statement in step.slice.statements & self.tasks:
            segment = self.segment_of[statement.node]
            for other in segment.statements(statement.frame) if segment.is_function else ():
                slicer.add(other)
        return len(step.slice.statements) > count

    def _taped_statements(self) -> Set[cst.CSTNode]:
        """Return the statements that can take their gradients from a tape around the rest of the step."""
        taped = {
            statement.node
            for statement in self.tasks
            if any(node.name in GRADIENTS for node in statement.nodes.values())
            and not any(isinstance(outer, syntax.LOOPS) for outer in self.stages.building_control(statement))
        }
        for statement in self.tasks:
            if statement.node in taped:
                before = Slicer(self.uses).add(statement).slice.statements - {statement}
                if any(
                    node.name in (*GRADIENTS, "gradients") or node.role is Role.UPDATE
                    for node in nodes_of(self.uses, before)
                ):
                    taped.discard(statement.node)
        return taped


def _are_alternatives(one: Optional[Statement], other: Optional[Statement]) -> bool:
    """Return whether at most one of two calls is made. A function that nothing calls has None for its caller."""
    if not one or not other:
        return True
    return one.frame is other.frame and one.file.are_in_other_branches(one.node, other.node)


def _agree_on_feeds(steps: List[Step]) -> None:
    """Keep the specs as keys in every dict that is given to any step with them."""
    while True:
        by_spec = {node for step in steps if step.feeds.passing is Passing.BY_SPEC for _, node in step.feeds.written}
        others = [
            step
            for step in steps
            if step.feeds.passing is not Passing.BY_SPEC and any(node in by_spec for _, node in step.feeds.written)
        ]
        if not others:
            return
        for step in others:
            step.feeds.passing = Passing.BY_SPEC


def is_host_only(step: Step) -> bool:
    """Return whether a run needs no step, since it is given nothing and computes only what its own line says."""
    is_given = step.feeds.written or any(
        node.role is Role.INPUT for known in step.slice.inputs.values() for node in nodes_in(known.value)
    )
    return not step.slice.statements and not (step.slice.inputs and is_given)


def can_hold(step: Step, frame: Frame) -> bool:
    """Return whether statements of `frame` can be written into `step` itself."""
    place = step.place
    assert place
    return place.sees(frame) or (frame.receiver is not None and frame.receiver is place.frame.receiver)
