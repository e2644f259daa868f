"""Writing the user's modules, functions and classes: as their setup, as layers, or as they were."""

from typing import List, Optional, Union

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Class, Frame, Function, Object, of_type
from tf1compat.port.plan import state
from tf1compat.port.plan.layers import Layer, constructor_of
from tf1compat.port.plan.paths import KERAS_ATTRIBUTES, self_name
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.layer_classes import LayerClasses
from tf1compat.port.rewrite.renderer import Layout, Line, Renderer, Rules, suite

_BLANK = [cst.EmptyLine(indent=False)]


class Definitions:
    def __init__(self, context: Context) -> None:
        self.context, self.plan = context, context.plan
        self._classes = LayerClasses(context)
        self.layers = {node: layer for node, layer in context.layers.classes.items() if layer}
        for layer in self.layers.values():
            wanted = syntax.class_name(layer.node.name.value)
            layer.name = wanted if wanted == layer.node.name.value else syntax.unused_name(wanted, context.bound_names)
            context.bound_names.add(layer.name)

    def class_for(self, node: cst.CSTNode) -> Optional[str]:
        """Return the name of the class that the function which `node` names has become."""
        functions = of_type(self.context.facts.values[node], Function)
        layer = self.layers.get(functions[0].node) if functions else None
        return layer.name if layer and not layer.is_method else None

    def is_class(self, function: cst.CSTNode) -> bool:
        return function in self.layers and not self.layers[function].is_method

    def imported(self, alias: cst.ImportAlias) -> Optional[cst.ImportAlias]:
        """Return how a name is imported from another of the user's modules, or None if that no longer has it."""
        value = frozenset().union(*(read.value for read in self.context.facts.reads.get(alias, ())))
        layer = next((self.layers.get(function.node) for function in of_type(value, Function)), None)
        if layer:
            return alias.with_changes(name=cst.Name(layer.name), asname=None)
        return None if self.context.erasure.is_erased(value) else alias

    def becomes_block(self, instance: Object) -> bool:
        return self._is_block(instance.lineage()[0])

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
        instances = [made for made in self.plan.analysis.objects if cls in made.lineage()]
        names = {
            key
            for cells in (cls.frame.cells, *(made.cells for made in instances))
            for key, cell in cells.items()
            if cell.definitions
        }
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
        frames = self.plan.analysis.calls_of(scope)
        statements = dict.fromkeys(node for frame in frames for node in frame.statements)
        for node in statements:
            self._classes.add_constructions(
                layout, node, lambda inner: self.plan.stages.building_control(context.stages.contexts[inner][0])
            )
        for variable, attribute in self.plan.attributes.promoted.get(scope, {}).items():
            self._promote(layout, scope, frames[0], variable, attribute)
        return layout

    def _promote(self, layout: Layout, function: cst.FunctionDef, frame: Frame, variable: str, attribute: str) -> None:
        """Keep a variable of a method on `self`."""
        kept = f"{self_name(frame)}.{attribute}"
        definitions = frame.cell(variable).definitions
        if any(not isinstance(known.statement.node, (cst.Assign, cst.AugAssign)) for known in definitions):
            # A parameter, a function or a loop's variable keeps its name, and is copied.
            for known in definitions:
                is_parameter = isinstance(known.statement.node, cst.Param)
                first = next(node for node in syntax.statements_of(function.body) if not syntax.is_docstring(node))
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
            return [self._classes.write(layer)]
        if layer:
            layout = self._classes.call_layout(layer, {})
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

    def _set_up_before_its_call(self, layer: Layer) -> bool:
        """Make the layers of a method where the constructor first comes to it, and return whether it does."""
        constructor = constructor_of(layer.frames[0])
        calls = [outer for frame in layer.frames for outer in frame.callers() if outer.frame is constructor]
        if not calls or calls[0].frame.node not in self.plan.stages.split:
            return False
        branches = [node for node in calls[0].file.control_around(calls[0].node) if not isinstance(node, cst.With)]
        self.context.before[[*branches, calls[0].node][0]].insert(
            0, lambda renderer: self._classes.setup_lines(layer, {})
        )
        return True

    def _class(self, node: cst.ClassDef) -> Line:
        context = self.context
        frames = self.plan.analysis.calls_of(node)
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
        own = [layer for layer in self.layers.values() if layer.is_method and layer.frames[0].parent in frames]
        at_the_end = [layer for layer in own if not self._set_up_before_its_call(layer)]
        definition = Renderer(context.rules, layout, context.claimed).compound(node)
        assert definition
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
            lines += [line for layer in at_the_end for line in self._classes.setup_lines(layer, {})]
            if cls and self._is_block(cls):
                start = int(
                    bool(lines) and syntax.is_docstring(lines[0].body[0])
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
