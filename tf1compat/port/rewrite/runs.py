"""What takes the place of a run: the call of a step, or else the fetches themselves."""

from typing import Dict, List, Optional

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Cell, Role, nodes_in
from tf1compat.port.plan.feeds import Passing
from tf1compat.port.plan.steps import Step
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import DROP, Layout, Renderer


def is_unused(step: Step) -> bool:
    """Return whether nothing takes the result of the run."""
    assert step.run
    return isinstance(step.site.node, cst.Expr) and step.site.node.value is step.run.call


def kept_fetches(step: Step) -> Optional[List[int]]:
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


def call_step(
    context: Context, step: Step, callee: str, inputs: List[Cell], passed: Dict[str, syntax.Expression]
) -> None:
    """Replace a run by a call of `callee`, with the values for `inputs` and with the Python values `passed`."""
    run, feeds = step.run, step.feeds
    assert run
    for statement, node in feeds.written if feeds.passing is Passing.BY_SPEC else ():
        if any(part.role is not Role.INPUT for part in nodes_in(statement.values.get(node, frozenset()))):
            context.replacements[node] = lambda renderer, node=node: context.call(
                "support.feed_key", renderer.render(node, replace=False)
            )

    def call(renderer: Renderer) -> cst.Call:
        if step.only_reads_variables:
            return context.call("support.to_numpy", syntax.call(f"{callee}.variables", **passed))
        named = [syntax.argument(value, name) for name, value in passed.items()]
        if feeds.passing is Passing.POSITIONAL:
            values = [item.value for item in getattr(run.feeds, "elements", ()) if feeds.keys.get(item.key) in inputs]
            arguments = [*(cst.Arg(renderer.render(value)) for value in values), *named]
        elif feeds.passing is Passing.BY_NAME:
            arguments = [*named, cst.Arg(syntax.operand(renderer.render(run.feeds)), star="**")]
        else:
            arguments = [cst.Arg(syntax.call(f"{callee}.arguments", renderer.render(run.feeds)), star="*"), *named]
        return cst.Call(syntax.expression(callee), arguments)

    context.replacements[run.call] = call
    kept = kept_fetches(step)
    if kept == []:
        context.replacements[step.site.node] = lambda renderer: cst.Expr(renderer.render(run.call))
    elif kept and (len(kept) == 1 or len(kept) < len(run.fetches.elements)):
        target = step.site.node.targets[0].target
        context.replacements[target] = lambda renderer: syntax.sequence(
            [renderer.render(target.elements[index].value) for index in kept]
        )


def evaluate_in_place(context: Context, step: Step) -> None:
    """Replace a run that needs no step by its own expression, which TensorFlow 2 evaluates at once."""
    run = step.run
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
                isinstance(part, type(remaining[0])) and part.name != "group" for part in step.site.values[run.fetches]
            )
            given = [renderer.render(run.feeds)] if run.feeds else []
            return syntax.call(value, *given) if is_one else context.call("support.call_all", value, *given)
        if is_unused(step):
            return value
        return context.call("support.to_numpy", value)

    context.replacements[run.call] = evaluate
