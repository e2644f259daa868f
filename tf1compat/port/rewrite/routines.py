"""Writing moved statements into a function of their own: a segment or a step."""

from typing import Dict, Hashable, Iterable, Iterator, List, Optional, Sequence, Set

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Cell, Frame, Imported, Object, Read, Role, Statement, constant, nodes_in
from tf1compat.port.plan.paths import Place, self_name
from tf1compat.port.plan.stages import EFFECTS
from tf1compat.port.plan.uses import Needs, is_tested
from tf1compat.port.rewrite import tidying
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import DROP, Layout, Line, Renderer


class Routine:
    """The body of one new function at `place`, and the names of its variables."""

    def __init__(
        self, context: Context, place: Place, statements: Iterable[Statement], extra: Sequence[cst.CSTNode] = ()
    ) -> None:
        self.context, self.uses, self.place = context, context.plan.uses, place
        self.names: Dict[Hashable, str] = {}
        #: The Python values that the caller has to pass, by the names of their parameters.
        self.passed: Dict[str, syntax.Expression] = {}
        #: Says whether a variable's value has to be passed although it is in scope, as a loop's counter has.
        self.varies = lambda read: False
        #: The frames whose variables cannot be reached from here at all.
        self.passes_from: Set[Frame] = set()
        #: The slots whose values are read, in this function or after it.
        self.wanted: Set[Cell] = set()
        self._taken = {"tape", "trained", "tf", "keras"}
        for statement in self.with_replays(statements):
            for each in (statement, *context.plan.headers(statement)):
                self.reserve(syntax.header_of(each.node), self.uses.of(each), each.definitions)
        self.reserve(extra, Needs(), {})

    def reserve(self, parts: Sequence[cst.CSTNode], needs: Needs, defined: Iterable[Cell]) -> None:
        used = {inner for use in needs.uses for inner in syntax.walk(use.node)}
        used.update(read.node for reads in needs.replayed.values() for read in reads)
        own = {cell.key for cell in defined if isinstance(cell.owner, Frame)}
        self._taken.update(
            name.value
            for part in parts
            for name in syntax.free_names(part)
            if name not in used and name.value not in own
        )
        self._taken.update(read.node.value for read in needs.captured)
        self.wanted.update(use.slot for use in needs.uses)

    def with_replays(self, statements: Iterable[Statement]) -> List[Statement]:
        found = dict.fromkeys(statements)
        pending = list(found)
        while pending:
            statement = pending.pop()
            for each in (statement, *self.context.plan.headers(statement)):
                for replayed, reads in self.uses.of(each).replayed.items():
                    is_read = not all(self.context.layers.is_read_by_setup(read) for read in reads)
                    if is_read and replayed not in found and not isinstance(replayed.node, syntax.CONTROL):
                        found[replayed] = None
                        pending.append(replayed)
        return list(found)

    def local(self, slot: Cell, wanted: Optional[str] = None) -> str:
        if slot not in self.names:
            self.names[slot] = self.new_name(wanted or slot_name(slot))
        return self.names[slot]

    def new_name(self, wanted: str) -> str:
        name = syntax.unused_name(wanted, self._taken)
        self._taken.add(name)
        return name

    def name_variables(self, statements: Iterable[Statement]) -> None:
        """Give the function's own variables their names before attributes take them."""
        for statement in self.with_replays(statements):
            for cell in statement.definitions:
                if cell.owner is statement.frame and isinstance(cell.key, str):
                    self.local(cell)

    def lines(self, statements: Sequence[Statement], around: Optional[cst.CSTNode] = None) -> List[Line]:
        """Return `statements` of one frame, inside the loops, conditions and scopes that they were in."""
        context, frame = self.context, statements[0].frame
        written = self.with_replays(statements)
        written += self._scope_changes(written)
        nodes = {statement.node for statement in written}
        layout = Layout(keeps=lambda node: node in nodes or self._is_inside(frame, node, nodes))
        for statement in written:
            for each in (statement, *context.plan.headers(statement)):
                self.replace(layout, each, self.uses.of(each))
            self._replace_targets(layout, statement)
        renderer = Renderer(context.rules, layout, context.claimed)
        starts = [
            syntax.statement(f"{storage.iterator} = iter({storage.place})")
            for statement in written
            for storage in context.hoisting.made_in(statement.node)
            if storage.is_list and not storage.index
        ]
        blocks = dict.fromkeys(self._block_of(statement) for statement in sorted(written, key=lambda each: each.first))
        return starts + [
            line
            for block in blocks
            for line in renderer.block(
                block, skips=lambda line: line in context.stages.around_runs and isinstance(line, syntax.CONTROL)
            )
        ]

    def test(self, statement: Statement, node: syntax.Expression) -> syntax.Expression:
        """Return the test of an `if` or a conditional expression in `statement`, as this function evaluates it."""
        layout, needs = Layout(), self.uses.of_expression(statement, node)
        self.replace(layout, statement, needs)
        return Renderer(self.context.rules, layout, set()).render(node)

    def _block_of(self, statement: Statement) -> cst.CSTNode:
        """Return the innermost block around `statement` that the function does not repeat."""
        outer = next(iter(self.context.stages.building_control(statement)), statement.node)
        while isinstance(statement.file.parents[outer], cst.If):
            outer = statement.file.parents[outer]
        return next(node for node in statement.file.ancestors(outer) if isinstance(node, (cst.BaseSuite, cst.Module)))

    def _is_inside(self, frame: Frame, node: cst.CSTNode, kept: Set[cst.CSTNode]) -> bool:
        """Return whether `node` is in a nested function that is kept, or ends a turn of a loop."""
        if isinstance(node, (cst.Break, cst.Continue)):
            loop = next(outer for outer in frame.file.ancestors(node) if isinstance(outer, syntax.LOOPS))
            if loop not in self.context.stages.around_runs and any(frame.file.contains(loop, other) for other in kept):
                return True
        return any(outer in kept for outer in frame.file.ancestors(node))

    def _scope_changes(self, statements: List[Statement]) -> List[Statement]:
        """Return the calls of `reuse_variables` before a layer of `statements`, in a scope that is repeated."""
        lazy = [statement for statement in statements if self.context.plan.builds_lazily(statement)]
        return [
            other
            for other in statements[0].frame.statements.values()
            if self.context.erasure.keeps_reuse
            and any(node.name == "Scope.reuse_variables" for node in other.nodes.values())
            and any(
                other.first < statement.last
                and other.scopes
                and other.scopes[-1].statement in [scope.statement for scope in statement.scopes]
                for statement in lazy
            )
        ]

    def replace(self, layout: Layout, statement: Statement, needs: Needs) -> None:
        for use in needs.uses:
            layout.replacements[use.node] = cst.Name(self.local(use.slot))
        for cell, slot in needs.shared.items():
            path = self.context.plan.paths.to_cell(self.place, cell)
            if path:
                line = syntax.statement(f"{path} = {self.local(slot)}")
                layout.before.setdefault(statement.node, []).append(lambda renderer, line=line: [line])
            else:
                self.context.problem(statement.node, f"the step cannot set {cell.key} for the function that it calls")
        for node in needs.ops:
            is_in_group = (
                isinstance(statement.file.parents[node], cst.Arg)
                and getattr(statement.nodes.get(statement.file.parents[statement.file.parents[node]]), "role", None)
                is Role.GROUP
            )
            layout.replacements[node] = DROP if is_in_group else cst.Name("None")
        for read in filter(self.varies, needs.changing):
            self._pass(layout, statement, needs, read.node)
        for read in needs.captured:
            is_replaced = any(
                isinstance(outer, syntax.Expression) and outer in layout.replacements
                for outer in statement.file.ancestors(read.node)
            )
            if not is_replaced and not self.context.layers.is_read_by_setup(read):
                self._capture(layout, statement, needs, read)
        for replayed in needs.replayed:
            for cell in replayed.definitions:
                if self.names.get(cell, cell.key) != cell.key:
                    layout.replacements.update(
                        (read.node, cst.Name(self.names[cell]))
                        for read in cell.reads
                        if read.statement is statement and read.node not in layout.replacements
                    )

    def _capture(self, layout: Layout, statement: Statement, needs: Needs, read: Read) -> None:
        cell = next(iter(read.definitions)).cell
        owner = cell.owner
        assert isinstance(owner, Frame)
        if self.place.sees(owner) and not self.varies(read):
            return
        if all(isinstance(part, Imported) and part.name.startswith("tensorflow") for part in read.value):
            return
        if owner.receiver and owner.receiver is self.place.frame.receiver and cell.key == self_name(owner):
            return
        path = (
            None
            if owner in self.passes_from or self.varies(read)
            else self.context.plan.paths.to_cell(self.place, cell)
        )
        if path:
            layout.replacements[read.node] = syntax.expression(path)
        elif read.value == constant(None) and not is_tested(statement, read.node):
            layout.replacements[read.node] = cst.Name("None")
        else:
            self._pass(layout, statement, needs, read.node)

    def _pass(self, layout: Layout, statement: Statement, needs: Needs, node: cst.CSTNode) -> None:
        """Have the caller evaluate the largest expression around `node` that needs nothing of the step's."""
        parents = statement.file.parents
        inside = {
            *(use.node for use in needs.uses),
            *needs.ops,
            *(made for made in statement.nodes if statement.nodes[made] in self.context.stages.computed),
        }
        for outer in statement.file.ancestors(node):
            if (
                isinstance(
                    outer,
                    (
                        cst.BaseSmallStatement,
                        cst.BaseStatement,
                        cst.List,
                        cst.Tuple,
                        cst.Dict,
                        cst.Lambda,
                        *syntax.COMPREHENSIONS,
                    ),
                )
                or not inside.isdisjoint(syntax.walk(outer))
                or getattr(outer, "test", None) is node
                or outer in statement.runs
            ):
                break
            node = outer if isinstance(outer, syntax.Expression) else node
        if node not in layout.replacements:
            is_test = getattr(parents[node], "test", None) is node
            value = self.context.render_in_setup(node)
            value = syntax.call("bool", value) if is_test and not isinstance(value, cst.Comparison) else value
            name = next((name for name, other in self.passed.items() if syntax.code(other) == syntax.code(value)), None)
            last = [inner.value for inner in syntax.walk(node) if isinstance(inner, cst.Name)][-1].lower()
            name = name or (
                syntax.unused_name(last, self.passed)
                if isinstance(node, cst.Name)
                else self.new_name(f"if_{last}" if is_test else last)
            )
            self.passed[name] = value
            layout.replacements[node] = cst.Name(name)

    def _starts_in_setup(self, statement: Statement) -> bool:
        """Return whether the target of an augmented assignment has its earlier value from outside the step."""
        needs, target = self.uses.of(statement), statement.node.target
        local = [use.node for use in needs.uses] + [read.node for reads in needs.replayed.values() for read in reads]
        return isinstance(target, (cst.Name, cst.Attribute)) and target not in local

    def _replace_targets(self, layout: Layout, statement: Statement) -> None:
        node = statement.node
        targets = {known.target: known for known in statement.definitions.values() if known.target is not None}
        if isinstance(node, cst.AugAssign) and node.target in targets and self._starts_in_setup(statement):
            start, name = layout.replacements.get(node.target), cst.Name(self.local(targets[node.target].cell))
            layout.replacements[node] = lambda renderer: tidying.spelled_out(
                node.with_changes(target=start or renderer.render(node.target), value=renderer.render(node.value)), name
            )
            return
        for target, known in targets.items():
            owner = known.cell.owner
            is_slot = (
                not isinstance(owner, Object)
                or not owner.is_instance
                or self.context.stages.is_visible(owner.statement.frame)
            )
            if isinstance(known.cell.key, str) and is_slot and isinstance(target, (cst.Name, cst.Attribute)):
                layout.replacements[target] = cst.Name(self.local(known.cell))
        if isinstance(node, cst.Assign):
            has_effect = any(made.role in EFFECTS for made in nodes_in(statement.values[node.value]))
            unwanted = [
                part
                for part in node.targets
                if not any(
                    isinstance(inner, cst.Subscript) or (inner in targets and targets[inner].cell in self.wanted)
                    for inner in syntax.walk(part)
                )
            ]
            if has_effect and len(unwanted) == len(node.targets):
                layout.replacements[node] = lambda renderer: cst.Expr(renderer.render(node.value))
            elif len(unwanted) < len(node.targets):
                layout.replacements.update(dict.fromkeys(unwanted, DROP))


def slot_name(slot: Cell) -> str:
    key = slot.key
    if isinstance(key, str):
        return (
            (key.lstrip("_") or key)
            if key.isidentifier() and isinstance(slot.owner, Object)
            else key
            if key.isidentifier()
            else syntax.identifier(key)
        )
    return "inputs"


def unassigned(names: Iterable[str], body: Sequence[Line], given: Iterable[str]) -> List[Line]:
    """Return a line that sets to None those of `names` which `body` may read too early, or may never assign."""
    assigned = set(given)
    early = set(_read_too_early(body, assigned))
    missing = [name for name in dict.fromkeys(names) if name in early or name not in assigned]
    return [syntax.statement(" = ".join([*missing, "None"]))] if missing else []


def _read_too_early(body: Sequence[cst.CSTNode], assigned: Set[str]) -> Iterator[str]:
    """Yield the arguments in `body` that are not in `assigned`, to which it adds what every way through assigns."""
    for line in body:
        if isinstance(line, cst.If):
            other = [line.orelse] if isinstance(line.orelse, cst.If) else line.orelse.body.body if line.orelse else []
            ways = set(assigned), set(assigned)
            yield from _read_too_early(line.body.body, ways[0])
            yield from _read_too_early(other, ways[1])
            assigned |= ways[0] & ways[1]
        elif isinstance(line, syntax.CONTROL):
            yield from _read_too_early(line.body.body, assigned)
        else:
            given = (node.value for node in syntax.walk(line) if isinstance(node, cst.Arg))
            names = [] if isinstance(line, cst.FunctionDef) else [node for node in given if isinstance(node, cst.Name)]
            yield from (name.value for name in names if name.value not in assigned)
            assigned |= syntax.assigned_names(line)
