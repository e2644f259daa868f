"""Giving input pipelines the form that TensorFlow 2 needs: datasets, and functions that make or read them."""

from typing import Any, Callable, Dict, List, Set

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis import roles
from tf1compat.port.analysis.flow import Node, Role, Statement, ancestors, nodes_in
from tf1compat.port.analysis.interpreter import Analysis
from tf1compat.port.prepare.edits import Edits, Lines, names_in_scope, statement_of

_NEXT = "{dataset}.make_one_shot_iterator().get_next()"


def dequeue_slices(analysis: Analysis) -> Edits:
    """Make `slice_input_producer` give a queue, as the other producers do."""
    edits = Edits()
    for node in analysis.nodes:
        file = node.statement.file
        if node.name == "train.slice_input_producer" and not isinstance(file.parents[node.expression], cst.Attribute):
            edits.replace(file, node.expression, lambda call: syntax.expression("{queue}.dequeue()", queue=call))
    return edits


def extract_example_readers(analysis: Analysis) -> Edits:
    """Give `tf.train.batch` a function that reads one example, in place of that example's tensors."""
    for node in analysis.nodes:
        call, statement = node.expression, node.statement
        if not roles.BATCHERS.fullmatch(node.name) or not isinstance(call, cst.Call) or not call.args:
            continue
        tensors = next(
            (given.value for given in call.args if syntax.code(given).startswith("tensors")), call.args[0].value
        )
        moved = _statements_behind(statement, tensors, lambda made: made.role is not Role.SHAPE)
        if not nodes_in(statement.values[tensors]) and isinstance(tensors, cst.Name):
            continue
        if any(isinstance(each, cst.Param) for each in moved) or not statement_of(statement.file, call):
            continue
        edits = Edits()
        name = syntax.unused_name("read_example", names_in_scope(statement.file, call))
        _extract(edits, statement, tensors, moved, name, {}, cst.Name(name))
        edits.replace(statement.file, call, lambda updated: syntax.expression(_NEXT, dataset=_positional(updated)))
        return edits
    return Edits()


def _positional(call: cst.Call) -> cst.Call:
    """Return `call` with its tensors as the first argument, under no keyword."""
    first = next((given for given in call.args if syntax.code(given).startswith("tensors")), call.args[0])
    return call.with_changes(args=[cst.Arg(first.value), *(given for given in call.args if given is not first)])


def extract_fed_datasets(analysis: Analysis) -> Edits:
    """Put a dataset that is made from placeholders into a function of their values."""
    for statement in analysis.statements():
        for call, node in statement.nodes.items():
            datasets = {part for part in ancestors({node}) if part.role is Role.DATASET}
            is_fed = any(part.role is Role.INPUT for part in ancestors(datasets))
            if node.role is not Role.ITERATOR and node.name != "Iterator.make_initializer":
                continue
            if not is_fed or any(part.name == "data.FedDataset" for part in datasets) or "from_structure" in node.name:
                continue
            dataset = call.func.value if node.name.startswith("Dataset.") else call.args[0].value
            edits = _as_function_of_inputs(statement, dataset)
            if edits:
                return edits
    return Edits()


def _as_function_of_inputs(statement: Statement, dataset: cst.CSTNode) -> "Edits | None":
    read = statement.reads.get(dataset)
    if read and len(read.definitions) == 1:
        (definition,) = read.definitions
        if not isinstance(definition.statement.node, cst.Assign) or definition.expression is None:
            return None
        statement, dataset = definition.statement, definition.expression
    moved = _statements_behind(statement, dataset, lambda made: made.role is Role.DATASET)
    if any(isinstance(each, cst.Param) for each in moved):
        return None
    inputs: Dict[str, str] = {}
    replaced = {}
    for each in statement.frame.statements.values():
        for node, read in each.reads.items():
            held = nodes_in(read.value)
            is_inside = any(statement.file.contains(outer, node) for outer in (dataset, *moved))
            if is_inside and held and all(part.role is Role.INPUT for part in held):
                wanted = syntax.identifier(syntax.code(node).rpartition(".")[2])
                replaced[node] = inputs.setdefault(syntax.code(node), syntax.unused_name(wanted, inputs.values()))
    edits, name = Edits(), syntax.unused_name("make_dataset", names_in_scope(statement.file, dataset))
    for node, parameter in replaced.items():
        edits.put(statement.file, node, cst.Name(parameter))
    _extract(
        edits,
        statement,
        dataset,
        moved,
        name,
        inputs,
        cst.parse_expression(f"tf.data.FedDataset({', '.join([name, *inputs])})"),
    )
    return edits


def _statements_behind(
    statement: Statement, expression: cst.CSTNode, belongs: Callable[[Node], bool]
) -> List[cst.CSTNode]:
    """Return the statements of the same function that make the nodes in `expression` for which `belongs` holds."""
    file, frame = statement.file, statement.frame
    found: Set[Statement] = set()
    pending = [read for node, read in statement.reads.items() if file.contains(expression, node)]
    while pending:
        read = pending.pop()
        for definition in (*read.definitions, *read.contents):
            other = definition.statement
            holds = any(map(belongs, nodes_in(definition.value))) or bool(
                other.callees and any(belongs(made) for inner in other.subtree() for made in inner.nodes.values())
            )
            if other.frame is frame and other not in found and other is not statement and holds:
                found.add(other)
                pending += other.reads.values()
    for other in frame.statements.values():
        if other.first < statement.first and any(made.name.endswith(".set_shape") for made in other.nodes.values()):
            if any(known.statement in found for read in other.reads.values() for known in read.definitions):
                found.add(other)
    outermost = (
        next(node for node in (*file.control_around(other.node), other.node) if not file.contains(node, statement.node))
        for other in sorted(found, key=lambda each: each.first)
    )
    return list(dict.fromkeys(outermost))


def _extract(
    edits: Edits,
    statement: Statement,
    result: cst.CSTNode,
    moved: List[cst.CSTNode],
    name: str,
    inputs: Dict[str, str],
    stand_in: cst.CSTNode,
) -> None:
    """Move statements into a function that returns `result`, and put `stand_in` where that was."""
    body: Lines = []

    def take(line: Any) -> Lines:
        body.append(line)
        return []

    def define(value: syntax.Expression) -> cst.CSTNode:
        lines = [*body, syntax.statement("return {value}", value=value)]
        edits.insert_before(statement.node, syntax.function(name, list(inputs.values()), lines))
        return stand_in

    for node in moved:
        edits.replace_statement(statement.file, node, take)
    edits.replace(statement.file, result, define)


def return_datasets(analysis: Analysis) -> Edits:
    """Let the input function of an Estimator return its dataset, and not the tensors of the next batch."""
    for node in analysis.nodes:
        statement, frame = node.statement, node.statement.frame
        is_for_estimator = any(each.frame in analysis.input_functions for each in (statement, *frame.callers()))
        iterator = next((part for part in node.inputs if part.name == "Dataset.make_one_shot_iterator"), None)
        if (
            node.name != "Iterator.get_next"
            or not is_for_estimator
            or not iterator
            or iterator.statement.frame is not frame
        ):
            continue
        if getattr(statement.node, "value", statement.node) is not node.expression:
            continue
        edits, file = Edits(), statement.file
        edits.replace(file, iterator.expression, lambda call: call.func.value)
        edits.replace(file, node.expression, lambda call: call.func.value)
        if isinstance(statement.node, cst.Assign) and not _map_the_rest(edits, statement):
            continue
        return edits
    return Edits()


def _map_the_rest(edits: Edits, statement: Statement) -> bool:
    """Turn what follows `batch = iterator.get_next()` in its block into a function that the dataset is mapped by."""
    file, node = statement.file, statement.node
    assert isinstance(node, cst.Assign)
    block = next(outer for outer in file.ancestors(node) if isinstance(outer, cst.BaseSuite))
    rest = list(syntax.statements_of(block))
    rest, target = rest[rest.index(node) + 1 :], node.targets[0].target
    if not rest or not isinstance(rest[-1], cst.Return) or not syntax.target_names(target):
        return False
    names, body = syntax.target_names(target), []
    is_returned = len(rest) == 1 and syntax.code(rest[0].value or target).strip("()") == syntax.code(target).strip("()")

    def take(line: Any) -> Lines:
        body.append(line)
        if len(body) <= len(rest):
            return []
        dataset = body.pop(0).body[0].value
        if is_returned:
            return [syntax.statement("return {dataset}", dataset=dataset)]
        is_tuple = isinstance(target, cst.Name)
        first = [syntax.statement(f"{names[0]} = {names[0]} if len({names[0]}) > 1 else {names[0]}[0]")] * is_tuple
        function = syntax.function("prepare_batch", [f"*{names[0]}"] if is_tuple else names, [*first, *body])
        return [function, syntax.statement("return {dataset}.map(prepare_batch)", dataset=dataset)]

    for each in (node, *rest):
        edits.replace_statement(file, each, take)
    return True
