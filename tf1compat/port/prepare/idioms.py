"""Respelling some ways of assigning, running and naming tensors."""

from typing import Any, Iterator, List, Optional, Tuple

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import NOTHING, Frame, Member, Node, Role, Statement, known, nodes_in, of_type
from tf1compat.port.analysis.interpreter import Analysis
from tf1compat.port.plan.paths import Attributes, Paths, Place
from tf1compat.port.prepare.edits import Edits, Lines, names_in_scope


def split_parallel_assignments(analysis: Analysis) -> Edits:
    """Take `a, b = f(x), g(y)` apart, as a port may need its halves at different times."""

    def split(line: Any) -> Lines:
        pairs = zip(line.body[0].targets[0].target.elements, line.body[0].value.elements)
        lines = [syntax.statement("{a} = {b}", a=target.value, b=_on_its_own(value.value)) for target, value in pairs]
        return [*lines[:-1], lines[-1].with_changes(trailing_whitespace=line.trailing_whitespace)]

    edits = Edits()
    for statement in analysis.statements():
        node = statement.node
        if (
            isinstance(node, cst.Assign)
            and len(node.targets) == 1
            and _are_parallel(node.targets[0].target, node.value)
        ):
            if nodes_in(statement.values[node.value]):
                edits.replace_statement(statement.file, node, split)
    return edits


def split_chained_assignments(analysis: Analysis) -> Edits:
    """Take `self.a = a = f(x)` apart, so that the attribute is known for a copy of the variable."""

    def split(line: Any) -> Lines:
        (assignment,) = line.body
        first, other = sorted(assignment.targets, key=lambda part: not isinstance(part.target, cst.Name))
        copy = syntax.statement("{a} = {b}", a=other.target, b=first.target)
        return [line.with_changes(body=[assignment.with_changes(targets=[first])]), copy]

    edits = Edits()
    for statement in [statement for statement in analysis.statements() if isinstance(statement.node, cst.Assign)]:
        kinds = [type(part.target) for part in statement.node.targets]
        is_tensor = any(
            node.role in (Role.TENSOR, Role.RANDOM) for node in nodes_in(statement.values[statement.node.value])
        )
        if is_tensor and kinds in ([cst.Name, cst.Attribute], [cst.Attribute, cst.Name]):
            edits.replace_statement(statement.file, statement.node, split)
    return edits


def _on_its_own(value: syntax.Expression) -> syntax.Expression:
    return syntax.operand(value) if "\n" in syntax.code(value) else value


def _are_parallel(targets: cst.CSTNode, values: cst.CSTNode) -> bool:
    if not isinstance(targets, cst.Tuple) or not isinstance(values, cst.Tuple):
        return False
    if len(targets.elements) != len(values.elements) or any(
        isinstance(part, cst.StarredElement) for part in (*targets.elements, *values.elements)
    ):
        return False
    assigned = [syntax.code(element.value) for element in targets.elements]
    return not any(
        syntax.code(part) in assigned[:position]
        for position, element in enumerate(values.elements)
        for part in syntax.walk(element.value)
        if isinstance(part, (cst.Name, cst.Attribute, cst.Subscript))
    )


def join_loops_over_runs(analysis: Analysis) -> Edits:
    """Make one run of `for op in ops: sess.run(op)`. A step has its effects in their order anyway."""
    edits = Edits()
    for run in analysis.runs:
        file, node = run.statement.file, run.statement.node
        loop = next(reversed(file.control_around(node)), None)
        if isinstance(loop, cst.For) and isinstance(node, cst.Expr) and list(syntax.statements_of(loop.body)) == [node]:
            is_given = any(given.value is run.fetches for given in run.call.args)
            if is_given and run.feeds is None and syntax.code(run.fetches) == syntax.code(loop.target):
                joined = syntax.statement("{call}", call=syntax.call(run.call.func, loop.iter))
                edits.replace_statement(file, loop, lambda _, joined=joined: [joined])
    return edits


def spell_out_keywords(analysis: Analysis) -> Edits:
    """Write the entries of a dict into the call of TensorFlow that follows it, if nothing else reads that dict."""
    edits = Edits()
    for node in analysis.nodes:
        statement, call = node.statement, node.expression
        read = statement.reads.get(call.args[-1].value) if isinstance(call, cst.Call) and call.args else None
        if not read or call.args[-1].star != "**" or len(read.definitions) > 1:
            continue
        for made in read.definitions:
            file, entries = statement.file, _keywords_in(made.expression)
            block = next(outer for outer in file.ancestors(call) if isinstance(outer, (cst.BaseSuite, cst.Module)))
            lines = list(syntax.statements_of(block))
            is_only_read = all(other.node is read.node for other in made.cell.reads if made in other.definitions)
            if entries and is_only_read and (made.statement.node, statement.node) in zip(lines, lines[1:]):
                edits.replace(
                    file, call, lambda new, entries=entries: new.with_changes(args=[*new.args[:-1], *entries])
                )
                edits.replace_statement(file, made.statement.node, lambda _: [])
    return edits


def _keywords_in(node: Optional[cst.CSTNode]) -> List[cst.Arg]:
    """Return the entries of a dict that is written out with names for its keys, and otherwise none."""
    elements = node.elements if isinstance(node, cst.Dict) else ()
    keys = [getattr(getattr(element, "key", None), "evaluated_value", None) for element in elements]
    if not all(isinstance(key, str) and key.isidentifier() for key in keys):
        return []
    return [syntax.argument(element.value, key) for element, key in zip(elements, keys)]


def make_what_supervisors_made(analysis: Analysis) -> Edits:
    """Make the merged summary and the global step before the Supervisor from which the program takes them."""
    edits, makers = Edits(), {"summary_op": "summary.merge_all", "global_step": "train.get_or_create_global_step"}
    for statement in analysis.statements():
        for node, value in statement.values.items():
            for member in [member for member in of_type(value, Member) if member.name in makers]:
                owner = member.receiver
                if isinstance(owner, Node) and owner.name == "train.Supervisor" and isinstance(node, cst.Attribute):
                    if owner.statement.frame in statement.frame.enclosing() and not edits:
                        _replace_member(edits, owner, node, makers[member.name])
    return edits


def _replace_member(edits: Edits, owner: Node, node: cst.Attribute, maker: str) -> None:
    file = owner.statement.file
    name = syntax.unused_name(node.attr.value, names_in_scope(file, node))
    module = syntax.code(owner.expression.func).partition(".")[0]
    made = syntax.statement(f"{name} = {module}.{maker}()")
    edits.replace_statement(file, owner.statement.node, lambda line: [made, line])
    for other in syntax.walk(owner.statement.frame.node):
        if isinstance(other, cst.Attribute) and other.deep_equals(node):
            edits.put(file, other, cst.Name(name))


def spell_out_loads(analysis: Analysis) -> Edits:
    """Drop the session from `variable.load(value, session)`."""
    edits = Edits()
    for node in analysis.nodes:
        call = node.expression
        if node.name == "Variable.load" and isinstance(call, cst.Call) and len(call.args) > 1:
            edits.replace(node.statement.file, call, lambda updated: syntax.call(updated.func, updated.args[0].value))
    return edits


def look_up_names(analysis: Analysis) -> Edits:
    """Put the variable that holds a tensor in the place of its name, in feeds, fetches and `get_tensor_by_name`."""
    edits, paths = Edits(), Paths(Attributes(), analysis.frames)
    for statement, expression, name in _named_tensors(analysis):
        made = _node_named(analysis, statement, name)
        definitions = made.statement.definitions.values() if made else ()
        for cell in [definition.cell for definition in definitions if made in definition.value and definition.target]:
            is_variable_of_method = (
                isinstance(cell.owner, Frame) and cell.owner.receiver and not Place(statement.frame).sees(cell.owner)
            )
            path = None if is_variable_of_method else paths.to_cell(Place(statement.frame), cell)
            if path:
                edits.put(statement.file, expression, syntax.expression(path))
    for statement in analysis.statements():
        for node in statement.values:
            if isinstance(node, cst.Attribute) and node.attr.value == "name" and _is_key(statement, node):
                if any(part.role is Role.INPUT for part in of_type(statement.values[node.value], Node)):
                    edits.replace(statement.file, node, lambda updated: updated.value)
    return edits


def _is_key(statement: Statement, node: cst.CSTNode) -> bool:
    parent = statement.file.parents[node]
    return isinstance(parent, cst.Index) or getattr(parent, "key", None) is node


def _named_tensors(analysis: Analysis) -> Iterator[Tuple[Statement, cst.CSTNode, str]]:
    for run in analysis.runs:
        parts = [part for outer in (run.fetches, run.feeds) if outer for part in syntax.walk(outer)]
        for part in [part for part in parts if isinstance(part, cst.SimpleString) and part.raw_value.endswith(":0")]:
            if not isinstance(run.statement.file.parents[part], cst.Arg) or part is run.fetches:
                yield run.statement, part, part.raw_value
    for node in analysis.nodes:
        name = known(node.arguments.get("name") or node.arguments.get("0", NOTHING))
        if node.name == "Session.get_tensor_by_name" and isinstance(name, str):
            yield node.statement, node.expression, name


def _node_named(analysis: Analysis, asker: Statement, name: str) -> Optional[Node]:
    """Return the one node of the graph whose `name` argument is the last part of a tensor's name."""
    last = name.partition(":")[0].rpartition("/")[2]
    found = [node for node in analysis.nodes if known(node.arguments.get("name", NOTHING)) == last]
    found = [node for node in found if node.statement.graph == asker.graph and node.statement.first < asker.first]
    return found[0] if len(found) == 1 else None
