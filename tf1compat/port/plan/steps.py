"""Turning each run into a step: what it computes, what it is given, and where it is defined."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any, Dict, List, Optional, Set, Union

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis import roles
from tf1compat.port.analysis.flow import NOTHING, Cell, Frame, Node, Object, Role, Run, Statement, ancestors, of_type
from tf1compat.port.plan.feeds import Feeds, Passing, feeds_of
from tf1compat.port.plan.paths import Paths, Place, method_place
from tf1compat.port.plan.slices import Slice, Slicer, nodes_of
from tf1compat.port.plan.stages import EFFECTS
from tf1compat.port.plan.uses import Needs, Use, Uses
from tf1compat.port.prepare.holders import Handover


@dataclass(eq=False)
class Step:
    """A function that a port calls where the old code ran something, or to make its layers' variables."""

    #: The statement that calls it.
    site: Statement
    slice: Slice
    run: Optional[Run] = None
    feeds: Feeds = field(default_factory=lambda: Feeds(Passing.POSITIONAL))
    #: What the expression of the fetches needs.
    result: Needs = field(default_factory=Needs)
    #: The effects that the old run had.
    effects: Set[Node] = field(default_factory=set)
    place: Optional[Place] = None
    #: The statement of the place's frame before which the step is defined, unless it is a method.
    anchor: Optional[cst.CSTNode] = None
    #: The calls through which the step is handed down to its site, innermost first.
    handed_through: List[Frame] = field(default_factory=list)
    #: The object that it is for, if its fetches may be taken from any of several.
    model: Optional[Object] = None
    #: The tensors that hooks ask for.
    shown: List[Use] = field(default_factory=list)
    #: For a step that only makes variables: the statements that do, and whether it is traced after its site.
    roots: List[Statement] = field(default_factory=list)
    follows_site: bool = False
    #: The `guards.Guard` of each statement that does not always run.
    guards: Dict[Statement, Any] = field(default_factory=dict)
    #: The guard of each call whose statements all run together, as far as they are without effects.
    whole_calls: Dict[Frame, Any] = field(default_factory=dict)

    @property
    def only_reads_variables(self) -> bool:
        """Whether it need only be traced, to find the variables that the run fetched."""
        return (
            self.run is not None and bool(self.run.fetched) and all(node.is_new_variable for node in self.run.fetched)
        )

    @property
    def chain(self) -> List[Statement]:
        return self.site.chain


def steps_for(uses: Uses, run: Run) -> List[Step]:
    """Return the step for `run`, or one for each model that its fetches may be taken from."""
    values = (run.statement.values.get(name, NOTHING) for name in syntax.free_names(run.fetches))
    choices = ([made for made in of_type(value, Object) if made.is_instance] for value in values)
    models = next((models for models in choices if len(models) > 1), [])
    parts = [_parts_of(uses.stages.analysis.objects, model) for model in models]
    others = [set().union(*parts) - own for own in parts]
    steps = [_step_for(uses, Uses(uses.stages, excluded), run, excluded) for excluded in others]
    for step, model in zip(steps, models):
        step.model = model
    return steps or [_step_for(uses, uses, run, set())]


def _parts_of(objects: List[Object], model: Object) -> Set[Object]:
    """Return `model`, and the objects that its methods make."""
    return {model, *(made for made in objects if _is_made_by(made.statement, {model}))}


def _is_made_by(statement: Statement, models: Set[Object]) -> bool:
    return any(outer.frame.receiver in models for outer in statement.chain)


def _step_for(uses: Uses, narrowed: Uses, run: Run, excluded: Set[Object]) -> Step:
    if excluded:
        fetched, fed_nodes = (
            {node for node in nodes if not _is_made_by(node.statement, excluded)} for nodes in (run.fetched, run.fed)
        )
        run = dataclasses.replace(run, fetched=fetched, fed=fed_nodes)
    feeds = feeds_of(narrowed, run)
    fed = frozenset(feeds.keys.values())
    result = narrowed.of_expression(run.statement, run.fetches)
    uses.to_name.update(narrowed.to_name)
    slicer = Slicer(uses, fed, run.statement).add_needs(result).add_effects(run.fetched, frozenset(run.fed))
    shown = _shown_to_hooks(uses, run, slicer) if run.is_monitored and slicer.slice.statements else []
    if feeds.passing is Passing.BY_NAME and not fed >= slicer.slice.inputs.keys():
        # A key may name one placeholder of a list that the step takes whole.
        if any(isinstance(cell.owner, Object) and not cell.owner.is_instance for cell in fed):
            feeds.passing = Passing.BY_SPEC
    if feeds.written and any(node.role is Role.INITIALIZER for node in run.fetched):
        feeds.passing = Passing.BY_SPEC
    needed = ancestors(run.fetched, frozenset(run.fed))
    effects = {node for node in needed if node.role in EFFECTS and node not in run.fed}
    return Step(run.statement, slicer.slice, run, feeds, result, effects, shown=shown)


def _shown_to_hooks(uses: Uses, run: Run, slicer: Slicer) -> List[Use]:
    """Add to a step the tensors that hooks ask for, as far as it has the inputs for them."""
    shown = []
    for node in uses.stages.analysis.nodes:
        if node.name in roles.HOOK_REQUESTS and uses.stages.is_visible(node.statement.frame):
            for use in uses.of_expression(node.statement, node.expression).uses:
                own = Slicer(uses, slicer.fed).add_needs(Needs([use])).slice
                is_same_graph = all(known.statement.graph == run.statement.graph for known in use.definitions)
                if is_same_graph and own.inputs.keys() <= slicer.slice.inputs.keys():
                    slicer.add_needs(Needs([use]))
                    shown.append(use)
    return shown


class Placer:
    def __init__(self, uses: Uses, paths: Paths) -> None:
        self.uses, self.paths = uses, paths

    def is_beside_site(self, step: Step, statement: Statement) -> bool:
        """Return whether `statement` only gathers fetches, in one of the calls that lead to the site."""
        is_live = any(statement.frame is outer.frame for outer in step.chain)
        return (
            is_live
            and not nodes_of(self.uses, [statement]) - nodes_of(self.uses, [statement], Role.GROUP)
            and not self._is_shared(step, statement)
        )

    def _is_shared(self, step: Step, statement: Statement) -> bool:
        return any(
            definition.statement is statement or statement in use.fillers
            for other in step.slice.statements
            if nodes_of(self.uses, [other])
            for use in self.uses.of(other).uses
            for definition in use.definitions
        )

    def place(self, step: Step, least_depth: int = 0) -> bool:
        """Choose where `step` is defined, at least so many calls up from its site. Return whether there is a place."""
        frames = {statement.frame for statement in step.slice.statements if not self.is_beside_site(step, statement)}
        cells = [cell for cell, definition in step.slice.inputs.items() if self.uses.is_input(definition)]
        site = step.site.frame
        live = [outer.frame for outer in step.chain]
        owners = frames.union(cell.owner for cell in cells if isinstance(cell.owner, Frame))
        is_own = [frame for frame in owners if frame in live or frame in site.enclosing()]
        is_own = [frame for frame in is_own if frame.receiver is None or frame in live]
        for method in self._methods(site, frames, cells) if step.model and not least_depth else ():
            if method.receiver is step.model and self._serves(method_place(method), frames, cells):
                step.place = method_place(method)
                return True
        if not is_own and not least_depth and (not site.is_module or len(self._owners(frames, cells)) == 1):
            for method in self._methods(site, frames, cells):
                if (
                    method.receiver
                    and self._serves(method_place(method), frames, cells)
                    and self.paths.reaches(Place(site), method.receiver)
                ):
                    step.place = method_place(method)
                    return True
        for depth, frame in list(enumerate(live))[least_depth:]:
            for home in frame.enclosing() if depth == 0 and step.run else [frame]:
                lifted = (
                    step.run
                    and not depth
                    and home.parent
                    and home is not live[-1]
                    and home not in is_own
                    and self._serves(Place(home.parent), frames, cells)
                )
                if not lifted and self._serves(Place(home), frames, cells):
                    if (
                        frame is site
                        and step.run
                        and home not in is_own
                        and not home.is_module
                        and depth + 1 < len(live)
                        and self._serves(Place(live[1]), frames, cells)
                    ):
                        break  # Defined here, it would be traced anew in each call.
                    step.place, step.handed_through = Place(home), live[:depth]
                    step.anchor = self._anchor(step, home)
                    return True
        return False

    def handover_for(self, step: Step) -> Optional[Handover]:
        """Return a call on the way to the site of `step` that must pass on an object which the step needs."""
        frames = sorted({statement.frame for statement in step.slice.statements}, key=lambda frame: frame.order)
        for holder in [frame.receiver for frame in frames if frame.receiver]:
            for outer in step.chain:
                caller = outer.frame.caller
                if not caller or self.paths.reaches(Place(outer.frame), holder):
                    break
                if self.paths.reaches(Place(caller.frame), holder):
                    return Handover(outer.frame, self.paths.to(Place(caller.frame), holder) or "")
        return None

    @staticmethod
    def _owners(frames: Set[Frame], cells: List[Cell]) -> Set[Optional[Object]]:
        return {frame.receiver for frame in (*frames, *(cell.definitions[0].statement.frame for cell in cells))}

    @staticmethod
    def _methods(site: Frame, frames: Set[Frame], cells: List[Cell]) -> List[Frame]:
        owners = [cell.definitions[0].statement.frame for cell in cells]
        others = sorted({*frames, *owners}, key=lambda frame: -frame.order)
        return [frame for frame in (site, *others) if frame.receiver]

    def _serves(self, place: Place, frames: Set[Frame], cells: List[Cell]) -> bool:
        """Return whether code at `place` can reach the statements of `frames` and the specs in `cells`."""
        holders: List[Union[Object, Frame, None]] = [self.paths.holder_of(place, cell) for cell in cells]
        holders += [None if place.sees(frame) else frame.receiver or frame for frame in frames]
        return all(holder is None or self.paths.reaches(place, holder) for holder in holders)

    def _anchor(self, step: Step, home: Frame) -> cst.CSTNode:
        """Return the outermost statement around the way to the site that holds nothing which the step computes."""
        if not step.run:
            return step.site.node
        nested = [frame.node for frame in step.site.frame.enclosing() if frame.parent is home and not home.is_module]
        reached = [outer.node for outer in step.chain if outer.frame is home]
        if not reached and not nested:
            # A function of this module is called from another, so the step comes last in it.
            return home.node
        node = nested[0] if nested else reached[0]
        inside = [statement for statement in step.slice.statements if not self.is_beside_site(step, statement)]
        inside += [definition.statement for definition in step.slice.inputs.values()]
        inside = [outer for statement in inside for outer in statement.chain if outer.frame is home]
        for outer in home.file.control_around(node):
            is_free = not any(home.file.contains(outer, statement.node) for statement in inside)
            if is_free and not isinstance(home.file.parents[outer], cst.If):
                return outer
        return node
