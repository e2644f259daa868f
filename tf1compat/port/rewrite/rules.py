"""The rewriting of old names, calls and contexts, wherever they stand."""

import dataclasses
from typing import List, Optional, Set, Union

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis import roles
from tf1compat.port.analysis.flow import Node, Role, of_type
from tf1compat.port.plan import state
from tf1compat.port.plan.state import Makes
from tf1compat.port.plan.uses import is_tested
from tf1compat.port.rewrite import calls, tidying
from tf1compat.port.rewrite.call import MissingArgument, with_last_comma
from tf1compat.port.rewrite.calls import gradients, members, references
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import DROP, Layout, Line, Renderer, Replacement, Rules

#: The contexts that a port does without.
_NO_CONTEXTS = ("control_dependencies", "gradient_override_map", "colocate_with")


class PortRules(Rules):
    def __init__(self, context: Context) -> None:
        self.context, self.facts = context, context.facts

    def before_parts(self, renderer: Renderer, node: cst.CSTNode) -> Optional[Replacement]:
        context = self.context
        if isinstance(node, cst.Param):
            function = context.file_of(node).parents[context.file_of(node).parents[node]]
            if (
                isinstance(function, cst.FunctionDef)
                and node.star not in ("*", "**")
                and context.is_erased(function, node.name.value)
            ):
                return DROP
        if isinstance(node, cst.Lambda) and renderer.layout.erases:
            return Renderer(self, dataclasses.replace(renderer.layout, erases=False), set()).render_parts(node)
        if isinstance(node, cst.Arg) and self._is_for_erased_parameter(node):
            return DROP
        if isinstance(node, (cst.Import, cst.ImportFrom)):
            return references.without_old_imports(context, node)
        if isinstance(node, (cst.Expr, cst.Assign)) and self._begins_model(node):
            return cst.Expr(context.call("support.start_new_model"))
        if isinstance(node, (cst.Expr, cst.Assign)) and self._is_erased_statement(renderer, node):
            return DROP
        if (
            isinstance(node, (cst.Name, cst.Attribute))
            and self.facts.old_name(node) is not None
            and self._is_direct(node)
        ):
            return self._reference(node)
        if (
            isinstance(node, cst.Attribute)
            and self.facts.old_name(node) == "flags.FLAGS"
            and references.reads_flags_early(context)
        ):
            return self._reference(node)
        is_choice = isinstance(node, cst.IfExp) and any(
            each.node in context.erasure.tested for each in self.facts.statements[node]
        )
        is_mark = isinstance(node, (cst.Name, cst.Attribute)) and (
            node in context.erasure.marks or any(is_tested(each, node) for each in self.facts.statements[node])
        )
        if (
            isinstance(node, syntax.Expression)
            and not is_choice
            and not (is_mark and not self.facts.holds_only(node, Role.SESSION))
            and not self._has_effect(node)
        ):
            if context.erasure.is_erased(
                self.facts.values[node], not renderer.layout.erases or bool(renderer.constructing)
            ):
                return self._erased(node)
        if isinstance(node, cst.Call):
            try:
                return self._call(renderer, node)
            except MissingArgument as error:
                context.problem(node, f"cannot tell which argument of this call is its {error}")
                return node
        return None

    def after_parts(self, renderer: Renderer, original: cst.CSTNode, updated: cst.CSTNode) -> Replacement:
        if original in self.context.stages.looked_up:
            return self.context.call("support.argument_for", updated)
        if isinstance(original, cst.Attribute):
            return members.attribute(self.context, original, updated)
        if isinstance(original, cst.Name) and self.context.definitions.class_for(original):
            return cst.Name(self.context.definitions.class_for(original))
        if isinstance(original, cst.BinaryOperation):
            return gradients.overridden_operator(self.context, original, updated)
        if isinstance(original, cst.Comparison):
            return members.comparison(self.context, original, updated)
        if isinstance(original, cst.AugAssign):
            return members.augmented_assignment(self.context, original, updated)
        if isinstance(original, cst.Assign):
            return self._assignment(renderer, original, updated)
        if isinstance(original, cst.Return) and renderer.layout.erases and original.value:
            if self.context.erasure.is_erased(self.facts.values[original.value]) and not self._has_effect(
                original.value
            ):
                is_last = self._is_last_statement(original)
                return DROP if is_last else cst.Return()
        if isinstance(original, cst.Parameters):
            function = self.context.file_of(original).parents[original]
            names = self.context.added_parameters.get(function, {})
            has_default = any(parameter.default for parameter in updated.params) or not all(names.values())
            default = {"default": cst.Name("None"), "equal": syntax.TIGHT_EQUAL} if has_default else {}
            added = [cst.Param(cst.Name(name), **default) for name in names]
            return updated.with_changes(params=[*updated.params, *added]) if added else updated
        return updated

    def _begins_model(self, node: cst.CSTNode) -> bool:
        """Return whether the statement `node` makes a graph, after another that the port would still remember."""
        analysis = self.context.plan.analysis
        own = [
            statement for statement in self.context.stages.contexts.get(node, ()) if statement in analysis.new_graphs
        ]
        if not own or not self.context.collections.has_memory or "clear_session" in syntax.code(node):
            return False
        first = min((made.order for made in analysis.nodes if made.role in (Role.VARIABLE, Role.TENSOR)), default=0)
        return any(
            statement.last > first or (not statement.frame.caller and not statement.frame.is_module)
            for statement in own
        )

    def _is_last_statement(self, node: cst.CSTNode) -> bool:
        file = self.context.file_of(node)
        function = next(outer for outer in file.ancestors(node) if isinstance(outer, cst.FunctionDef))
        return list(syntax.statements_of(function.body))[-1] is node

    def _has_effect(self, node: cst.CSTNode) -> bool:
        """Return whether the setup has to evaluate `node` even though it does not need its value."""
        split, replaced = self.context.stages.split, self.context.replacements
        return any(
            inner in replaced
            or any(frame.node in split for frame in self.facts.callees.get(inner, ()))
            or any(made.role is Role.METRIC for made in self.facts.nodes.get(inner, ()))
            for inner in syntax.walk(node)
            if isinstance(inner, cst.Call)
        )

    def _erased(self, node: cst.CSTNode) -> Replacement:
        parent = self.context.file_of(node).parents[node]
        statements = self.facts.statements[node]
        if any(
            made.name in roles.HOOK_REQUESTS and each.file.contains(call, node)
            for each in statements
            for call, made in each.nodes.items()
        ):
            return self._named_for_hooks(node)
        if isinstance(parent, cst.DictElement) and parent.value is node:
            return DROP
        if any(each.node in self.context.erasure.tested for each in statements):
            return cst.Name("True")
        is_argument = (
            isinstance(parent, cst.Arg)
            and self.facts.callees[self.context.file_of(node).parents[parent]]
            and not self.facts.holds_only(node, Role.SESSION)
        )
        return cst.Name("True" if is_argument else "None")

    def _named_for_hooks(self, node: cst.CSTNode) -> Replacement:
        """Return what a hook asks for, with the name under which the step shows it in place of each tensor."""
        if isinstance(node, (cst.Dict, cst.List, cst.Tuple)):
            return Renderer(self, Layout(in_step=False, erases=True), set()).render_parts(node)
        return syntax.string(syntax.code(node))

    def _is_for_erased_parameter(self, given: cst.Arg) -> bool:
        frames = self.facts.callees.get(self.context.file_of(given).parents[given], ())
        return any(
            cell.definitions[0].expression is given.value
            and isinstance(cell.definitions[0].statement.node, cst.Param)
            and self.context.is_erased(frame.node, str(name))
            and not self.context.definitions.is_class(frame.node)
            for frame in frames
            for name, cell in frame.cells.items()
            if cell.definitions
        )

    def _is_erased_statement(self, renderer: Renderer, node: Union[cst.Expr, cst.Assign]) -> bool:
        erasure, value = self.context.erasure, self.facts.values[node.value]
        if any(made.name == "RegisterGradient.call" for made in self.facts.nodes.get(node.value, ())):
            return True
        if erasure.is_erased(value, in_step=True) and not self._has_effect(node.value):
            return True
        if isinstance(node, cst.Assign):
            target = node.targets[0].target
            if isinstance(target, cst.Attribute) and self.facts.holds_only(target.value, Role.SESSION):
                return True
            name = self.facts.old_name(node.value)
            return name is not None and isinstance(target, cst.Name) and not references.keeps_alias(name)
        if isinstance(node.value, cst.Call) and syntax.code(node.value.func).endswith(".add_graph"):
            return self.facts.has_role(node.value.func.value, Role.OBJECT)
        return isinstance(node.value, cst.Call) and self.facts.old_name(node.value.func) in references.NOT_NEEDED

    def _assignment(self, renderer: Renderer, original: cst.Assign, updated: cst.Assign) -> Replacement:
        if len(updated.targets) == 1 and syntax.code(updated.targets[0].target) == syntax.code(updated.value):
            return DROP
        is_marked = original in self.context.erasure.tested
        if (
            renderer.layout.erases
            and self.context.erasure.is_erased(self.facts.values[original.value])
            and not is_marked
        ):
            return cst.Expr(updated.value)
        if self._trains_in_every_mode(original):
            guard = syntax.statement(f"if mode == {self.context.refer('support.ModeKeys')}.TRAIN: pass")
            lines = [*renderer.prefix, cst.SimpleStatementLine([updated]), *renderer.suffix]
            renderer.prefix = [cst.SimpleStatementLine([updated.with_changes(value=cst.Name("None"))])]
            renderer.suffix = [guard.with_changes(body=cst.IndentedBlock(lines))]
            return DROP
        return updated

    def _trains_in_every_mode(self, node: cst.Assign) -> bool:
        """Return whether `node` makes the train op of an Estimator's model function whatever the mode is."""
        for statement in self.context.stages.contexts.get(node, ()):
            frame, file = statement.frame, statement.file
            is_model_function = frame.given_to and frame.given_to.is_estimator
            if is_model_function and any(
                made.role is Role.UPDATE and made.name != "collection" for made in state.nodes_below(statement)
            ):
                earlier = [
                    other
                    for other in frame.statements
                    if isinstance(other, cst.If) and file.line(other) < file.line(node)
                ]
                tests = " ".join(
                    syntax.code(other.test)
                    for other in earlier
                    if file.contains(other, node) or any(isinstance(inner, cst.Return) for inner in syntax.walk(other))
                )
                return "train" not in tests.lower() and "EVAL" not in tests
        return False

    def _is_direct(self, node: cst.CSTNode) -> bool:
        """Return whether `node` spells out an old name, and is no variable that is handed one."""
        root = node
        while isinstance(root, cst.Attribute):
            root = root.value
        name = self.facts.old_name(root)
        if name is None:
            return False
        definitions = [known for read in self.facts.reads.get(root, ()) for known in read.definitions]
        while any(isinstance(known.statement.node, cst.ImportFrom) and known.source for known in definitions):
            definitions = [
                origin
                for known in definitions
                for origin in (
                    known.source.definitions
                    if known.source and isinstance(known.statement.node, cst.ImportFrom)
                    else [known]
                )
            ]
        statements = [known.statement.node for known in definitions]
        if all(isinstance(statement, (cst.Import, cst.ImportFrom)) for statement in statements):
            return True
        return all(isinstance(statement, cst.Assign) for statement in statements) and not references.keeps_alias(name)

    def _reference(self, node: Union[cst.Name, cst.Attribute]) -> syntax.Expression:
        name = self.facts.old_name(node) or ""
        text = references.reference(self.context, name, node)
        return node if text is None or text == syntax.code(node) else cst.parse_expression(text)

    def _call(self, renderer: Renderer, node: cst.Call) -> Replacement:
        context = self.context
        made, storage = self.facts.made(node), context.hoisting.storage.get(node)
        name = self.facts.old_name(node.func) if self._is_direct(node.func) else None
        has_own_rule = made is not None and name is not None and context.lasting.has_rule(made)
        rule = calls.has_rule(context, node, name)
        keeps_function = (made and has_own_rule and made.role is not Role.OPTIMIZER) or (rule and name is not None)
        updated = renderer.render_parts(node, ["func"] if keeps_function else [])
        added = [
            syntax.argument(syntax.expression(value), key)
            for key, value in context.added_arguments.get(node, {}).items()
        ]
        if added:
            updated = updated.with_changes(args=with_last_comma([*updated.args, *added], updated.args))
        is_made_here = renderer.constructing is node
        if (has_own_rule and is_made_here) or (is_made_here and not made):
            return context.lasting.construct(context.lasting.old_call(node, updated), renderer.in_layer)
        if rule and node in context.hoisting.stored and made and made.role is Role.ITERATOR:
            updated, rule = calls.rewrite(context, node, updated, name, renderer), False
        if (
            not is_made_here
            and name != "estimator.Estimator"
            and (storage or node in context.hoisting.stored or has_own_rule)
        ):
            call = context.lasting.old_call(node, updated)
            if storage and made and made.role is Role.METRIC and not renderer.layout.in_step:
                return syntax.expression("({metric}, {metric})", metric=storage.item(False))
            if storage:
                return context.lasting.use(call, storage.item(renderer.layout.in_step), renderer.prefix)
            if node in context.hoisting.stored:
                call.updated = updated if has_own_rule else calls.renamed(context, node, updated, name)
                return context.lasting.from_store(context.hoisting.stored[node], call, renderer.prefix)
            instance = context.lasting.construct(call)
            return (
                context.lasting.use(call, instance, renderer.prefix)
                if made and state.is_applied_layer(made)
                else instance
            )
        rewritten = calls.rewrite(context, node, updated, name, renderer)
        holds_variables = made and (made.role is Role.LAYER or made.name == "train.ExponentialMovingAverage")
        return context.lasting.tracked(rewritten) if holds_variables else rewritten

    def statement(self, renderer: Renderer, node: cst.CSTNode, lines: List[Line]) -> List[Line]:
        """Evaluate outside the step's graph what a `LayerStore` makes something of, such as an initial value."""
        stored = self.context.hoisting.stored
        made = [
            part for statement in self.context.stages.contexts.get(node, ()) for part in state.nodes_below(statement)
        ]
        if (
            renderer.layout.in_step
            and made
            and isinstance(node, cst.Assign)
            and not any(map(self.context.stages.needs_tensors, made))
        ):
            if not self.context.hoisting.feed_stored.isdisjoint(made) and not any(
                part.expression in stored for part in made
            ):
                return [cst.With([cst.WithItem(self.context.call("tf.init_scope"))], cst.IndentedBlock(lines))]
        is_new = not isinstance(node, cst.Expr) or self.context.stages.is_computed(self.facts.values[node.value])
        return [plain for line in lines for plain in tidying.as_statements(line)] if is_new else lines

    def definition(self, renderer: Renderer, node: Union[cst.FunctionDef, cst.ClassDef]) -> List[Line]:
        return self.context.definitions.write(renderer, node)

    def context_item(
        self, renderer: Renderer, node: cst.With, item: cst.WithItem, inside: Set[cst.CSTNode]
    ) -> Optional[cst.WithItem]:
        made = next(iter(of_type(self.facts.values[item.item], Node)), None)
        if not renderer.layout.in_step and item is node.items[0] and self._begins_model(node):
            renderer.prefix.append(syntax.statement("{call}", call=self.context.call("support.start_new_model")))
        if made is None:
            return renderer.render(item)
        if self.context.erasure.is_gone(made) or made.name in _NO_CONTEXTS:
            return None
        if made.name == "contrib.layers.arg_scope" and not renderer.layout.in_step and not item.asname:
            has_layers = any(
                map(
                    state.is_applied_layer,
                    (
                        made
                        for inner in inside
                        for statement in self.context.stages.contexts.get(inner, ())
                        for made in state.nodes_below(statement)
                    ),
                )
            )
            keeps = has_layers or any(isinstance(inner, (cst.With, cst.Return)) for inner in inside)
            return renderer.render(item) if keeps else None
        if made.name in ("variable_scope", "name_scope") and not (item.asname and self._is_used(node, item, inside)):
            if not self._needs_scope(made, node, inside, renderer.layout.in_step):
                return None
            return renderer.render(item).with_changes(asname=None)
        return renderer.render(item)

    def _is_used(self, node: cst.With, item: cst.WithItem, inside: Set[cst.CSTNode]) -> bool:
        for statement in self.context.stages.contexts[node]:
            for definition in statement.definitions.values():
                for read in definition.cell.reads if definition.target is item.asname.name else ():
                    is_reuse = any(made.name == "Scope.reuse_variables" for made in read.statement.nodes.values())
                    is_written = (
                        read.statement.node in inside
                        or read.statement.frame is not statement.frame
                        or not statement.file.contains(node, read.node)
                    )
                    if (
                        definition in read.definitions
                        and is_written
                        and not (is_reuse and not self.context.erasure.keeps_reuse)
                    ):
                        return True
        return False

    def _needs_scope(self, scope: Node, node: cst.With, inside: Set[cst.CSTNode], in_step: bool) -> bool:
        """Return whether anything that is written inside a scope takes its name from it."""
        context = self.context
        if scope.name == "name_scope" and in_step:
            return True
        file = context.file_of(node)
        statements = [statement for inner in inside for statement in context.stages.contexts.get(inner, ())]
        for statement in statements:
            for made in state.nodes_below(statement):
                if in_step and (
                    state.builds_lazily(made)
                    or (
                        (made.role is Role.VARIABLE and made.expression not in context.hoisting.storage)
                        or made.statement is not statement
                    )
                ):
                    return True
                if not in_step and (made.role in (Role.VARIABLE, Role.METRIC) or state.builds_lazily(made)):
                    return True
        return not in_step and any(
            file.contains(node, call)
            and storage.site.makes is Makes.OBJECT
            and any(made.role in (Role.VARIABLE, Role.METRIC) for made in state.nodes_below(storage.site.statement))
            for call, storage in context.hoisting.storage.items()
            if call in file.parents
        )
