"""Imports of TensorFlow, and the old names that a program spells out."""

from typing import Optional, Union

import libcst as cst

from tf1compat.port import old_names, syntax
from tf1compat.port.rewrite import api
from tf1compat.port.rewrite.call import with_last_comma
from tf1compat.port.rewrite.calls import gradients
from tf1compat.port.rewrite.calls.registry import RULES
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import DROP, Replacement

#: Calls that a port does without.
NOT_NEEDED = (
    *("reset_default_graph", "disable_v2_behavior", "disable_eager_execution", "enable_eager_execution"),
    *("train.start_queue_runners", "keras.backend.set_session"),
)


def keeps_alias(name: str) -> bool:
    """Return whether a variable that holds the old `name` can simply hold the new one."""
    row = api.new_name(name)
    return (
        row is not None
        and not row.parameters
        and name not in RULES
        and not name.startswith(("layers.", "train.", "summary."))
    )


def reference(context: Context, name: str, node: cst.CSTNode) -> Optional[str]:
    if not name:
        return context.refer("tf")
    if name.startswith("GraphKeys."):
        return syntax.code(syntax.string(name.rpartition(".")[2].lower()))
    if name.startswith("flags.FLAGS") and reads_flags_early(context):
        return context.refer(f"support.{name[len('flags.') :]}")
    row = api.new_name(name)
    if row is None:
        context.problem(node, f"tf.{name} has no rule")
        return None
    return syntax.code(gradients.overridden(context, node, name, cst.parse_expression(context.refer(row.target))))


def reads_flags_early(context: Context) -> bool:
    """Return whether the program reads a flag other than under `tf.app.run`, which old TensorFlow allowed."""
    if any(name.endswith(("__flags", "_parse_flags")) for file in context.files for name in file.names):
        return True
    for frame in context.plan.analysis.frames:
        under_main = any(
            context.facts.old_name(getattr(inner.frame.call, "func", None)) == "app.run"
            for inner in (*frame.statements.values(), *frame.callers())
            if inner.frame.call
        )
        outermost = [frame, *(caller.frame for caller in frame.callers())][-1]
        for statement in frame.statements.values() if not under_main and outermost.is_module else ():
            for node in statement.values:
                if isinstance(node, cst.Attribute) and context.facts.old_name(node.value) == "flags.FLAGS":
                    return True
    return False


def without_old_imports(context: Context, node: Union[cst.Import, cst.ImportFrom]) -> Replacement:
    if isinstance(node, cst.ImportFrom):
        if node.module and not node.relative and syntax.code(node.module).partition(".")[0] == "tensorflow":
            return DROP
        if isinstance(node.names, cst.ImportStar):
            return node
        names = [context.definitions.imported(alias) for alias in node.names]
        names = [alias for alias in names if alias]
        is_same = len(names) == len(node.names) and all(new is old for new, old in zip(names, node.names))
        return node if is_same else node.with_changes(names=with_last_comma(names, node.names)) if names else DROP
    names = []
    for alias in node.names:
        if alias.evaluated_name.partition(".")[0] != "tensorflow":
            names.append(alias)
        elif alias.evaluated_alias == "tf" and old_names.canonical(alias.evaluated_name) == "":
            names.append(
                alias if alias.evaluated_name == "tensorflow" else alias.with_changes(name=cst.Name("tensorflow"))
            )
    is_same = len(names) == len(node.names) and all(new is old for new, old in zip(names, node.names))
    return node if is_same else node.with_changes(names=with_last_comma(names, node.names)) if names else DROP
