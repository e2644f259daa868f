"""Grouping the moved statements of a function, so that steps can share them instead of repeating them."""

import collections
from dataclasses import dataclass, field
from typing import Callable, DefaultDict, Dict, Hashable, Iterable, List, Optional, Set, Tuple

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Frame, Node, Role, Statement, ancestors
from tf1compat.port.files import File
from tf1compat.port.plan import state
from tf1compat.port.plan.guards import ALWAYS, guard_of
from tf1compat.port.plan.slices import Slicer, nodes_of
from tf1compat.port.plan.stages import EFFECTS, GRADIENTS, is_update
from tf1compat.port.plan.steps import Step
from tf1compat.port.plan.uses import Uses


@dataclass(eq=False)
class Segment:
    """Statements of one function that the same steps may run."""

    frames: List[Frame]
    key: Hashable
    #: Whether it changes variables.
    updates: bool
    nodes: List[cst.CSTNode] = field(default_factory=list)
    #: The same statements, with those of one loop together.
    blocks: List[List[cst.CSTNode]] = field(default_factory=list)
    #: Whether it becomes a function. Otherwise each step holds those of its statements that it needs.
    is_function: bool = False
    name: str = ""
    #: The name of the `LayerStore` in which its statements run, if they need one.
    store: Optional[str] = None

    def statements(self, frame: Frame) -> List[Statement]:
        return [frame.statements[node] for node in self.nodes if node in frame.statements]


class Segmenter:
    def __init__(self, uses: Uses, steps: List[Step], is_stored: Callable[[Statement], bool]) -> None:
        self._is_stored = is_stored
        self.uses, self.stages, self.steps = uses, uses.stages, steps
        self._needed = {statement for step in steps if step.run for statement in step.slice.statements}
        self._expressions = {
            step: {node.expression for node in nodes_of(uses, step.slice.statements)} for step in steps
        }
        self._lists_variables = any(node.role is Role.VARIABLES for node in self.stages.computed)
        self._collected = {
            member
            for node in self.stages.analysis.nodes
            if node.name != "summary.merge_all"
            for member in node.collected
        }

    def segments(self, statements: Iterable[Statement]) -> List[Segment]:
        by_function: DefaultDict[cst.CSTNode, Set[Statement]] = collections.defaultdict(set)
        for statement in statements:
            by_function[statement.frame.node].add(statement)
        return [segment for found in by_function.values() for segment in self._of_function(found)]

    def _of_function(self, statements: Set[Statement]) -> List[Segment]:
        frames = sorted({statement.frame for statement in statements}, key=lambda frame: frame.order)
        file = frames[0].file
        position = {node: index for index, node in enumerate(syntax.walk(frames[0].node))}
        contexts: DefaultDict[cst.CSTNode, List[Statement]] = collections.defaultdict(list)
        for statement in statements:
            contexts[statement.node].append(statement)
        # A loop's values cannot be handed from one function to another turn by turn, so a loop stays together.
        blocks: Dict[cst.CSTNode, List[cst.CSTNode]] = {}
        for node in sorted(contexts, key=position.__getitem__):
            loops = [
                outer
                for outer in self.stages.building_control(contexts[node][0])
                if isinstance(outer, (*syntax.LOOPS, cst.Try))
            ]
            blocks.setdefault(loops[0] if loops else node, []).append(node)
        segments: List[Segment] = []
        touched: Dict[Segment, Tuple[Set[Hashable], Set[Hashable]]] = {}
        for outer, nodes in blocks.items():
            block = [statement for node in nodes for statement in contexts[node]]
            hosts = [
                node
                for node in file.ancestors(outer)
                if isinstance(node, cst.BaseSuite) and self._is_around_runs(file, node)
            ]
            key = self._key(block), tuple(hosts)
            reads, writes = self._reads(block), self._writes(block)
            segment = None
            for earlier in reversed(segments):
                if earlier.key == key:
                    segment = earlier
                    break
                is_rival = not block[0].loops and all(file.are_in_other_branches(outer, node) for node in earlier.nodes)
                if not is_rival and ((reads | writes) & touched[earlier][1] or writes & touched[earlier][0]):
                    break
            if segment is None:
                segment = Segment(frames, key, self._updates(block))
                segments.append(segment)
                touched[segment] = set(), set()
            segment.nodes += nodes
            segment.blocks.append(nodes)
            touched[segment][0].update(reads)
            touched[segment][1].update(writes)
        return segments

    def _is_around_runs(self, file: File, block: cst.CSTNode) -> bool:
        owner = file.parents[block]
        return owner in self.stages.around_runs or (
            file.parents.get(owner) in self.stages.around_runs and not isinstance(owner, syntax.CONTROL)
        )

    def _reads(self, block: List[Statement]) -> Set[Hashable]:
        reads: Set[Hashable] = set()
        for statement in block:
            needed = Slicer(self.uses).add(statement).add_effects(nodes_of(self.uses, [statement])).slice
            reads.update(needed.statements - {statement}, (use.slot for use in self.uses.of(statement).uses))
        return reads

    def _writes(self, block: List[Statement]) -> Set[Hashable]:
        # Statements that find their variables by name keep their order, since the first creates them. So do all that
        # make or list variables, if a step lists them.
        made = nodes_of(self.uses, block)
        is_listed = self._lists_variables and any(
            state.builds_lazily(node) or node.role is Role.VARIABLES for node in made
        )
        return {
            *block,
            *(["names"] if is_listed or any(map(self._is_stored, block)) else []),
            *(cell for statement in block for cell in statement.definitions),
        }

    def _key(self, block: List[Statement]) -> Hashable:
        """Return what two blocks must have in common to be one segment: above all, the steps that may run them."""
        frames = {statement.frame for statement in block}
        allowed = set()
        for step in self.steps:
            for frame in frames & {statement.frame for statement in step.slice.statements}:
                own = [statement for statement in block if statement.frame is frame]
                is_needed = not step.slice.statements.isdisjoint(own)
                if step.run and (is_needed or (self._costs_nothing(step, own) and self._may_run(step, own))):
                    allowed.add((step, frame, guard_of(step, own)))
        # Statements before and after a call of another split function must not be one segment, or it would need itself.
        earlier = {other.frame.node for other in self._reads(block) if isinstance(other, Statement)} - {
            block[0].frame.node
        }
        inner = {node for node in earlier if any(self._is_called_by(node, frame) for frame in frames)}
        return frozenset(allowed), self._updates(block), frozenset(inner), max(map(self._traces_before, block))

    def _updates(self, block: List[Statement]) -> bool:
        """Return whether `block` changes variables, or prepares that by making an optimizer or editing gradients."""
        made = nodes_of(self.uses, block)
        is_for_optimizer = any(node.name in GRADIENTS for node in ancestors(made)) and not self._collects(made)
        return is_for_optimizer or any(is_update(node) or node.role is Role.OPTIMIZER for node in made)

    @staticmethod
    def _collects(made: Set[Node]) -> bool:
        return any(node.name.startswith("summary.") for node in made)

    def _traces_before(self, statement: Statement) -> int:
        """Count the places in the function of `statement` at which earlier statements may have been traced."""
        analysis = self.stages.analysis
        places = [run.statement for run in analysis.runs]
        places += [node.statement for node in analysis.nodes if self.stages.asks_for_weights(node)]
        own = {outer for place in places for outer in place.chain if outer.frame is statement.frame}
        return sum(outer.first < statement.first for outer in own)

    def _is_called_by(self, function: cst.CSTNode, caller: Frame) -> bool:
        calls = self.stages.analysis.calls_of(function)
        return any(outer.frame is caller for frame in calls for outer in frame.callers())

    def _may_run(self, step: Step, statements: List[Statement]) -> bool:
        """Return whether `step` has all that `statements` need, and would have no further effect through them."""
        fed = frozenset(step.feeds.keys.values())
        if any(self.uses.is_fed(cell, fed) for statement in statements for cell in statement.definitions):
            return False
        slicer = Slicer(self.uses, fed)
        for statement in statements:
            slicer.add(statement)
        slicer.add_effects(nodes_of(self.uses, statements), frozenset(step.run.fed if step.run else ()))
        extra, frame = slicer.slice.statements - step.slice.statements, statements[0].frame
        whole = step.whole_calls.get(frame, ALWAYS)
        # What the call's other statements need is there whenever they run, whatever its guard says.
        at_hand = Slicer(self.uses, fed)
        for other in step.slice.statements:
            if other.frame is frame and guard_of(step, [other]) == whole:
                at_hand.add(other)
        return (
            slicer.slice.inputs.keys() <= step.slice.inputs.keys()
            and all(statement.frame is frame for statement in extra)
            and all(
                guard_of(step, [other]) in (ALWAYS, whole)
                for other in slicer.slice.statements - at_hand.slice.statements
            )
            and self._costs_nothing(step, extra)
        )

    def _costs_nothing(self, step: Step, statements: Iterable[Statement]) -> bool:
        """Return whether `step` may run `statements` needlessly.

        That includes a call which is only there to make the variables of what the step computes anyway.
        """
        for statement in statements:
            costly = [node for node in nodes_of(self.uses, [statement]) if not self._is_free(node)]
            has_state = any(is_update(node) or node.role in (*EFFECTS, Role.RANDOM, Role.OPTIMIZER) for node in costly)
            if has_state or (costly and statement in self._needed):
                return False
            if costly and not {node.expression for node in costly} <= self._expressions[step]:
                return False
        return True

    def _is_free(self, node: Node) -> bool:
        """Return whether a step may make `node` needlessly, since TensorFlow then leaves it out."""
        has_state = node.role in (*EFFECTS, Role.RANDOM, Role.OPTIMIZER) or state.builds_lazily(node)
        return not (
            has_state
            or node in self._collected
            or node.name in (*GRADIENTS, "gradients", "parameter", "py_func", "Print")
        )
