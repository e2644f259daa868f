"""Turning each run into a step: what it computes, what it is given, and where it is defined."""

from dataclasses import dataclass, field
from typing import List, Optional, Set, Union

import libcst as cst

from tf1compat.port.analysis.flow import Cell, Frame, Node, Object, Role, Run, Statement, ancestors
from tf1compat.port.plan.feeds import Feeds, Passing, feeds_of
from tf1compat.port.plan.paths import Paths, Place, method_place
from tf1compat.port.plan.slices import Slice, Slicer, nodes_of
from tf1compat.port.plan.stages import EFFECTS
from tf1compat.port.plan.uses import Needs, Uses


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

    @property
    def chain(self) -> List[Statement]:
        return [self.site, *self.site.frame.callers()]


def step_for(uses: Uses, run: Run) -> Step:
    feeds = feeds_of(uses, run)
    fed = frozenset(feeds.keys.values())
    result = uses.of_expression(run.statement, run.fetches)
    slicer = Slicer(uses, fed, run.statement).add_needs(result).add_effects(run.fetched, frozenset(run.fed))
    if feeds.passing is Passing.BY_NAME and not fed >= slicer.slice.inputs.keys():
        # A key may name one placeholder of a list that the step takes whole.
        if any(isinstance(cell.owner, Object) and not cell.owner.is_instance for cell in fed):
            feeds.passing = Passing.BY_SPEC
    effects = {
        node for node in ancestors(run.fetched, frozenset(run.fed)) if node.role in EFFECTS and node not in run.fed
    }
    return Step(run.statement, slicer.slice, run, feeds, result, effects)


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

    def place(self, step: Step) -> bool:
        """Choose where `step` is defined, and return whether there is such a place."""
        frames = {statement.frame for statement in step.slice.statements if not self.is_beside_site(step, statement)}
        cells = [cell for cell, definition in step.slice.inputs.items() if self.uses.is_input(definition)]
        site = step.site.frame
        live = [outer.frame for outer in step.chain]
        is_own = [
            frame for frame in frames | {cell.owner for cell in cells} if frame in live or frame in site.enclosing()
        ]
        is_own = [frame for frame in is_own if frame.receiver is None or frame in live]
        if not is_own and not site.is_module:
            for method in self._methods(site, frames, cells):
                if self._serves(method_place(method), frames, cells) and self.paths.reaches(
                    Place(site), method.receiver
                ):
                    step.place = method_place(method)
                    return True
        for depth, frame in enumerate(live):
            for home in frame.enclosing() if depth == 0 else [frame]:
                lifted = (
                    home.parent
                    and home is not live[-1]
                    and home not in is_own
                    and self._serves(Place(home.parent), frames, cells)
                )
                if not lifted and self._serves(Place(home), frames, cells):
                    if (
                        frame is site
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
        nested = [frame.node for frame in step.site.frame.enclosing() if frame.parent is home and not home.is_module]
        reached = [outer.node for outer in step.chain if outer.frame is home]
        if not reached and not nested:
            # A function of this module is called from another, so the step comes last in it.
            return home.node
        node = nested[0] if nested else reached[0]
        inside = [statement for statement in step.slice.statements if not self.is_beside_site(step, statement)]
        inside += [definition.statement for definition in step.slice.inputs.values()]
        inside = [
            outer for statement in inside for outer in (statement, *statement.frame.callers()) if outer.frame is home
        ]
        for outer in home.file.control_around(node):
            is_free = not any(home.file.contains(outer, statement.node) for statement in inside)
            if is_free and not isinstance(home.file.parents[outer], cst.If):
                return outer
        return node
