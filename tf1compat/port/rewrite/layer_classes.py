"""Writing a function that makes variables as a layer: what it makes goes before what it computes."""

import re
from typing import Callable, List

import libcst as cst

from tf1compat.port import old_names, syntax
from tf1compat.port.analysis.flow import Definition, Object, Read, Role
from tf1compat.port.plan import state
from tf1compat.port.plan.layers import Layer, constructor_parameters
from tf1compat.port.plan.paths import KERAS_ATTRIBUTES
from tf1compat.port.plan.state import Makes
from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.hoisting import Storage
from tf1compat.port.rewrite.renderer import DROP, Layout, Line, Renderer

_BLANK = [cst.EmptyLine(indent=False)]

_BLANK = [cst.EmptyLine(indent=False)]


class LayerClasses:
    def __init__(self, context: Context) -> None:
        self.context = context

    def add_constructions(
        self, layout: Layout, node: cst.CSTNode, control_of: Callable[[cst.CSTNode], List[cst.CSTNode]]
    ) -> None:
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

    def setup_lines(self, layer: Layer, replacements: dict) -> List[Line]:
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
            self.add_constructions(layout, node, layer.file.control_around)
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

    def _attribute_replacements(self, layer: Layer) -> dict:
        names = {
            node.targets[0].target.value: self.context.hoisting.made_in(node)[0].place
            for node in {node for frame in layer.frames for node in frame.statements}
            if self._only_makes(layer, node)
        }
        return {
            name: syntax.expression(names[name.value])
            for name in syntax.free_names(layer.node.body)
            if name.value in names
        }

    def call_layout(self, layer: Layer, replacements: dict) -> Layout:
        layout = Layout(
            lambda node: self._stays_in_call(layer, node), lambda node: node is layer.scope, keeps_comments=False
        )
        layout.replacements = {**self._attribute_replacements(layer), **replacements}
        storages = [
            storage
            for node in dict.fromkeys(node for frame in layer.frames for node in frame.statements)
            for storage in self.context.hoisting.made_in(node)
        ]
        first = next(node for node in syntax.statements_of(layer.node.body) if not syntax.is_docstring(node))
        starts = [
            syntax.statement(f"{storage.iterator} = iter({storage.place})")
            for storage in storages
            if storage.is_list and not storage.index
        ]
        layout.before = {first: [lambda renderer: starts]}
        return layout

    def _stays_in_call(self, layer: Layer, node: cst.CSTNode) -> bool:
        """Return whether the layer's `call` still has the statement `node`, which the setup may have too."""
        if self._only_makes(layer, node) or (syntax.is_docstring(node) and not layer.is_method):
            return False
        if node not in layer.setup or not isinstance(node, cst.Assign):
            return True
        definitions = [known for each in self.context.stages.contexts[node] for known in each.definitions.values()]
        if any(isinstance(known.cell.owner, Object) and known.cell.owner.is_instance for known in definitions):
            return True
        variables = [known for known in definitions if not isinstance(known.cell.key, tuple)]
        return any(self._is_read_in_call(layer, known, read) for known in variables for read in known.cell.reads)

    def _is_read_in_call(self, layer: Layer, definition: Definition, read: Read) -> bool:
        reader, writer = read.statement, definition.statement
        if (
            definition not in read.definitions
            or reader.node is writer.node
            or self.context.layers.is_read_by_setup(read)
        ):
            return False
        is_in_later_turn = reader.first <= writer.first
        return is_in_later_turn or isinstance(reader.node, syntax.CONTROL) or self._stays_in_call(layer, reader.node)

    def write(self, layer: Layer) -> cst.ClassDef:
        context, node = self.context, layer.node
        given = [name for name in constructor_parameters(layer) if not context.is_erased(node, name)]
        attributes = {
            name: f"self.{name}_" if name in (*KERAS_ATTRIBUTES, "name") else f"self.{name}" for name in given
        }
        assigned, names = syntax.assigned_names(node.body), list(syntax.free_names(node.body))
        replacements = {
            name: syntax.expression(attributes[name.value])
            for name in names
            if name.value in attributes.keys() - assigned
        }
        if "reuse" in constructor_parameters(layer) and "reuse" not in given:
            replacements.update((name, cst.Name("False")) for name in names if name.value == "reuse")

        def with_reassigned(lines: List[Line]) -> List[Line]:
            """Begin with the constructor's arguments that the function assigns to."""
            used = {name.value for line in lines for name in syntax.free_names(line)} & assigned
            return [*(syntax.statement(f"{name} = {attributes[name]}") for name in given if name in used), *lines]

        builds = bool(layer.shapes) or self._has_own_weights(layer)
        setup = self.setup_lines(layer, {**self._attribute_replacements(layer), **(replacements if builds else {})})
        call = with_reassigned(Renderer(context.rules, self.call_layout(layer, replacements), set()).block(node.body))
        build = with_reassigned(setup) if builds else []
        later = "".join(map(syntax.code, call + build))
        kept = [
            syntax.statement(f"{attributes[name]} = {name}")
            for name in given
            if re.search(re.escape(attributes[name]) + r"\b", later)
        ]

        start = cst.parse_statement(f"super().__init__({self._name_argument(layer)})")
        methods = [self._method(layer, "__init__", given, [start, *kept, *([] if builds else setup)])]
        if builds:
            shapes = [f"{name}_shape" for name in layer.call_parameters if name in layer.shapes.values()]
            methods.append(syntax.function("build", ["self", *shapes], build).with_changes(leading_lines=_BLANK))
        methods.append(self._method(layer, "call", layer.call_parameters, call))
        docstring = [node.body.body[0]] if node.get_docstring() is not None else []
        methods[0] = methods[0].with_changes(leading_lines=_BLANK if docstring else [])
        body = cst.IndentedBlock([*docstring, *methods], header=getattr(node.body, "header", cst.TrailingWhitespace()))
        return cst.ClassDef(cst.Name(layer.name), body, [cst.Arg(syntax.expression(context.refer("support.Block")))])

    def _has_own_weights(self, layer: Layer) -> bool:
        sites = [storage.site for storage in self.context.hoisting.storage.values()]
        own = [site for site in sites if site.statement.frame.node is layer.node and site.makes is Makes.OBJECT]
        return any(made.role is Role.VARIABLE for site in own for made in state.nodes_below(site.statement))

    def _name_argument(self, layer: Layer) -> str:
        """Return the argument by which the layer gets the name of the variable scope around the old function's body."""
        if not layer.scope:
            return ""
        opening = layer.scope.items[0].item
        scope = OldCall(opening, opening, old_names.parameters("variable_scope"))
        names = [self._plain(scope[name]) for name in ("name_or_scope", "default_name") if name in scope]
        return f"name={' or '.join(map(syntax.code, names))}"

    def _method(self, layer: Layer, name: str, parameters: List[str], lines: List[Line]) -> cst.FunctionDef:
        """Return a method that declares `parameters` as the old function did."""
        old = [
            self._plain(parameter)
            for parameter in syntax.parameters_of(layer.node)
            if parameter.name.value in parameters
        ]
        declared = [
            syntax.code(
                parameter.with_changes(comma=cst.MaybeSentinel.DEFAULT, whitespace_after_param=cst.SimpleWhitespace(""))
            )
            for parameter in old
            if parameter is not DROP
        ]
        return syntax.function(name, ["self", *declared], lines).with_changes(leading_lines=_BLANK)

    def _plain(self, node: cst.CSTNode) -> cst.CSTNode:
        return Renderer(self.context.rules, Layout(), set()).render(node)
