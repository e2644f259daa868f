"""The plan for a whole program."""

import collections
from typing import DefaultDict, Dict, Iterable, List, Optional, Set, Tuple

import libcst as cst

from tf1compat.port import prepare, syntax
from tf1compat.port.analysis.flow import RESULT, Frame, Node, Role, Statement, nodes_in
from tf1compat.port.analysis.interpreter import Analysis
from tf1compat.port.files import File
from tf1compat.port.plan import state
from tf1compat.port.plan.layers import Layers
from tf1compat.port.plan.paths import Attributes, Paths
from tf1compat.port.plan.problems import Problems
from tf1compat.port.plan.segments import GRADIENTS, Segment, Segmenter
from tf1compat.port.plan.slices import Slicer, nodes_of
from tf1compat.port.plan.stages import EFFECTS, Stages, is_getter
from tf1compat.port.plan.steps import Placer, Step, step_for
from tf1compat.port.plan.uses import Uses

_MOST_LINES_TO_REPEAT = 2


class Revise(Exception):
    """The plan has learnt something that it has to start again with."""


class Hints:
    """What one attempt at a plan leaves to the next."""

    def __init__(self) -> None:
        self.split: Set[cst.CSTNode] = set()
        self.late: Set[cst.CSTNode] = set()
        self.both_ways: Set[cst.If] = set()
        #: Changes to the source: expressions that get a variable, and functions that become classes.
        self.to_name: Dict[Tuple[File, cst.CSTNode], str] = {}
        self.to_objectify: List[Frame] = []
        #: The expressions and functions for which that change has failed.
        self.hopeless: Set[cst.CSTNode] = set()


class ProgramPlan:
    def __init__(self, analysis: Analysis, hints: Hints) -> None:
        self.analysis, self._hints = analysis, hints
        self.problems = Problems()
        self.stages = stages = Stages(analysis, hints.split, hints.late)
        self.uses = Uses(stages)
        self.attributes = Attributes()
        self.paths = Paths(self.attributes, analysis.frames)
        self.placer = Placer(self.uses, self.paths)
        self._take_both_branches()
        self.steps = [step_for(self.uses, run) for run in analysis.runs]
        self.tasks = self._statements_in_steps()
        self._prepare_source()
        self._split_mixed_calls()
        self.replayed = self._replayed()
        estimators = [node.statement for node in analysis.nodes if node.name.endswith("Estimator")]
        self.layers = Layers(stages, [*self.tasks, *self.replayed, *estimators])
        self.steps = [step for step in self.steps if is_host_only(step) or self._place(step)]
        self._add_builds()
        self.segments = Segmenter(self.uses, self.steps, self._needs_store).segments(self.tasks)
        self.segment_of = {node: segment for segment in self.segments for node in segment.nodes}
        self._choose_functions()
        self.taped = self._taped_statements()

    def _take_both_branches(self) -> None:
        """A split function is taken apart once for all its calls, so none of them may skip a branch."""
        skipped = {node for node, _ in self.analysis.skipped}
        mixed = {node for node in skipped if self.stages.contexts[node][0].frame.node in self.stages.split}
        mixed = {node for node in mixed if "__main__" not in syntax.code(node.test)} - self._hints.both_ways
        if mixed:
            self._hints.both_ways |= mixed
            raise Revise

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
        to_name = self._hints.to_name
        to_name.update(self.uses.to_name)
        for frame in self.analysis.frames:
            for statement in frame.statements.values():
                to_name.update(((statement.file, node), name) for node, name in self._in_need_of_a_name(statement))
        for file, node in [key for key in to_name if key[1] in self._hints.hopeless]:
            del to_name[file, node]
            self.problems.add(file, node, "this expression has to be taken out of its statement")
        if to_name:
            raise Revise
        live = {outer.frame.node for step in self.steps for outer in step.chain}
        homeless = [
            statement.frame
            for statement in (
                *self.tasks,
                *(known.statement for step in self.steps for known in step.slice.inputs.values()),
            )
            if isinstance(statement.frame.node, cst.FunctionDef) and not statement.frame.receiver
        ]
        outer = [caller.frame for task in self.tasks for caller in task.frame.callers() if not caller.frame.receiver]
        for frame in [*homeless, *outer]:
            if frame.node not in live and frame.caller and isinstance(frame.node, cst.FunctionDef):
                if frame.node in self._hints.hopeless:
                    self.problems.add(
                        frame.file, frame.node, "this function builds part of the graph, and has to become a class"
                    )
                elif frame in homeless or not self._returns_instance(frame):
                    self._hints.to_objectify.append(frame)
                    raise Revise

    @staticmethod
    def _returns_instance(frame: Frame) -> bool:
        return any(getattr(made, "is_instance", False) for made in frame.cell(RESULT).value)

    def _in_need_of_a_name(self, statement: Statement) -> Iterable[Tuple[cst.CSTNode, str]]:
        """Yield the parts of `statement` that have to run at another time than the rest of it."""
        node = statement.node
        if isinstance(node, cst.With):
            for call, made in statement.nodes.items():
                if made.role in EFFECTS or made.name.startswith("Optimizer."):
                    context = next(item.item for item in node.items if statement.file.contains(item, call))
                    yield context.args[0].value, "update_ops"  # type: ignore[attr-defined]
        for call, made in statement.nodes.items():
            if made.name in ("Optimizer.minimize", "Optimizer.apply_gradients") and isinstance(
                node, (cst.Return, cst.Assign)
            ):
                if not isinstance(statement.file.parents[call], cst.Assign) and prepare.can_name(statement.file, call):
                    yield call, "train_op"
        if not self.stages.is_visible(statement.frame):
            return
        for call, made in statement.nodes.items():
            if made.name in GRADIENTS and call.args and call.args[0].value in statement.nodes:  # type: ignore[attr-defined]
                yield call.args[0].value, "objective"  # type: ignore[attr-defined]
            if made.role is Role.INPUT and node in self.stages.moved and isinstance(node, cst.BaseSmallStatement):
                yield call, "inputs"
        for frame in statement.callees.values():
            if frame.node in self.stages.split and not is_getter(frame.node):
                if node in self.stages.moved and statement.file.parents[frame.call] is not node:
                    yield frame.call, syntax.identifier(syntax.code(frame.call.func).rpartition(".")[2])  # type: ignore[union-attr,misc]
                for given in frame.call.args if node in self.stages.moved else ():  # type: ignore[union-attr]
                    if any(
                        inner in statement.nodes or inner in (callee.call for callee in statement.callees.values())
                        for inner in syntax.walk(given.value)
                    ):
                        if self.stages.is_computed(statement.values[given.value]):
                            yield given.value, given.keyword.value if given.keyword else "inputs"

    def _split_mixed_calls(self) -> None:
        """Split each function that a step would have to call whole although the old run left out one of its effects."""
        for step in self.steps:
            for node in nodes_of(self.uses, step.slice.statements, *EFFECTS) - step.effects:
                if node.name == "collection" or self.stages.is_visible(node.statement.frame):
                    continue
                outer = self.stages.outermost(node.statement)
                frame = next(
                    inner.frame
                    for inner in (node.statement, *node.statement.frame.callers())
                    if inner.frame.caller is outer
                )
                # An update that a function merely waits for is part of its result.
                if frame.is_callback or frame.node in self._hints.split:
                    self.problems.add(
                        outer.file, outer.node, "a step would also run an update here that the old run left out"
                    )
                else:
                    self._hints.split.add(frame.node)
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
        if self.placer.place(step):
            return True
        self.problems.add(step.site.file, step.site.node, "no function can reach all that this run computes")
        return False

    def builds_lazily(self, statement: Statement) -> bool:
        """Return whether `statement` makes variables when it is first traced."""
        if any(map(state.builds_lazily, state.nodes_below(statement))):
            return True
        return any(
            site.makes is state.Makes.FUNCTION or site.call not in self.layers.hoisted
            for site in state.sites_of(self.stages, statement)
            if any(node.role is Role.VARIABLE for frame in site.callees for node in state.nodes_in_frame(frame))
            or getattr(statement.nodes.get(site.call), "role", None) is Role.VARIABLE
        )

    def _add_builds(self) -> None:
        """Trace the layers before anything asks for their variables."""
        askers: DefaultDict[int, List[Node]] = collections.defaultdict(list)
        for node in self.analysis.nodes:
            if (
                node.role is Role.VARIABLES
                or node.name == "train.Saver"
                or "Monitored" in node.name
                or node in self.layers.by_name
            ):
                askers[node.statement.graph].append(node)
        for graph, nodes in askers.items():
            unbuilt = [task for task in self.tasks if task.graph == graph and self.builds_lazily(task)]
            barriers: List[Tuple[Statement, Optional[Node]]] = [
                (step.site, None) for step in self.steps if step.site.graph == graph
            ]
            barriers += [
                (node.statement, node)
                for node in nodes
                if node.role is Role.VARIABLES and node not in self.stages.computed
            ]
            barriers += [(node.statement, None) for node in nodes if "Monitored" in node.name]
            barriers += [
                (node.statement, None)
                for node in self.analysis.nodes
                if node.name == "Saver.restore" and node.statement.graph == graph
            ]
            for barrier, asker in sorted(barriers, key=lambda pair: pair[0].first):
                site = self._outermost_setup(barrier)
                due = [task for task in unbuilt if task.first < barrier.first and task is not site]
                if due and site not in self.tasks:
                    unbuilt = [task for task in unbuilt if task not in due]
                    self._add_build(site, due, asker)

    def _outermost_setup(self, statement: Statement) -> Statement:
        chain = [statement, *statement.frame.callers()]
        return next((outer for outer in chain if outer.frame.node in self.stages.split), statement)

    def _add_build(self, site: Statement, due: List[Statement], asker: Optional[Node]) -> None:
        slicer = Slicer(self.uses)
        for statement in due:
            slicer.add(statement)
        # Build as early as can be, which is before the call that leads to the first one who asks.
        first = max(due, key=lambda statement: statement.first)
        builders = {outer.frame for outer in (first, *first.frame.callers())}
        chain = [site, *site.frame.callers()]
        for candidate in [next((outer for outer in chain if outer.frame in builders), site), site]:
            step = Step(candidate, slicer.slice)
            if self.placer.place(step) and not step.handed_through:
                self.steps.append(step)
                return
        if asker and asker.expression not in self._hints.late:
            self._hints.late.add(asker.expression)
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
