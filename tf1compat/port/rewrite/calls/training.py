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
    parses_more = any(file.names & {"parse_known_args", "parse_args", "argv"} for file in context.files)
    return context.call(
        "support.run_app" if parses_more else "absl.app.run",
        call["main"] if "main" in call else cst.Name("main"),
        **({"argv": call["argv"]} if "argv" in call else {}),
    )


@rule("train.global_step")
def global_step_value(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return syntax.call("int", call["global_step_tensor"])


@rule("summary.FileWriter")
def file_writer(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.call("support.SummaryWriter", call["logdir"])


@rule("train.MonitoredTrainingSession", "train.SingularMonitoredSession", "train.MonitoredSession")
def monitored_session(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    names = ("checkpoint_dir", "hooks", "save_checkpoint_secs", "save_checkpoint_steps")
    kept = {name: call[name] for name in names if name in call.names}
    if not call.name.endswith("TrainingSession"):
        kept["save_checkpoint_secs"] = cst.Name("None")
    _refuse(context, call, "scaffold", "session_creator", "chief_only_hooks")
    monitor = context.call("support.TrainingMonitor", *context.collections.holders(call.original), **kept)
    is_entered = isinstance(context.file_of(call.original).parents[call.original], cst.WithItem)
    return monitor if is_entered else expression("{monitor}.__enter__()", monitor=monitor)


@rule("train.Supervisor")
def supervisor(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    _refuse(context, call, "init_fn", "init_feed_dict")
    kept = {name: call[name] for name in ("logdir", "saver", "save_model_secs") if name in call.names}
    return context.call("support.Supervisor", *context.collections.holders(call.original), **kept)


@rule("Session.managed_session")
def managed_session(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return call.receiver


@rule("Session.prepare_or_wait_for_session")
def prepared_session(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return expression("{supervisor}.start()", supervisor=call.receiver)


def _refuse(context: Context, call: OldCall, *names: str) -> None:
    for name in [name for name in names if name in call]:
        context.problem(call.original, f"{name} is not carried over")


@rule("contrib.learning.create_train_op", "contrib.training.create_train_op")
def create_train_op(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    _refuse(context, call, "update_ops", "gradient_multipliers", "transform_grads_fn")
    step = call["global_step"] if "global_step" in call.names else context.call("support.get_global_step")
    options = {name: call[name] for name in ("variables_to_train", "clip_gradient_norm") if name in call}
    return context.call("support.create_train_op", call["total_loss"], call["optimizer"], step, **options)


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
    _refuse(context, call, "grad_loss")
    may_be_none = "var_list" in call and constant(None) <= context.facts.values[call.source("var_list")]
    if _is_taped(context, call) and _is_whole_statement(context, call) and not may_be_none:
        variables = call["var_list"] if "var_list" in call else expression("tape.watched_variables()")
        if not isinstance(variables, (cst.Name, cst.Attribute)):
            renderer.prefix.append(syntax.statement("trained = {variables}", variables=variables))
            variables = cst.Name("trained")
        pairs = expression(
            "zip(tape.gradient({loss}, {variables}), {variables})", loss=call["loss"], variables=variables
        )
        return _applied(context, call, pairs, renderer)
    return _applied(context, call, compute_gradients(context, call, renderer), renderer)


def _applied(context: Context, call: OldCall, pairs: Expression, renderer: Renderer) -> Expression:
    update = expression("{optimizer}.apply_gradients({pairs})", optimizer=call.receiver, pairs=pairs)
    if "global_step" not in call:
        return update
    count = expression("{step}.assign_add(1)", step=operand(call["global_step"]))
    may_be_none = any(known(frozenset([part]), 0) is None for part in context.facts.values[call.source("global_step")])
    if _is_whole_statement(context, call) and not may_be_none:
        renderer.suffix.append(syntax.statement("{count}", count=count))
        return update
    return context.call("support.apply_gradients", call.receiver, pairs, call["global_step"])


def _is_whole_statement(context: Context, call: OldCall) -> bool:
    return isinstance(context.file_of(call.original).parents[call.original], (cst.Assign, cst.Expr))


def _is_taped(context: Context, call: OldCall) -> bool:
    return any(made.statement.node in context.plan.taped for made in context.facts.nodes[call.original])
