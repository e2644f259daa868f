"""Writing each step, and the call of it that takes the place of a run."""

import collections
import itertools
from typing import DefaultDict, Dict, List, NamedTuple, Optional, Set, Tuple

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Cell, Definition, Read, Role, Statement, nodes_in
from tf1compat.port.plan.feeds import Passing
from tf1compat.port.plan.guards import ALWAYS, Guard, either
from tf1compat.port.plan.paths import Place, self_name
from tf1compat.port.plan.segments import GRADIENTS, Segment
from tf1compat.port.plan.slices import Slicer, nodes_of
from tf1compat.port.plan.stages import only_ops
from tf1compat.port.plan.steps import Step
from tf1compat.port.plan.uses import Needs
from tf1compat.port.plan.whole import Revise
from tf1compat.port.rewrite import routines, tidying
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
        for reader, need in [*needs, *((step.site, Needs(step.result.uses + step.shown)) for step in self.plan.steps)]:
            for use in need.uses:
                for definition in use.definitions:
                    readers[definition].add(reader)
        self.functions = {
            segment: SegmentFunction(context, segment, readers) for segment in self.plan.segments if segment.is_function
        }
        self._defined: Dict[tuple, List[Tuple[str, Step]]] = collections.defaultdict(list)
        self._calls: Dict[object, object] = {}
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
            last = unit.statements[-1]
            needed[unit] = {
                other for other in slicer.slice.statements if other.frame is not last.frame or other.first <= last.first
            }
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
        taped = [statement for unit in units for statement in unit.statements if statement.node in self.plan.taped]
        slicer = Slicer(self.plan.uses, frozenset(step.feeds.keys.values()))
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
            self.context.refer("tf")
            lines = [tape.with_changes(body=syntax.function("f", [], lines).body)]
        for use in step.shown:
            name, value = syntax.string(syntax.code(use.node)), cst.Name(routine.local(use.slot))
            rest.append(syntax.statement("{call}", call=self.context.call("support.show_to_hooks", name, value)))
        passed += [routine.local(use.slot) for use in step.result.uses if use.slot in routine.wanted]
        return routines.unassigned(passed, lines + rest, given) + lines + rest

    def _is_of_optimizer(self, unit: Unit) -> bool:
        """Return whether `unit` applies gradients, or does nothing but choose an optimizer or its variables."""
        made = nodes_of(self.plan.uses, unit.statements)
        is_taped = any(statement.node in self.plan.taped for statement in unit.statements)
        return is_taped or (bool(made) and all(node.role in (Role.OPTIMIZER, Role.UPDATE) for node in made))

    def _lines(self, step: Step, routine: Routine, units: List[Unit], passed: List[str]) -> List[Line]:
        def guard_of(unit: Unit) -> Guard:
            return either(step.guards.get(statement, ALWAYS) for statement in unit.statements)

        lines: List[Line] = []
        for guard, group in itertools.groupby(units, guard_of):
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
            if _has_no_result(step):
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
                routine.wanted.update(
                    slots.get(unit.statements[0].frame) for _, slots in self.functions[unit.segment].parameters
                )  # type: ignore[misc]
        inputs = self._inputs(step)
        parameters = [routine.local(slot) for slot in inputs]
        routine.name_variables(own)
        body = tidying.with_direct_return(self._body(step, routine, units, parameters) + self._result(step, routine))
        specs = [self._spec(step, slot) for slot in inputs]
        name = self.names[step] = self._define(step, parameters + list(routine.passed), specs, body)
        context.file = step.site.file
        callee = self._callee(step, name)
        if step.run:
            self._replace_run(step, callee, inputs, parameters, routine.passed)
        elif self._calls.setdefault((step.site.node, callee), step) is step:
            call = syntax.call(f"{callee}.trace", **routine.passed)
            places = context.after if step.follows_site else context.before
            places[step.site.node].append(lambda renderer: [syntax.statement("{call}", call=call)])

    def _varies(self, step: Step, read: Read) -> bool:
        """Return whether `read` may give another value in each call of `step`, so that the caller has to pass it."""
        if read.statement in self.plan.tasks or all(read.statement.frame is not outer.frame for outer in step.chain):
            return False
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
        if outer is None or first.target is None or self._calls.setdefault((outer, slot.key), slot) is not slot:
            return
        kept = [known for known in slot.definitions if known in given or not self.plan.stages.carries(known.value)]
        if not (isinstance(outer.orelse, cst.Else) and len(kept) > 1):
            self.context.before[outer].append(
                lambda renderer: [syntax.statement("{name} = None", name=renderer.render(first.target))]
            )

    def kept_fetches(self, step: Step) -> Optional[List[int]]:
        """Return the positions of the fetches that the caller takes, if it unpacks a list that is written out."""
        assert step.run
        fetches, statement = step.run.fetches, step.site.node
        if (
            not isinstance(fetches, (cst.List, cst.Tuple))
            or step.only_reads_variables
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
        kept = self.kept_fetches(step)
        if kept == [] or fetches in step.result.ops or _has_no_result(step):
            return []
        result = (
            renderer.render(fetches)
            if kept is None
            else syntax.sequence([renderer.render(fetches.elements[index].value) for index in kept])
        )  # type: ignore[attr-defined]
        return [
            *renderer.prefix,
            *(tidying.as_statements(syntax.statement("{result}", result=result)) if is_unused(step) else ()),
            *renderer.suffix,
            *([] if is_unused(step) else [syntax.statement("return {result}", result=result)]),
        ]

    def _define(self, step: Step, parameters: List[str], specs: List[str], body: List[Line]) -> str:
        """Define the function of `step`, unless an earlier step is the same, and return its name."""
        context, place = self.context, step.place
        assert place
        frame = place.frame
        listed = ", ".join(specs)
        if place.instance:
            parameters, listed = [self_name(frame), *parameters], listed and f"lambda {self_name(frame)}: [{listed}]"
        elif place.frame is not step.site.frame and not step.handed_through and specs:
            # The step may be defined before the specs are.
            is_later = any(
                known.statement.first > place.frame.statements[step.anchor].first
                for known in step.slice.inputs.values()
                if step.anchor in place.frame.statements
            )
            listed = f"lambda: [{listed}]" if is_later else listed
        decorator = syntax.expression(f"{context.refer('support.numpy_step')}({listed})")
        definition = syntax.function("step", parameters, body, decorator)
        text = "".join(line for line in syntax.code(_without_comments(definition)).splitlines() if line.strip())
        own_class = self._own_class(step)
        key = own_class or (frame.parent.node if place.instance else frame.node), text  # type: ignore[union-attr]
        for name, other in self._defined[key]:
            if place.instance or self._comes_first(other, step):
                return name
        wanted = self._wanted_name(step)
        siblings = [
            name for other, name in self.names.items() if own_class and other.run and other.run.call is step.run.call
        ]  # type: ignore[union-attr]
        name = (
            siblings[0]
            if siblings
            else context.new_variable(frame, wanted)
            if place.instance
            else context.new_local(frame.file, wanted)
        )
        self._defined[key].append((name, step))
        definition = definition.with_changes(name=cst.Name(name))
        if own_class:
            if any(getattr(method, "name").value == name for method in context.class_methods[own_class]):  # noqa: B009
                self._differs_by_call(step)
            context.class_methods[own_class].append(definition)
        elif place.instance:
            context.methods[frame.node].append(definition)
        elif step.follows_site:
            context.after[step.site.node].append(lambda renderer: [spaced(definition, frame)])
        elif step.anchor is frame.node:
            context.after[list(syntax.statements_of(frame.node))[-1]].append(
                lambda renderer: [spaced(definition, frame)]
            )  # type: ignore[arg-type]
        else:
            context.before[step.anchor].append(lambda renderer: [spaced(definition, frame)])  # type: ignore[index]
        return name

    def _own_class(self, step: Step) -> Optional[cst.CSTNode]:
        """Return the class of the step's object, if objects of other classes compute otherwise at the same site."""
        alike = [other for other in self.plan.steps if step.run and other.run and other.run.call is step.run.call]
        instances = [other.place and other.place.instance for other in alike]
        slices = {frozenset(statement.node for statement in other.slice.statements) for other in alike}
        if len(slices) < 2 or not all(instances) or len({instance.type for instance in instances}) < 2:  # type: ignore[union-attr]
            return None
        node = step.place.instance.type.frame.node  # type: ignore[union-attr]
        return node if node in step.place.file.parents else None  # type: ignore[union-attr]

    def _differs_by_call(self, step: Step) -> None:
        """Have the callers define a step that is not the same in all calls of its function."""
        assert step.run
        depths = self.plan.hints.depths
        if depths[step.run.call] + 1 < len(step.chain):
            depths[step.run.call] += 1
            raise Revise
        self.context.problem(step.run.call, "this run computes different things in different calls of its function")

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
            parameter = self._calls.setdefault((frame.node, step.run and step.run.call), name)  # type: ignore[arg-type]
            if parameter not in self.context.added_parameters[frame.node]:
                self.context.added_parameters[frame.node].append(parameter)
            self.context.added_arguments[frame.call][parameter] = name  # type: ignore[index]
            name = parameter
        return name

    def _replace_run(self, step: Step, callee: str, inputs: List[Cell], parameters: List[str], passed: dict) -> None:
        context, run, feeds = self.context, step.run, step.feeds
        assert run
        signature = callee, len(inputs) if feeds.passing is Passing.POSITIONAL else None, sorted(passed)
        if self._calls.setdefault(run.call, signature) != signature:
            self._differs_by_call(step)
            return
        named = [syntax.argument(value, name) for name, value in passed.items()]
        if feeds.passing is Passing.BY_NAME:
            for node in feeds.keys:
                context.replacements[node] = syntax.string(self._key_names[node])
        elif feeds.passing is Passing.BY_SPEC:
            for statement, node in feeds.written:
                if node is not None and any(
                    part.role is not Role.INPUT for part in nodes_in(statement.values.get(node, frozenset()))
                ):
                    context.replacements[node] = lambda renderer, node=node: context.call(
                        "support.feed_key", renderer.render(node, replace=False)
                    )

        def call(renderer: Renderer) -> cst.Call:
            if step.only_reads_variables:
                return context.call("support.to_numpy", syntax.call(f"{callee}.variables", **passed))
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
        kept = self.kept_fetches(step)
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
        remaining = [
            node
            for node in run.fetched
            if not context.erasure.is_gone(node) and not (node.role is Role.GROUP and not step.effects)
        ]
        if not run.fetched:
            context.problem(run.call, "cannot tell what this run computes")
        if run.fetched and not remaining:
            context.replacements[step.site.node if is_unused(step) else run.call] = (
                DROP if is_unused(step) else cst.Name("None")
            )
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
                given = [renderer.render(run.feeds)] if run.feeds else []
                return syntax.call(value, *given) if is_one else context.call("support.call_all", value, *given)
            if is_unused(step):
                return value
            return context.call("support.to_numpy", value)

        context.replacements[run.call] = evaluate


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


def is_unused(step: Step) -> bool:
    """Return whether nothing takes the result of the run."""
    assert step.run
    return isinstance(step.site.node, cst.Expr) and step.site.node.value is step.run.call


def _has_no_result(step: Step) -> bool:
    """Return whether the fetches need not be evaluated, since they are unused and make nothing new either."""
    assert step.run
    return is_unused(step) and not any(step.site.file.contains(step.run.fetches, node) for node in step.site.nodes)


def _without_comments(node: cst.CSTNode) -> cst.CSTNode:
    class Remover(cst.CSTTransformer):
        def leave_Comment(self, original_node, updated_node):  # type: ignore[no-untyped-def]
            return cst.RemoveFromParent()

        def leave_TrailingWhitespace(self, original_node, updated_node):  # type: ignore[no-untyped-def]
            return cst.TrailingWhitespace()

    return node.visit(Remover())  # type: ignore[return-value]
