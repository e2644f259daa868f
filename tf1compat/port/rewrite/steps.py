"""Writing each step, and the call of it that takes the place of a run."""

import collections
from typing import DefaultDict, Dict, List, NamedTuple, Optional, Set, Tuple

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Cell, Definition, Read, Role, Statement, nodes_in
from tf1compat.port.plan.feeds import Passing
from tf1compat.port.plan.paths import Place, self_name
from tf1compat.port.plan.segments import GRADIENTS, Segment
from tf1compat.port.plan.slices import Slicer, nodes_of
from tf1compat.port.plan.stages import only_ops
from tf1compat.port.plan.steps import Step
from tf1compat.port.rewrite import routines
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import DROP, Layout, Line, Renderer
from tf1compat.port.rewrite.routines import Routine, slot_name
from tf1compat.port.rewrite.segments import SegmentFunction, spaced


class Unit(NamedTuple):
    """What a step runs as one: a call of a segment, a statement, or a loop."""

    statements: Tuple[Statement, ...]
    segment: Optional[Segment] = None


class Steps:
    def __init__(self, context: Context) -> None:
        self.context, self.plan = context, context.plan
        readers: DefaultDict[Definition, Set[Statement]] = collections.defaultdict(set)
        every = (
            {each for step in self.plan.steps for each in step.slice.statements} | self.plan.tasks | self.plan.replayed
        )
        needs = [(each, self.plan.uses.of(inner)) for each in every for inner in (each, *self.plan.headers(each))]
        for reader, need in [*needs, *((step.site, step.result) for step in self.plan.steps)]:
            for use in need.uses:
                for definition in use.definitions:
                    readers[definition].add(reader)
        self.functions = {
            segment: SegmentFunction(context, segment, readers) for segment in self.plan.segments if segment.is_function
        }
        self._defined: Dict[tuple, List[Tuple[str, Step]]] = collections.defaultdict(list)
        self._calls: Dict[cst.CSTNode, str] = {}

    def write(self) -> None:
        for function in self.functions.values():
            function.write()
        for step in sorted(self.plan.steps, key=lambda step: (step.run is None, step.site.first)):
            if step.place:
                self._write(step)
            else:
                self._evaluate_in_place(step)

    def _units(self, step: Step) -> List[Unit]:
        """Return what `step` runs, in the old order, but with its updates after all that does not wait for them."""
        plan, grouped = self.plan, {}
        for statement in step.slice.in_order():
            segment = plan.segment_of.get(statement.node) if statement in plan.tasks else None
            called = segment if segment in self.functions else None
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
            needed[unit] = slicer.slice.statements
            reads[unit] = {use.slot for statement in unit.statements for use in plan.uses.of(statement).uses}
            writes[unit] = {cell for statement in unit.statements for cell in statement.definitions}

        def waits(unit: Unit, other: Unit) -> bool:
            is_earlier = units.index(other) < units.index(unit) and needed[other].isdisjoint(unit.statements)
            overwrites = is_earlier and bool(writes[unit] & (reads[other] | writes[other]))
            return other is not unit and (overwrites or not needed[unit].isdisjoint(other.statements))

        ordered: List[Unit] = []
        pending = sorted(units, key=self._updates)
        while pending:
            ready = next((unit for unit in pending if not any(waits(unit, other) for other in pending)), None)
            if ready is None:
                self.context.problem(step.site.node, "the parts of this step need each other")
            ordered.append(ready or pending[0])
            pending.remove(ordered[-1])
        return ordered

    def _updates(self, unit: Unit) -> bool:
        return any(
            node.role is Role.UPDATE
            or node.name in GRADIENTS
            or (node.role is Role.EFFECT and not node.name.startswith("Iterator"))
            or (node.role is Role.OPTIMIZER)
            for node in nodes_of(self.plan.uses, unit.statements)
        )

    def _body(self, step: Step, routine: Routine, units: List[Unit], given: List[str]) -> List[Line]:
        taped = [unit for unit in units if any(statement.node in self.plan.taped for statement in unit.statements)]
        recorded: List[Unit] = []
        if taped:
            before = {
                each
                for unit in taped
                for statement in unit.statements
                for each in Slicer(self.plan.uses).add(statement).slice.statements
            }
            last = max(
                (
                    index
                    for index, unit in enumerate(units)
                    if unit not in taped and not self._updates(unit) and not before.isdisjoint(unit.statements)
                ),
                default=-1,
            )
            recorded = [unit for unit in units[: last + 1] if unit not in taped]
        passed: List[str] = []
        lines = self._lines(routine, recorded, passed)
        rest = self._lines(routine, [unit for unit in units if unit not in recorded], passed)
        if taped:
            count = sum(statement.node in self.plan.taped for unit in taped for statement in unit.statements)
            tape = syntax.statement(f"with tf.GradientTape({'persistent=True' if count > 1 else ''}) as tape: pass")
            self.context.refer("tf")
            lines = [tape.with_changes(body=routines.function("f", [], lines).body)]
        passed += [routine.local(use.slot) for use in step.result.uses if use.slot in routine.wanted]
        return routines.unassigned(passed, lines + rest, given) + lines + rest

    def _lines(self, routine: Routine, units: List[Unit], passed: List[str]) -> List[Line]:
        lines: List[Line] = []
        run: List[Statement] = []
        for unit in [*units, Unit(())]:
            continues = (
                run
                and unit.statements
                and not unit.segment
                and unit.statements[0].frame is run[-1].frame
                and unit.statements[0].first > run[-1].first
            )
            if run and not continues:
                lines += routine.lines(run)
                run = []
            if unit.segment:
                line, names = self.functions[unit.segment].call(routine, unit.statements[0].frame)
                lines.append(line)
                passed += names
            else:
                run += unit.statements
        return lines

    def _write(self, step: Step) -> None:
        context, place = self.context, step.place
        assert place
        context.file = place.file
        units = self._units(step)
        own = [statement for unit in units if not unit.segment for statement in unit.statements]
        routine = Routine(context, place, own)
        if step.run:
            routine.reserve([step.run.fetches], step.result, {})
            if is_unused(step):
                routine.wanted = {use.slot for statement in own for use in self.plan.uses.of(statement).uses}
        routine.passes_from = {outer.frame for outer in step.chain if not place.sees(outer.frame)} - {
            statement.frame for statement in own if statement in self.plan.tasks
        }
        routine.varies = lambda read: self._varies(step, read)
        for unit in units:
            if unit.segment:
                routine.wanted.update(
                    slots.get(unit.statements[0].frame) for _, slots in self.functions[unit.segment].parameters
                )  # type: ignore[misc]
        inputs = self._inputs(step)
        parameters = [routine.local(slot) for slot in inputs]
        routine.name_variables(own)
        body = self._body(step, routine, units, parameters) + self._result(step, routine)
        specs = [self._spec(step, slot) for slot in inputs]
        name = self._define(step, parameters + list(routine.passed), specs, body)
        context.file = step.site.file
        callee = self._callee(step, name)
        if step.run:
            self._replace_run(step, callee, inputs, parameters, routine.passed)
        elif self._calls.setdefault((self._build_anchor(step), callee), step) is step:  # type: ignore[arg-type,comparison-overlap]
            call = syntax.call(f"{callee}.trace", **routine.passed)
            context.before[self._build_anchor(step)].append(lambda renderer: [syntax.statement("{call}", call=call)])

    def _build_anchor(self, step: Step) -> cst.CSTNode:
        return step.anchor if step.anchor and step.place and step.place.frame is step.site.frame else step.site.node

    def _varies(self, step: Step, read: Read) -> bool:
        """Return whether `read` may give another value in each call of `step`, since the user's loop sets it."""
        anchor = step.anchor
        if not isinstance(anchor, syntax.CONTROL) or read.statement in self.plan.tasks:
            return False
        file = read.statement.file
        loops = [
            node
            for node in file.control_around(read.statement.node)
            if isinstance(node, syntax.LOOPS) and file.contains(anchor, node)
        ]
        return any(file.contains(loop, known.statement.node) for loop in loops for known in read.definitions)

    def _inputs(self, step: Step) -> List[Cell]:
        keys = step.feeds.keys
        if step.feeds.passing is Passing.POSITIONAL:
            elements = step.run.feeds.elements if step.run and step.run.feeds else ()  # type: ignore[attr-defined]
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
            fed.sort(key=lambda cell: cell.definitions[0].statement.first)
        others = sorted(step.slice.inputs, key=lambda cell: step.slice.inputs[cell].statement.first)
        return list(dict.fromkeys([*fed, *others]))

    def _spec(self, step: Step, slot: Cell, place: Optional[Place] = None) -> str:
        if not any(map(self.plan.uses.is_input, slot.definitions)):
            return "None"
        path = self.plan.paths.to_cell(place or step.place, slot)  # type: ignore[arg-type]
        if path is None:
            self.context.problem(step.site.node, f"the step cannot reach the spec of {slot_name(slot)}")
        return path or "None"

    def _kept_fetches(self, step: Step) -> Optional[List[int]]:
        """Return the positions of the fetches that the caller takes, if it unpacks a list that is written out."""
        assert step.run
        fetches, statement = step.run.fetches, step.site.node
        if (
            not isinstance(fetches, (cst.List, cst.Tuple))
            or not isinstance(statement, cst.Assign)
            or statement.value is not step.run.call
        ):
            return None
        target = statement.targets[0].target
        if (
            len(statement.targets) > 1
            or not isinstance(target, (cst.Tuple, cst.List))
            or len(target.elements) != len(fetches.elements)
        ):
            return None
        unread = {
            known.target
            for known in step.site.definitions.values()
            if not any(known in read.definitions for read in known.cell.reads)
        }
        return [
            index
            for index, (fetch, element) in enumerate(zip(fetches.elements, target.elements))
            if not (fetch.value in step.result.ops and (element.value in unread or syntax.code(element.value) == "_"))
        ]

    def _result(self, step: Step, routine: Routine) -> List[Line]:
        if not step.run:
            return []
        fetches, layout = step.run.fetches, Layout()
        routine.replace(layout, step.site, step.result)
        renderer = Renderer(self.context.rules, layout, self.context.claimed)
        kept = self._kept_fetches(step)
        if kept == [] or fetches in step.result.ops or is_unused(step):
            return []
        result = (
            renderer.render(fetches)
            if kept is None
            else syntax.sequence([renderer.render(fetches.elements[index].value) for index in kept])
        )  # type: ignore[attr-defined]
        return [
            *renderer.prefix,
            syntax.statement(
                "{result}"
                if isinstance(step.site.node, cst.Expr) and step.site.node.value is step.run.call
                else "return {result}",
                result=result,
            ),
            *renderer.suffix,
        ]

    def _define(self, step: Step, parameters: List[str], specs: List[str], body: List[Line]) -> str:
        """Define the function of `step`, unless an earlier step is the same, and return its name."""
        context, place = self.context, step.place
        assert place
        frame = place.frame
        listed = ", ".join(specs)
        if place.instance:
            parameters, listed = [self_name(frame), *parameters], listed and f"lambda {self_name(frame)}: [{listed}]"
        elif any(
            self.plan.stages.building_control(known.statement)
            and isinstance(self.plan.stages.building_control(known.statement)[-1], cst.If)
            for known in step.slice.inputs.values()
        ):
            listed = f"lambda: [{listed}]"
        decorator = syntax.expression(f"{context.refer('support.numpy_step')}({listed})")
        definition = routines.function("step", parameters, body, decorator)
        text = "".join(line for line in syntax.code(_without_comments(definition)).splitlines() if line.strip())
        key = frame.parent.node if place.instance else frame.node, text  # type: ignore[union-attr]
        for name, other in self._defined[key]:
            if place.instance or self._comes_first(other, step):
                return name
        wanted = self._wanted_name(step)
        name = context.new_variable(frame, wanted) if place.instance else context.new_local(frame.file, wanted)
        self._defined[key].append((name, step))
        definition = definition.with_changes(name=cst.Name(name))
        if place.instance:
            context.methods[frame.node].append(definition)
        elif step.anchor is frame.node:
            context.after[list(syntax.statements_of(frame.node))[-1]].append(
                lambda renderer: [spaced(definition, frame)]
            )  # type: ignore[arg-type]
        else:
            context.before[step.anchor].append(lambda renderer: [spaced(definition, frame)])  # type: ignore[index]
        return name

    @staticmethod
    def _comes_first(earlier: Step, later: Step) -> bool:
        file = earlier.place.file  # type: ignore[union-attr]
        block = next((node for node in file.ancestors(earlier.anchor) if isinstance(node, cst.BaseSuite)), file.tree)  # type: ignore[arg-type]
        return earlier.anchor is later.anchor or (
            file.contains(block, later.anchor) and file.line(earlier.anchor) <= file.line(later.anchor)
        )  # type: ignore[arg-type]

    def _wanted_name(self, step: Step) -> str:
        if not step.run:
            return "build_layers"
        fetches = step.run.fetches
        parts = (
            [element.value for element in fetches.elements] if isinstance(fetches, (cst.List, cst.Tuple)) else [fetches]
        )
        ops = [part for part in parts if only_ops(step.site.values[part])]
        words = syntax.code((ops or parts)[0]).strip("]'\"").replace("['", ".").replace('["', ".").rpartition(".")[2]
        word = syntax.identifier(words) if words.isidentifier() else "results"
        if any(node.name in (*GRADIENTS, "Optimizer.apply_gradients") for node in step.effects):
            prefix = word.partition("_")[0] if ops and "_" in word and not word.startswith(("train", "opt")) else ""
            return f"train_{prefix}" if prefix else "train_step"
        return (
            f"run_{word}"
            if ops or (step.effects and all(not node.name.startswith("Iterator") for node in step.effects))
            else f"evaluate_{word}"
        )

    def _callee(self, step: Step, name: str) -> str:
        place = step.place
        assert place
        if place.instance:
            return f"{self.plan.paths.to(Place(step.site.frame), place.instance)}.{name}"
        for frame in reversed(step.handed_through):
            parameter = self._calls.setdefault((frame.node, step.run and step.run.call), name)  # type: ignore[arg-type]
            if parameter not in self.context.added_parameters[frame.node]:
                self.context.added_parameters[frame.node].append(parameter)
            self.context.added_arguments[frame.call][parameter] = name  # type: ignore[index]
            name = parameter
        return name

    def _replace_run(self, step: Step, callee: str, inputs: List[Cell], parameters: List[str], passed: dict) -> None:
        context, run, feeds = self.context, step.run, step.feeds
        assert run
        signature = f"{callee}({len(inputs)}, {list(passed)})"
        if self._calls.setdefault(run.call, signature) != signature:
            context.problem(run.call, "this run computes different things in different calls of its function")
            return
        named = [syntax.argument(value, name) for name, value in passed.items()]
        if feeds.passing is Passing.BY_NAME:
            for node, slot in feeds.keys.items():
                context.replacements[node] = syntax.string(parameters[inputs.index(slot)])
        elif feeds.passing is Passing.BY_SPEC:
            for statement, node in feeds.written:
                if node is not None and any(
                    part.role is not Role.INPUT for part in nodes_in(statement.values.get(node, frozenset()))
                ):
                    context.replacements[node] = lambda renderer, node=node: context.call(
                        "support.feed_key", renderer.render(node, replace=False)
                    )

        def call(renderer: Renderer) -> cst.Call:
            if feeds.passing is Passing.POSITIONAL:
                elements = run.feeds.elements if run.feeds else ()  # type: ignore[attr-defined]
                arguments = [
                    cst.Arg(renderer.render(element.value))
                    for element in elements
                    if feeds.keys.get(element.key) in inputs
                ]
            elif feeds.passing is Passing.BY_NAME:
                arguments = [cst.Arg(syntax.operand(renderer.render(run.feeds)), star="**")]
            else:
                arguments = [
                    cst.Arg(
                        syntax.expression(f"{callee}.arguments({{feeds}})", feeds=renderer.render(run.feeds)), star="*"
                    )
                ]
            return cst.Call(
                syntax.expression(callee), sorted([*arguments, *named], key=lambda given: given.star == "**")
            )

        context.replacements[run.call] = call
        kept = self._kept_fetches(step)
        if (kept is not None and len(kept) < len(run.fetches.elements)) or (kept is not None and len(kept) == 1):  # type: ignore[attr-defined]
            statement = step.site.node
            target = statement.targets[0].target  # type: ignore[attr-defined]
            if kept:
                context.replacements[target] = lambda renderer: syntax.sequence(
                    [renderer.render(target.elements[index].value) for index in kept]
                )
            else:
                context.replacements[statement] = lambda renderer: cst.Expr(renderer.render(run.call))

    def _evaluate_in_place(self, step: Step) -> None:
        """Replace a run that needs no step by its own expression, which TensorFlow 2 evaluates at once."""
        context, run = self.context, step.run
        assert run
        is_unused = isinstance(step.site.node, cst.Expr) and step.site.node.value is run.call
        remaining = [
            node
            for node in run.fetched
            if not context.erasure.is_gone(node) and not (node.role is Role.GROUP and not step.effects)
        ]
        if not run.fetched:
            context.problem(run.call, "cannot tell what this run computes")
        if run.fetched and not remaining:
            context.replacements[step.site.node if is_unused else run.call] = DROP if is_unused else cst.Name("None")
            return

        def evaluate(renderer: Renderer) -> syntax.Expression:
            layout = Layout(
                replacements={**renderer.layout.replacements, **dict.fromkeys(step.result.ops, cst.Name("None"))}
            )
            inner = Renderer(context.rules, layout, context.claimed)
            value = inner.render(run.fetches)
            renderer.prefix += inner.prefix
            renderer.suffix += inner.suffix
            if any(node.role is Role.INITIALIZER for node in remaining):
                is_one = all(
                    isinstance(part, type(remaining[0])) and part.name != "group"
                    for part in step.site.values[run.fetches]
                )
                return syntax.call(value) if is_one else context.call("support.call_all", value)
            if is_unused:
                return value
            if context.facts.has_role(run.fetches, Role.VARIABLE) and isinstance(value, (cst.Name, cst.Attribute)):
                return syntax.expression("{value}.numpy()", value=value)
            return context.call("support.to_numpy", value)

        context.replacements[run.call] = evaluate


def is_unused(step: Step) -> bool:
    """Return whether nothing takes the result of the run, and its fetches make nothing new either."""
    assert step.run
    makes_something = any(step.site.file.contains(step.run.fetches, node) for node in step.site.nodes)
    return isinstance(step.site.node, cst.Expr) and step.site.node.value is step.run.call and not makes_something


def _without_comments(node: cst.CSTNode) -> cst.CSTNode:
    class Remover(cst.CSTTransformer):
        def leave_Comment(self, original_node, updated_node):  # type: ignore[no-untyped-def]
            return cst.RemoveFromParent()

        def leave_TrailingWhitespace(self, original_node, updated_node):  # type: ignore[no-untyped-def]
            return cst.TrailingWhitespace()

    return node.visit(Remover())  # type: ignore[return-value]
