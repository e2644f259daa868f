"""Defining the function of each step, under a name and at a place where its callers find it."""

import collections
from typing import DefaultDict, Dict, List, Optional, Set, Tuple

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Cell, Definition, Function, Read, Statement, of_type
from tf1compat.port.plan import state
from tf1compat.port.plan.feeds import Passing
from tf1compat.port.plan.paths import Place, self_name
from tf1compat.port.plan.stages import GRADIENTS, only_ops
from tf1compat.port.plan.steps import Step
from tf1compat.port.plan.uses import Needs
from tf1compat.port.plan.whole import Revise
from tf1compat.port.rewrite import runs
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.ordering import units_of
from tf1compat.port.rewrite.renderer import Line
from tf1compat.port.rewrite.routines import Routine, slot_name
from tf1compat.port.rewrite.segments import SegmentFunction, spaced
from tf1compat.port.rewrite.step_bodies import StepBodies, has_no_result


class Steps:
    def __init__(self, context: Context) -> None:
        self.context, self.plan = context, context.plan
        readers: DefaultDict[Definition, Set[Statement]] = collections.defaultdict(set)
        every = (
            {each for step in self.plan.steps for each in step.slice.statements} | self.plan.tasks | self.plan.replayed
        )
        needs = [(each, self.plan.uses.of(inner)) for each in every for inner in (each, *self.plan.headers(each))]
        for reader, need in [*needs, *((step.site, Needs(step.result.uses + step.shown)) for step in self.plan.steps)]:
            for use in need.uses:
                for definition in use.definitions:
                    readers[definition].add(reader)
        self.functions = {
            segment: SegmentFunction(context, segment, readers) for segment in self.plan.segments if segment.is_function
        }
        self._defined: Dict[tuple, List[Tuple[str, Step]]] = collections.defaultdict(list)
        self._bodies = StepBodies(context, self.functions)
        #: How each run calls its step, which must be the same in every call of the run's function.
        self._signatures: Dict[cst.Call, tuple] = {}
        #: The parameter through which a function is handed the step for one of its runs.
        self._parameters: Dict[tuple, str] = {}
        #: The calls of `trace`, and the specs that are set to None, that have been written.
        self._traces: Set[tuple] = set()
        self._presets: Set[tuple] = set()
        #: The name of the function of each step.
        self.names: Dict[Step, str] = {}
        #: The names that have taken the place of keys in dicts of feeds.
        self._key_names: Dict[cst.CSTNode, str] = {}

    def write(self) -> None:
        planned = {step.run.call for step in self.plan.steps if step.run}
        self.context.replacements.update(
            (run.call, run.call) for run in self.plan.analysis.runs if run.call not in planned
        )
        for function in self.functions.values():
            function.write()
        for step in sorted(self.plan.steps, key=lambda step: (step.run is None, step.site.first)):
            if step.place:
                self._write(step)
            else:
                runs.evaluate_in_place(self.context, step)

    def _write(self, step: Step) -> None:
        context, place = self.context, step.place
        assert place
        context.file = place.file
        units = units_of(self.plan, step, self.functions)
        own = [statement for unit in units if not unit.segment for statement in unit.statements]
        routine = Routine(context, place, own)
        if step.run:
            routine.reserve([step.run.fetches], step.result, {})
            if has_no_result(step):
                routine.wanted = {use.slot for statement in own for use in self.plan.uses.of(statement).uses}
            routine.wanted.update(use.slot for use in step.shown)
        for node, slot in step.feeds.keys.items() if step.feeds.passing is Passing.BY_NAME else ():
            self._key_names.setdefault(node, routine.local(slot, self._key_names.get(node)))
            if routine.names[slot] != self._key_names[node]:
                context.problem(node, "this key has another name in another step")
        routine.passes_from = {outer.frame for outer in step.chain if not place.sees(outer.frame)} - {
            statement.frame for statement in own if statement in self.plan.tasks
        }
        routine.varies = lambda read: self._varies(step, read)
        for unit in units:
            if unit.segment:
                frame, taken = unit.statements[0].frame, self.functions[unit.segment].parameters
                routine.wanted.update(slots[frame] for _, slots in taken if frame in slots)
        inputs = self._inputs(step)
        parameters = [routine.local(slot) for slot in inputs]
        routine.name_variables(own)
        body = self._bodies.write(step, routine, units, parameters)
        specs = [self._spec(step, place, slot) for slot in inputs]
        name = self.names[step] = self._define(step, place, parameters + list(routine.passed), specs, body)
        context.file = step.site.file
        callee = self._callee(step, name)
        if step.run:
            self._replace_run(step, callee, inputs, routine.passed)
        elif (step.site.node, callee) not in self._traces:
            self._traces.add((step.site.node, callee))
            call = syntax.call(f"{callee}.trace", **routine.passed)
            places = context.after if step.follows_site else context.before
            places[step.site.node].append(lambda renderer: [syntax.statement("{call}", call=call)])

    def _varies(self, step: Step, read: Read) -> bool:
        """Return whether `read` may give another value in each call of `step`, so that the caller has to pass it."""
        if read.statement in self.plan.tasks or all(read.statement.frame is not outer.frame for outer in step.chain):
            return False
        if of_type(read.value, Function) and getattr(read.statement.file.parents[read.node], "func", None) is read.node:
            callees = [
                frame for frame in read.statement.callees.values() if getattr(frame.call, "func", 0) is read.node
            ]
            return not any(any(state.nodes_in_frame(frame)) for frame in callees)  # It may read the loop's counter.
        definitions = [known for cell in {known.cell for known in read.definitions} for known in cell.definitions]
        places = (known.statement for known in definitions)
        is_in_loop = any(
            isinstance(node, syntax.LOOPS)
            for each in places
            for node in (each.node, *each.file.control_around(each.node))
        )
        if Place(step.site.frame).sees(read.statement.frame):
            return is_in_loop or len(definitions) > 1
        if is_in_loop and isinstance(read.node, cst.Name) and isinstance(step.anchor, syntax.CONTROL):
            self.context.problem(read.node, "this changes from run to run, but the step keeps its first value")
        return False

    def _inputs(self, step: Step) -> List[Cell]:
        keys = step.feeds.keys
        if step.feeds.passing is Passing.POSITIONAL:
            elements = step.run.feeds.elements if step.run and step.run.feeds else ()
            fed = [
                keys[element.key]
                for element in elements
                if element.key in keys
                and (
                    keys[element.key] in step.slice.inputs
                    or any(isinstance(part, cst.Call) for part in syntax.walk(element.value))
                )
            ]
        else:
            fed = list(keys.values()) if step.feeds.passing is Passing.BY_NAME else []
            fed.sort(key=lambda cell: cell.definitions[0].order)
        others = sorted(step.slice.inputs, key=lambda cell: step.slice.inputs[cell].order)
        return list(dict.fromkeys([*fed, *others]))

    def _spec(self, step: Step, place: Place, slot: Cell) -> str:
        if not any(map(self.plan.uses.is_input, slot.definitions)):
            return "None"
        path = self.plan.paths.to_cell(place, slot)
        self._preset(slot)
        if path is None:
            self.context.problem(step.site.node, f"the step cannot reach the spec of {slot_name(slot)}")
        return path or "None"

    def _preset(self, slot: Cell) -> None:
        """Set a spec to None before the `if` in which it is made, unless every branch makes it."""
        given = [known for known in slot.definitions if self.plan.uses.is_input(known)]
        first = min(slot.definitions, key=lambda known: known.statement.first)
        control = self.plan.stages.building_control(first.statement)
        outer = next((node for node in control if isinstance(node, cst.If)), None)
        if outer is None or first.target is None or (outer, slot.key) in self._presets:
            return
        self._presets.add((outer, slot.key))
        kept = [known for known in slot.definitions if known in given or not self.plan.stages.carries(known.value)]
        if not (isinstance(outer.orelse, cst.Else) and len({known.statement.node for known in kept}) > 1):
            self.context.before[outer].append(
                lambda renderer: [syntax.statement("{name} = None", name=renderer.render(first.target))]
            )

    def _define(self, step: Step, place: Place, parameters: List[str], specs: List[str], body: List[Line]) -> str:
        """Define the function of `step`, unless an earlier step is the same, and return its name."""
        context, frame = self.context, place.frame
        decorator = syntax.expression(f"{context.refer('support.numpy_step')}({_listed(step, place, specs)})")
        parameters = [self_name(frame), *parameters] if place.instance else parameters
        definition = syntax.function("step", parameters, body, decorator)
        own_class = self._own_class(step, place)
        home = frame.parent if place.instance and frame.parent else frame
        key = own_class or home.node, syntax.code(definition.visit(_WithoutComments())).replace("\n", "")
        is_apart = step.run and step.run.call in self.plan.hints.named_apart
        for name, other in self._defined[key]:
            if is_apart and other not in self._at_same_site(step):
                continue
            if place.instance or _comes_first(place, other, step):
                return name

        siblings = [self.names[other] for other in self._at_same_site(step) if own_class and other in self.names]
        if siblings:
            name = siblings[0]
        elif place.instance:
            name = context.new_variable(frame, _wanted_name(step))
        else:
            name = context.new_local(frame.file, _wanted_name(step))
        self._defined[key].append((name, step))
        self._insert(step, place, definition.with_changes(name=cst.Name(name)), own_class)
        return name

    def _insert(self, step: Step, place: Place, definition: cst.FunctionDef, own_class: Optional[cst.ClassDef]) -> None:
        context, frame = self.context, place.frame
        if own_class:
            if any(method.name.value == definition.name.value for method in context.class_methods[own_class]):
                self._needs_own_name(step)
            context.class_methods[own_class].append(definition)
        elif place.instance:
            context.methods[frame.node].append(definition)
        elif step.follows_site or step.anchor is frame.node:
            last = step.site.node if step.follows_site else list(syntax.statements_of(frame.node))[-1]
            context.after[last].append(lambda renderer: [spaced(definition, frame)])
        else:
            context.before[step.anchor].append(lambda renderer: [spaced(definition, frame)])

    def _at_same_site(self, step: Step) -> List[Step]:
        return [other for other in self.plan.steps if step.run and other.run and other.run.call is step.run.call]

    def _own_class(self, step: Step, place: Place) -> Optional[cst.ClassDef]:
        """Return the class of the step's object, if objects of other classes compute otherwise at the same site."""
        alike = self._at_same_site(step)
        classes = {other.place.instance.type if other.place and other.place.instance else None for other in alike}
        slices = {frozenset(statement.node for statement in other.slice.statements) for other in alike}
        if not place.instance or len(slices) < 2 or None in classes or len(classes) < 2:
            return None
        node = place.instance.lineage()[0].frame.node
        return node if node in place.file.parents else None

    def _needs_own_name(self, step: Step) -> None:
        """Keep the steps of a run from sharing their name with those of another, which only some classes can."""
        assert step.run
        if step.run.call not in self.plan.hints.named_apart:
            self.plan.hints.named_apart.add(step.run.call)
            raise Revise
        self._differs_by_call(step)

    def _differs_by_call(self, step: Step) -> None:
        """Have the callers define a step that is not the same in all calls of its function."""
        assert step.run
        depths = self.plan.hints.depths
        if depths[step.run.call] + 1 < len(step.chain):
            depths[step.run.call] += 1
            raise Revise
        self.context.problem(step.run.call, "this run computes different things in different calls of its function")

    def _callee(self, step: Step, name: str) -> str:
        place = step.place
        assert place
        if place.instance:
            parts = syntax.walk(step.run.fetches) if step.run else ()
            owners = [
                part
                for part in parts
                if place.instance in step.site.values.get(part, ()) and isinstance(part, (cst.Name, cst.Attribute))
            ]
            if owners and len(step.site.values[owners[0]]) > 1:
                return f"{syntax.code(owners[0])}.{name}"
            return f"{self.plan.paths.to(Place(step.site.frame), place.instance)}.{name}"
        for frame in reversed(step.handed_through):
            parameter = self._parameters.setdefault((frame.node, step.run and step.run.call), name)
            for callee in self.context.facts.callees[frame.call]:
                # The call may also be of another class's method, which has no use for the step.
                self.context.added_parameters[callee.node].setdefault(parameter, callee.node is frame.node)
            self.context.added_arguments[frame.call][parameter] = name
            name = parameter
        return name

    def _replace_run(self, step: Step, callee: str, inputs: List[Cell], passed: Dict[str, syntax.Expression]) -> None:
        assert step.run
        given = {node for node, slot in step.feeds.keys.items() if slot in inputs}
        signature = callee, given if step.feeds.passing is Passing.POSITIONAL else None, sorted(passed)
        if self._signatures.setdefault(step.run.call, signature) != signature:
            self._differs_by_call(step)
            return
        for node in step.feeds.keys if step.feeds.passing is Passing.BY_NAME else ():
            self.context.replacements[node] = syntax.string(self._key_names[node])
        runs.call_step(self.context, step, callee, inputs, passed)


def _listed(step: Step, place: Place, specs: List[str]) -> str:
    """Return the arguments of the step's decorator: its specs, or a function for them if they are not there yet."""
    listed, anchor = ", ".join(specs), place.frame.statements.get(step.anchor)
    if specs and place.instance:
        return f"lambda {self_name(place.frame)}: [{listed}]"
    if specs and anchor and place.frame is not step.site.frame and not step.handed_through:
        if any(known.statement.first > anchor.first for known in step.slice.inputs.values()):
            return f"lambda: [{listed}]"
    return listed


def _comes_first(place: Place, earlier: Step, later: Step) -> bool:
    file = place.file
    block = next((node for node in file.ancestors(earlier.anchor) if isinstance(node, cst.BaseSuite)), file.tree)
    if earlier.follows_site and file.contains(earlier.anchor, later.anchor):
        return earlier.anchor is later.anchor and later.follows_site
    return earlier.anchor is later.anchor or (
        file.contains(block, later.anchor) and file.line(earlier.anchor) <= file.line(later.anchor)
    )


def _wanted_name(step: Step) -> str:
    if not step.run:
        return "build_layers"
    fetches = step.run.fetches
    parts = [element.value for element in fetches.elements] if isinstance(fetches, (cst.List, cst.Tuple)) else [fetches]
    ops = [part for part in parts if only_ops(step.site.values[part])]
    words = syntax.code((ops or parts)[0]).strip("]'\"").replace("['", ".").replace('["', ".").rpartition(".")[2]
    target = step.site.node.targets[0].target if isinstance(step.site.node, cst.Assign) else None
    words = words if words.isidentifier() or not isinstance(target, cst.Name) else target.value
    word = words.lstrip("_").lower() if words.lstrip("_").isidentifier() else "results"
    if any(node.name in (*GRADIENTS, "Optimizer.apply_gradients") for node in step.effects):
        prefix = word.partition("_")[0] if ops and "_" in word and not word.startswith(("train", "opt")) else ""
        return f"train_{prefix}" if prefix else "train_step"
    return (
        f"run_{word}"
        if ops or (step.effects and all(not node.name.startswith("Iterator") for node in step.effects))
        else f"evaluate_{word}"
    )


class _WithoutComments(cst.CSTTransformer):
    def leave_EmptyLine(self, original_node: cst.EmptyLine, updated_node: cst.EmptyLine) -> cst.RemovalSentinel:
        return cst.RemoveFromParent()

    def leave_TrailingWhitespace(self, original_node: cst.CSTNode, updated_node: cst.CSTNode) -> cst.TrailingWhitespace:
        return cst.TrailingWhitespace()
