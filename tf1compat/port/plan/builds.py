"""The steps that are only traced, so that layers have their variables before anything asks for them."""

import collections
from typing import Callable, DefaultDict, Iterable, Iterator, List, Optional, Set, Tuple

import libcst as cst

from tf1compat.port.analysis.flow import Frame, Node, Role, Statement, are_exclusive
from tf1compat.port.plan.slices import Slicer
from tf1compat.port.plan.steps import Placer, Step

#: A statement before which the layers must be built, and the collection that it reads, if it does.
Barrier = Tuple[Statement, Optional[Node]]


class Builds:
    """Args:
    tasks: The statements that steps run.
    lazy: Those among them that make variables when they are first traced.
    is_by_name: Whether a statement finds variables by their names, for which the order of building matters.
    """

    def __init__(
        self, placer: Placer, tasks: Set[Statement], lazy: Iterable[Statement], is_by_name: Callable[[Statement], bool]
    ) -> None:
        self._placer, self._stages, self._tasks = placer, placer.uses.stages, tasks
        self._unbuilt = sorted(lazy, key=lambda statement: statement.first)
        self._is_by_name = is_by_name
        self.steps: List[Step] = []
        #: The barriers before which no step can reach the layers.
        self.missed: List[Barrier] = []

    def add_all(self, runs: Iterable[Statement]) -> None:
        for barrier, asker in sorted(self._barriers(list(runs)), key=lambda pair: pair[0].first):
            site = self._outermost_setup(barrier)
            due = [
                task
                for task in self._unbuilt
                if task.graph == barrier.graph
                and task.first < barrier.first
                and task is not site
                and not are_exclusive(task, barrier)
            ]
            if due and site not in self._tasks and not self._add(site, due):
                self.missed.append((site, asker))

    def _barriers(self, runs: List[Statement]) -> Iterator[Barrier]:
        stages = self._stages
        askers = [
            node
            for node in stages.analysis.nodes
            if node.role is Role.VARIABLES
            or node.name in ("train.Saver", "Layer.weight")
            or node.is_monitor
            or node in stages.restarts
        ]
        graphs = {node.statement.graph for node in askers} | {
            task.graph for task in self._unbuilt if self._is_by_name(task)
        }
        yield from ((run, None) for run in runs if run.graph in graphs)
        for node in stages.analysis.nodes:
            if stages.asks_for_weights(node):
                yield node.statement, node
            elif node.is_monitor or node.name == "Saver.restore":
                yield node.statement, None
        # Initial values from NumPy's generator must be drawn before anything else is.
        if any(inner.draws_on_host for task in self._unbuilt for inner in task.subtree()):
            drawing = (statement for statement in stages.analysis.statements() if statement.draws_on_host)
            yield from ((statement, None) for statement in drawing if stages.is_visible(statement.frame))

    def _outermost_setup(self, statement: Statement) -> Statement:
        chain = statement.chain
        return next((outer for outer in chain if outer.frame.node in self._stages.split), statement)

    def _add(self, site: Statement, due: List[Statement]) -> bool:
        """Build what each finished call has made at the end of that call, and the rest just before `site`."""
        chain = {outer.frame: outer for outer in site.chain}
        groups: DefaultDict[Tuple[Statement, Optional[Frame]], List[Statement]] = collections.defaultdict(list)
        for task in due:
            callers = task.chain
            outermost = next((outer for outer in callers if outer.frame in chain), callers[-1])
            callee = next((outer.frame for outer in callers if outer.frame.caller is outermost), None)
            groups[chain.get(task.frame, outermost), callee].append(task)
        self._unbuilt = [task for task in self._unbuilt if task not in due]
        calls = [statement for statement, _ in groups]
        is_finished = set(calls).isdisjoint(chain.values())
        if is_finished and _are_parts_of_one_model(calls, due) and self._add_step([calls[-1]], due, is_before=False):
            return True
        return all(
            [
                self._add_before(statement, tasks)
                if statement in chain.values()
                else self._add_step(self._ends(tasks), tasks, is_before=False)
                for (statement, _), tasks in groups.items()
            ]
        )

    def _add_before(self, site: Statement, tasks: List[Statement]) -> bool:
        """Build before the `if` statements around `site`. If one holds tasks, its other branch builds again."""
        file, frame = site.file, site.frame
        for branching in [node for node in file.control_around(site.node) if isinstance(node, cst.If)]:
            inside = {task for task in self._tasks if any(file.contains(branching, outer.node) for outer in task.chain)}
            if not inside and not isinstance(file.parents[branching], cst.If):
                return self._add_step([frame.statements[branching], site], tasks, is_before=True)
            self._unbuilt += [task for task in tasks if task not in inside and task not in self._unbuilt]
        self._unbuilt.sort(key=lambda statement: statement.first)
        return self._add_step([site], tasks, is_before=True)

    def _add_step(self, sites: Iterable[Statement], tasks: List[Statement], is_before: bool) -> bool:
        """Add a step at the first of `sites` from which it can reach `tasks`, and return whether there is one."""
        slicer = Slicer(self._placer.uses)
        for task in tasks:
            slicer.add(task)
        for site in sites:
            step = Step(
                site, slicer.slice, roots=tasks, follows_site=not is_before and not isinstance(site.node, cst.Return)
            )
            if self._suits_every_call(step) and self._placer.place(step) and not step.handed_through:
                self.steps.append(step)
                return True
        return False

    def _suits_every_call(self, step: Step) -> bool:
        """Return whether `step` would be the same in each call of the function that it is traced in."""
        home = step.site.frame
        if len(self._stages.analysis.calls_of(home.node)) == 1:
            return True
        chains = (statement.chain for statement in step.slice.statements)
        return all(
            any(outer.frame is home or (home.receiver and outer.frame.receiver is home.receiver) for outer in chain)
            for chain in chains
        )

    def _ends(self, tasks: List[Statement]) -> Iterator[Statement]:
        """Yield the statements after which all of `tasks` have been reached, from the innermost function outwards."""
        chains = [{outer.frame: outer for outer in task.chain} for task in tasks]
        for frame, last in chains[-1].items():
            if all(frame in chain for chain in chains):
                file, others = frame.file, [chain[frame] for chain in chains]
                if last in tasks:  # The step may call a function that holds later statements too.
                    last = max((task for task in self._tasks if task.frame is frame), key=lambda task: task.first)
                control = [
                    node
                    for node in file.control_around(last.node)
                    if last in self._tasks or not all(file.contains(node, other.node) for other in others)
                ]
                yield frame.statements[control[0]] if control else last


def _are_parts_of_one_model(calls: List[Statement], tasks: List[Statement]) -> bool:
    """Return whether `tasks` are in methods of one object, which one function calls in a row."""
    receivers = {task.frame.receiver for task in tasks}
    is_in_a_row = all(call.frame is calls[0].frame and not call.file.control_around(call.node) for call in calls)
    return len(calls) > 1 and is_in_a_row and len(receivers) == 1 and None not in receivers
