"""The methods of optimizers, and what runs a training loop."""

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import constant, known
from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.calls.registry import rule
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import Renderer
from tf1compat.port.syntax import Expression, expression, operand


@rule("app.run")
def run_main(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.call(
        "absl.app.run",
        call["main"] if "main" in call else cst.Name("main"),
        **({"argv": call["argv"]} if "argv" in call else {}),
    )


@rule("train.global_step")
def global_step_value(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return syntax.call("int", call["global_step_tensor"])


@rule("summary.FileWriter")
def file_writer(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.call("support.SummaryWriter", call["logdir"])


@rule("train.MonitoredTrainingSession")
def monitored_session(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    kept = {
        name: call[name]
        for name in ("checkpoint_dir", "hooks", "save_checkpoint_secs", "save_checkpoint_steps")
        if name in call.names
    }
    return context.call(
        "support.TrainingMonitor", *context.collections.holders(call.original, with_optimizers=True), **kept
    )


@rule("estimator.Estimator")
def estimator(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return call.rebuilt(context.refer("support.Estimator"), {}, len(call.names))


@rule("Optimizer.compute_gradients")
def compute_gradients(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    optional = {"variables": call["var_list"]} if "var_list" in call else {}
    optional.update({"tape": cst.Name("tape")} if _is_taped(context, call) else {})
    return context.call("support.gradients_and_variables", call["loss"], **optional)


@rule("Optimizer.apply_gradients")
def apply_gradients(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return _applied(context, call, call["grads_and_vars"], renderer)


@rule("Optimizer.minimize")
def minimize(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    if "grad_loss" in call:
        context.problem(call.original, "grad_loss is not carried over")
    may_be_none = "var_list" in call and constant(None) <= context.facts.values[call.source("var_list")]  # type: ignore[index]
    if _is_taped(context, call) and _is_whole_statement(context, call) and not may_be_none:
        variables = call["var_list"] if "var_list" in call else expression("tape.watched_variables()")
        if not isinstance(variables, (cst.Name, cst.Attribute)):
            renderer.prefix.append(syntax.statement("trained = {variables}", variables=variables))
            variables = cst.Name("trained")
        pairs = expression(
            "zip(tape.gradient({loss}, {variables}), {variables})", loss=call["loss"], variables=variables
        )
        return _applied(context, call, pairs, renderer)
    return _applied(context, call, compute_gradients(context, call, renderer), renderer)  # type: ignore[arg-type]


def _applied(context: Context, call: OldCall, pairs: Expression, renderer: Renderer) -> Expression:
    update = expression("{optimizer}.apply_gradients({pairs})", optimizer=call.receiver, pairs=pairs)
    if "global_step" not in call:
        return update
    count = expression("{step}.assign_add(1)", step=operand(call["global_step"]))
    may_be_none = any(known(frozenset([part]), 0) is None for part in context.facts.values[call.source("global_step")])  # type: ignore[index]
    if _is_whole_statement(context, call) and not may_be_none:
        renderer.suffix.append(syntax.statement("{count}", count=count))
        return update
    return context.call("support.apply_gradients", call.receiver, pairs, call["global_step"])


def _is_whole_statement(context: Context, call: OldCall) -> bool:
    return isinstance(context.file_of(call.original).parents[call.original], (cst.Assign, cst.Expr))


def _is_taped(context: Context, call: OldCall) -> bool:
    return any(made.statement.node in context.plan.taped for made in context.facts.nodes[call.original])
