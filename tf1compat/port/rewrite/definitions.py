"""Writing the user's modules, functions and classes: as their setup, as layers, or as they were."""

import re
from typing import Dict, List, Optional, Union

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Class, Frame, Function, Object, Role, of_type
from tf1compat.port.plan import state
from tf1compat.port.plan.layers import Layer, constructor_parameters
from tf1compat.port.plan.paths import KERAS_ATTRIBUTES, self_name
from tf1compat.port.plan.state import Makes
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.hoisting import Storage
from tf1compat.port.rewrite.renderer import DROP, Layout, Line, Renderer, Rules, suite

_BLANK = [cst.EmptyLine(indent=False)]


class Definitions:
    def __init__(self, context: Context) -> None:
        self.context, self.plan = context, context.plan
        self.layers = {node: layer for node, layer in context.layers.classes.items() if layer}
        for layer in self.layers.values():
            wanted = syntax.class_name(layer.node.name.value)
            layer.name = wanted if wanted == layer.node.name.value else syntax.unused_name(wanted, context.bound_names)
            context.bound_names.add(layer.name)
        self._frames: Dict[cst.CSTNode, List[Frame]] = {}
        for frame in self.plan.analysis.frames:
            self._frames.setdefault(frame.node, []).append(frame)

    def class_for(self, node: cst.CSTNode) -> Optional[str]:
        """Return the name of the class that the function which `node` names has become."""
        functions = of_type(self.context.facts.values[node], Function)
        layer = self.layers.get(functions[0].node) if functions else None
        return layer.name if layer and not layer.is_method else None

    def imported(self, alias: cst.ImportAlias) -> Optional[cst.ImportAlias]:
        """Return how a name is imported from another of the user's modules, or None if that no longer has it."""
        value = frozenset().union(*(read.value for read in self.context.facts.reads.get(alias, ())))
        layer = next((self.layers.get(function.node) for function in of_type(value, Function)), None)
        if layer:
            return alias.with_changes(name=cst.Name(layer.name), asname=None)
        return None if self.context.erasure.is_erased(value) else alias

    def becomes_block(self, instance: Object) -> bool:
        return self._is_block(instance.type)  # type: ignore[arg-type]

    def _is_block(self, cls: Class) -> bool:
        """Return whether the user's class `cls` becomes a Keras layer."""
        node = cls.frame.node
        assert isinstance(node, cst.ClassDef)
        if (
            any(syntax.code(base.value) != "object" for base in node.bases)
            or "__init__" not in cls.frame.cells
            or node.keywords
        ):
            return False
        instances = [made for made in self.plan.analysis.objects if made.is_instance and cls in made.type.lineage()]  # type: ignore[union-attr]
        names = {key for owner in (cls.frame, *instances) for key, cell in owner.cells.items() if cell.definitions}
        if any(made.type is not cls for made in instances) or not names.isdisjoint(KERAS_ATTRIBUTES):
            return False
        calls = [frame for frame in self.plan.analysis.frames if frame.receiver in instances]
        return any(
            frame.node in self.layers
            or (
                (frame.node in self.plan.stages.split and any(map(state.is_lasting, state.nodes_in_frame(frame))))
                or (
                    frame.node in self.plan.stages.split
                    and any(map(state.is_applied_layer, state.nodes_in_frame(frame)))
                )
            )
            for frame in calls
        )

    def setup_layout(self, scope: Union[cst.Module, cst.FunctionDef]) -> Layout:
        context = self.context
        layout = Layout(
            context.erasure.keeps, in_step=False, erases=True, replacements=context.replacements, keeps_comments=True
        )
        layout.before = {node: list(lines) for node, lines in context.before.items()}
        layout.after = {node: list(lines) for node, lines in context.after.items()}
        frames = self._frames.get(scope, [])
        statements = dict.fromkeys(node for frame in frames for node in frame.statements)
        for node in statements:
            self._add_constructions(
                layout, node, lambda inner: self.plan.stages.building_control(context.stages.contexts[inner][0])
            )
        for variable, attribute in self.plan.attributes.promoted.get(scope, {}).items():
            self._promote(layout, scope, frames[0], variable, attribute)  # type: ignore[arg-type]
        return layout

    def _add_constructions(self, layout: Layout, node: cst.CSTNode, control_of) -> None:  # type: ignore[no-untyped-def]
        for storage in self.context.hoisting.made_in(node):
            layout.before.setdefault(node, []).append(
                lambda renderer, storage=storage: self._construct(renderer, storage)
            )
            if storage.is_list:
                loop = next(outer for outer in control_of(node) if isinstance(outer, syntax.LOOPS))
                layout.before.setdefault(loop, []).append(
                    lambda renderer, storage=storage: [syntax.statement(f"{storage.place} = []")]
                )

    def _construct(self, renderer: Renderer, storage: Storage) -> List[Line]:
        renderer.constructing = storage.site.call
        made = renderer.render(storage.site.call, replace=False)
        renderer.constructing = None
        return [
            syntax.statement(
                f"{storage.place}.append({{made}})" if storage.is_list else f"{storage.place} = {{made}}", made=made
            )
        ]

    def _promote(self, layout: Layout, function: cst.FunctionDef, frame: Frame, variable: str, attribute: str) -> None:
        """Keep a variable of a method on `self`."""
        kept = f"{self_name(frame)}.{attribute}"
        definitions = frame.cell(variable).definitions
        if any(not isinstance(known.statement.node, (cst.Assign, cst.AugAssign)) for known in definitions):
            # A parameter, a function or a loop's variable keeps its name, and is copied.
            for known in definitions:
                is_parameter = isinstance(known.statement.node, cst.Param)
                first = next(node for node in syntax.statements_of(function.body) if not _is_docstring(node))
                places = layout.before if is_parameter else layout.after
                places.setdefault(first if is_parameter else known.statement.node, []).insert(
                    0, lambda renderer: [syntax.statement(f"{kept} = {variable}")]
                )
        else:
            for name in syntax.free_names(function.body):
                if name.value == variable:
                    self.context.replacements.setdefault(name, syntax.expression(kept))

    def write(self, renderer: Renderer, node: Union[cst.FunctionDef, cst.ClassDef]) -> List[Line]:
        context = self.context
        if isinstance(node, cst.ClassDef):
            return [self._class(node)]
        layer = self.layers.get(node)
        if layer and not layer.is_method:
            return [self._layer(layer)]
        if layer:
            layout = self._call_layout(layer, {})
        elif node in self.plan.stages.split:
            layout = self.setup_layout(node)
        else:
            is_nested = (
                isinstance(
                    context.file_of(node).parents[context.file_of(node).parents[node]],
                    (cst.FunctionDef, *syntax.CONTROL),
                )
                if context.file_of(node).parents[node] is not context.file_of(node).tree
                else False
            )
            layout = Layout(
                replacements={**context.replacements, **(renderer.layout.replacements if is_nested else {})},
                keeps_comments=True,
            )
        definition = Renderer(
            context.rules, layout, set() if node not in self.plan.stages.split else context.claimed
        ).compound(node)
        assert isinstance(definition, cst.FunctionDef)
        decorators = [
            new for old, new in zip(node.decorators, definition.decorators) if not self._registers_gradient(old)
        ]
        definition = self._with_attributes(node, definition.with_changes(decorators=decorators))
        return [definition, *(method.with_changes(leading_lines=_BLANK) for method in context.methods.get(node, ()))]

    def _with_attributes(self, node: cst.FunctionDef, written: cst.FunctionDef) -> cst.FunctionDef:
        """Name by their attributes the variables that have become attributes, in the lines that were added too."""
        promoted, remaining = self.plan.attributes.promoted.get(node, {}), syntax.local_names(written)
        names = [name for name in syntax.free_names(written.body) if name.value in promoted.keys() - remaining]
        owner = syntax.parameters_of(node)[0].name.value if names else ""
        layout = Layout(replacements={name: syntax.expression(f"{owner}.{promoted[name.value]}") for name in names})
        return Renderer(Rules(), layout, set()).render(written) if names else written

    def _registers_gradient(self, decorator: cst.Decorator) -> bool:
        return any(
            made.name == "RegisterGradient"
            or (made.name == "function.Defun" and not any("grad_func" in key for key in made.arguments))
            for made in self.context.facts.nodes.get(decorator.decorator, ())
        )

    def _class(self, node: cst.ClassDef) -> Line:
        context = self.context
        frames = self._frames.get(node, [])
        cls = next(
            (
                part
                for statement in context.stages.contexts[node]
                for part in of_type(statement.values.get(node, frozenset()), Class)
            ),
            None,
        )
        layout = Layout(
            context.erasure.keeps, in_step=False, erases=True, replacements=context.replacements, keeps_comments=True
        )
        definition = Renderer(context.rules, layout, context.claimed).compound(node)
        assert isinstance(definition, cst.ClassDef)
        added = [method.with_changes(leading_lines=_BLANK) for method in context.class_methods.get(node, ())]
        methods = [*definition.body.body, *added]
        names = [getattr(getattr(method, "name", None), "value", "") for method in methods]
        if "__init__" in names:
            constructor = methods[names.index("__init__")]
            lines = (
                list(constructor.body.body)
                if isinstance(constructor.body, cst.IndentedBlock)
                else [cst.SimpleStatementLine(constructor.body.body)]
            )
            lines = [line for line in lines if syntax.code(line).strip() != "pass"]
            for layer in self.layers.values():
                if layer.is_method and layer.frames[0].parent in frames:
                    lines += self._setup_lines(layer, {})
            if cls and self._is_block(cls):
                start = int(
                    bool(lines) and _is_docstring(lines[0].body[0])
                    if lines and isinstance(lines[0], cst.SimpleStatementLine)
                    else 0
                )
                lines.insert(start, syntax.statement("super().__init__()"))
                definition = definition.with_changes(
                    bases=[cst.Arg(syntax.expression(context.refer("support.Block")))],
                    lpar=cst.LeftParen(),
                    rpar=cst.RightParen(),
                )
                if "__call__" in names and not any(
                    isinstance(inner, cst.Attribute) and inner.attr.value == "__call__" for inner in syntax.walk(node)
                ):
                    methods[names.index("__call__")] = methods[names.index("__call__")].with_changes(
                        name=cst.Name("call")
                    )
            methods[names.index("__init__")] = constructor.with_changes(body=suite(constructor.body, lines))
        return definition.with_changes(body=definition.body.with_changes(body=methods))

    def _setup_lines(self, layer: Layer, replacements: dict) -> List[Line]:
        """Return the lines that make what `layer` holds."""
        context = self.context
        made = {node for frame in layer.frames for node in frame.statements if context.hoisting.made_in(node)}
        layout = Layout(
            lambda node: node in layer.setup and not self._only_makes(layer, node),
            lambda node: node is layer.scope or layer.is_unconditional(node),
            in_step=False,
            replacements={**replacements},
        )
        layout.replacements.update((node, cst.Name(f"{name}_shape")) for node, name in layer.shapes.items())
        for node in made:
            self._add_constructions(layout, node, layer.file.control_around)
        renderer = Renderer(
            context.rules, layout, {line for line in syntax.walk(layer.node) if not self._leaves_call(layer, line)}
        )
        renderer.in_layer = True
        return renderer.block(layer.node.body)

    def _leaves_call(self, layer: Layer, line: cst.CSTNode) -> bool:
        return isinstance(line, cst.SimpleStatementLine) and not any(
            self._stays_in_call(layer, small) for small in line.body
        )

    def _only_makes(self, layer: Layer, node: cst.CSTNode) -> bool:
        """Return whether `node` only gives a name to a lasting object, so that the attribute can take its place."""
        storages = self.context.hoisting.made_in(node)
        if (
            len(storages) != 1
            or storages[0].is_list
            or not isinstance(node, cst.Assign)
            or node.value is not storages[0].site.call
        ):
            return False
        target = node.targets[0].target
        if storages[0].site.makes is not Makes.OBJECT or len(node.targets) > 1 or not isinstance(target, cst.Name):
            return False
        is_used_per_call = any(
            made.role in (Role.OPTIMIZER, Role.METRIC) for made in self.context.facts.nodes[node.value]
        )
        return not is_used_per_call and all(len(frame.cell(target.value).definitions) <= 1 for frame in layer.frames)

    def _stays_in_call(self, layer: Layer, node: cst.CSTNode) -> bool:
        if self._only_makes(layer, node) or (_is_docstring(node) and not layer.is_method):
            return False
        if node not in layer.setup or not isinstance(node, cst.Assign):
            return True
        made = {
            part
            for call, storage in self.context.hoisting.storage.items()
            if storage.site.statement.frame.node is layer.node
            for argument in self.context.layers.setup_arguments(storage.site)
            for part in syntax.walk(argument)
        }
        return any(
            read.node not in made
            and (
                read.statement.node is node
                or isinstance(read.statement.node, syntax.CONTROL)
                or self._stays_in_call(layer, read.statement.node)
                if read.statement.node is not node and read.statement.first > statement.first
                else read.statement.node is not node
            )
            for statement in self.context.stages.contexts[node]
            for known in statement.definitions.values()
            for read in known.cell.reads
            if known in read.definitions and not isinstance(known.cell.key, tuple)
        ) or any(
            isinstance(cell.owner, Object) and cell.owner.is_instance
            for statement in self.context.stages.contexts[node]
            for cell in statement.definitions
        )

    def _attribute_replacements(self, layer: Layer) -> dict:
        names = {
            node.targets[0].target.value: self.context.hoisting.made_in(node)[0].place  # type: ignore[attr-defined]
            for node in {node for frame in layer.frames for node in frame.statements}
            if self._only_makes(layer, node)
        }
        return {
            name: syntax.expression(names[name.value])
            for name in syntax.free_names(layer.node.body)
            if name.value in names
        }

    def _call_layout(self, layer: Layer, replacements: dict) -> Layout:
        layout = Layout(
            lambda node: self._stays_in_call(layer, node), lambda node: node is layer.scope, keeps_comments=False
        )
        layout.replacements = {**self._attribute_replacements(layer), **replacements}
        storages = [
            storage
            for node in dict.fromkeys(node for frame in layer.frames for node in frame.statements)
            for storage in self.context.hoisting.made_in(node)
        ]
        first = next(node for node in syntax.statements_of(layer.node.body) if not _is_docstring(node))
        starts = [
            syntax.statement(f"{storage.iterator} = iter({storage.place})")
            for storage in storages
            if storage.is_list and not storage.index
        ]
        layout.before = {first: [lambda renderer: starts]}
        return layout

    def _layer(self, layer: Layer) -> Line:
        context, node = self.context, layer.node
        given = [name for name in constructor_parameters(layer) if not context.is_erased(node, name)]
        taken = syntax.assigned_names(node.body)
        attributes = {
            name: f"self.{name}_" if name in (*KERAS_ATTRIBUTES, "name") else f"self.{name}" for name in given
        }
        replacements = {
            name: syntax.expression(attributes[name.value])
            for name in syntax.free_names(node.body)
            if name.value in attributes and name.value not in taken
        }
        replacements.update(
            (name, cst.Name("False"))
            for name in syntax.free_names(node.body)
            if name.value == "reuse" and "reuse" in constructor_parameters(layer) and "reuse" not in given
        )
        has_weights = any(
            made.role is Role.VARIABLE
            for storage in context.hoisting.storage.values()
            if storage.site.statement.frame.node is node and storage.site.makes is Makes.OBJECT
            for made in state.nodes_below(storage.site.statement)
        )
        builds = bool(layer.shapes) or has_weights
        setup = self._setup_lines(layer, {**self._attribute_replacements(layer), **(replacements if builds else {})})
        call = Renderer(context.rules, self._call_layout(layer, replacements), set()).block(node.body)

        def with_reassigned(lines: List[Line]) -> List[Line]:
            used = {name.value for line in lines for name in syntax.free_names(line)}
            return [
                syntax.statement(f"{name} = {attributes[name]}") for name in given if name in taken and name in used
            ] + lines

        call, setup = with_reassigned(call), with_reassigned(setup) if builds else setup
        later = "".join(map(syntax.code, call + (setup if builds else [])))
        kept = [
            syntax.statement(f"{attributes[name]} = {name}")
            for name in given
            if re.search(re.escape(attributes[name]) + r"\b", later)
        ]
        plain = Renderer(context.rules, Layout(), set())
        scope = ""
        if layer.scope:
            named = [
                syntax.code(plain.render(given.value))
                for given in layer.scope.items[0].item.args
                if given is layer.scope.items[0].item.args[0]
                or (given.keyword and given.keyword.value == "default_name")
                or (
                    given is layer.scope.items[0].item.args[min(1, len(layer.scope.items[0].item.args) - 1)]
                    and not given.keyword
                )
            ]  # type: ignore[attr-defined]
            scope = f"name={' or '.join(name for name in named if name != 'None')}"
        start = cst.parse_statement(f"super().__init__({scope})")

        def method(name: str, parameters: List[str], lines: List[Line]) -> Line:
            declared = [
                plain.render(parameter)
                for parameter in syntax.parameters_of(node)
                if parameter.name.value in parameters
            ]
            declared += [
                cst.Param(
                    cst.Name(extra), default=cst.Name("None"), equal=syntax.argument(cst.Name(extra), extra).equal
                )
                for extra in (context.added_parameters.get(node, ()) if name == "call" else ())
            ]
            declared = [
                parameter.with_changes(comma=cst.MaybeSentinel.DEFAULT, whitespace_after_param=cst.SimpleWhitespace(""))
                for parameter in declared
                if parameter is not DROP
            ]
            definition = syntax.function(name, ["self"], lines)
            return definition.with_changes(
                params=definition.params.with_changes(params=[cst.Param(cst.Name("self")), *declared]),
                leading_lines=_BLANK,
            )

        methods = [method("__init__", given, [start, *kept, *([] if builds else setup)])]
        if builds:
            shapes = [f"{name}_shape" for name in layer.call_parameters if name in layer.shapes.values()]
            methods.append(syntax.function("build", ["self", *shapes], setup).with_changes(leading_lines=_BLANK))
        methods.append(method("call", layer.call_parameters, call))
        docstring = [node.body.body[0]] if node.get_docstring() is not None else []
        methods[0] = methods[0].with_changes(leading_lines=_BLANK if docstring else [])
        base = syntax.expression(context.refer("support.Block"))
        return cst.ClassDef(
            cst.Name(layer.name),
            cst.IndentedBlock([*docstring, *methods], header=getattr(node.body, "header", cst.TrailingWhitespace())),
            [cst.Arg(base)],
        )


def _is_docstring(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.Expr) and isinstance(node.value, (cst.SimpleString, cst.ConcatenatedString))
