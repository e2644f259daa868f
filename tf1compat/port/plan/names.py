"""Finding the parts of a statement that have to be evaluated at another time than the rest of it."""

from typing import Iterator, Tuple

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Object, Role, Statement, nodes_in
from tf1compat.port.plan.stages import EFFECTS, GRADIENTS, Stages, is_getter
from tf1compat.port.prepare.edits import statement_of
from tf1compat.port.prepare.names import NewName

Wish = Tuple[cst.CSTNode, NewName]


def names_needed(stages: Stages, statement: Statement) -> Iterator[Wish]:
    wishes = list(_ops(statement))
    if stages.is_visible(statement.frame):
        wishes += _objectives(statement)
        if statement.node in stages.moved:
            wishes += [
                *_setup_values(stages, statement),
                *_split_calls(stages, statement),
                *_changing_settings(stages, statement),
            ]
    return (wish for wish in wishes if wish[1].is_shared or statement_of(statement.file, wish[0]))


def _ops(statement: Statement) -> Iterator[Wish]:
    node = statement.node
    for call, made in statement.nodes.items():
        if isinstance(node, cst.With) and (made.role in EFFECTS or made.name.startswith("Optimizer.")):
            context = next(item.item for item in node.items if statement.file.contains(item, call))
            yield context.args[0].value, NewName("update_ops")
        if made.name in ("Optimizer.minimize", "Optimizer.apply_gradients") and isinstance(
            node, (cst.Return, cst.Assign)
        ):
            if not isinstance(statement.file.parents[call], cst.Assign):
                yield call, NewName("train_op")


def _objectives(statement: Statement) -> Iterator[Wish]:
    """Yield a loss that is worked out in the call of `minimize`, since the tape has to see that."""
    for call, made in statement.nodes.items():
        if made.name in GRADIENTS and isinstance(call, cst.Call) and call.args:
            loss = next(
                (given.value for given in call.args if syntax.code(given).startswith("loss=")), call.args[0].value
            )
            if loss in statement.nodes or any(
                frame.call is loss for frame in statement.callees.values() if isinstance(loss, cst.Call)
            ):
                yield loss, NewName("objective")


def _setup_values(stages: Stages, statement: Statement) -> Iterator[Wish]:
    """Yield what a step must not make anew each time that it is traced."""
    if not isinstance(statement.node, cst.BaseSmallStatement):
        return
    for call, made in statement.nodes.items():
        if made.role is Role.INPUT:
            yield call, NewName("inputs")
        elif made.role is Role.VARIABLES and made not in stages.computed and made.name != "Layer.variables":
            yield call, NewName("var_list")
        elif made.name in ("train.Saver", "global_variables_initializer", "Iterator.initializer"):
            yield call, NewName(syntax.identifier(made.name.rpartition(".")[2]))
    for call in statement.values if statement.draws_on_host else ():
        is_drawn = isinstance(call, cst.Call) and any(
            "random" in getattr(callee, "name", "") and "tensorflow" not in callee.name
            for callee in statement.values[call.func]
        )
        if is_drawn and not any(
            made.role is Role.VARIABLE and statement.file.contains(outer, call)
            for outer, made in statement.nodes.items()
        ):
            yield call, NewName("drawn")


def _split_calls(stages: Stages, statement: Statement) -> Iterator[Wish]:
    for frame in statement.callees.values():
        call = frame.call
        if frame.node not in stages.split or is_getter(frame.node) or not isinstance(call, cst.Call):
            continue
        if statement.file.parents[call] is not statement.node:
            yield call, NewName(syntax.identifier(syntax.code(call.func).rpartition(".")[2]))
        calls = {callee.call for callee in statement.callees.values()}
        for given in call.args:
            computes = any(inner in statement.nodes or inner in calls for inner in syntax.walk(given.value))
            if computes and stages.is_computed(statement.values[given.value]):
                yield given.value, NewName(given.keyword.value if given.keyword else "inputs")


def _changing_settings(stages: Stages, statement: Statement) -> Iterator[Wish]:
    """Yield the flags and attributes that the program changes after it has built them into the graph."""
    later = [
        target
        for store, target in stages.analysis.outside_stores
        if store.first > statement.last and store.graph == statement.graph
    ]
    for node, value in statement.values.items():
        if (
            not isinstance(node, cst.Attribute)
            or nodes_in(value)
            or not syntax.code(node).replace(".", "").isidentifier()
        ):
            continue
        read = statement.reads.get(node)
        cells = {known.cell for known in read.definitions if isinstance(known.cell.owner, Object)} if read else set()
        is_changed = any(
            known.statement.first > statement.last
            and known.statement.frame is not statement.frame
            and known.statement.node not in stages.moved
            for cell in cells
            for known in cell.definitions
        )
        if (
            read
            and is_changed
            and not stages.is_filled_in_steps(value)
            and not any(known.statement.node in stages.moved for known in read.definitions)
        ) or (not read and any(_ending(target) == _ending(node) for target in later)):
            yield node, NewName(f"built_{node.attr.value}", is_shared=True)


def _ending(node: cst.Attribute) -> "list[str]":
    return syntax.code(node).split(".")[-2:]
