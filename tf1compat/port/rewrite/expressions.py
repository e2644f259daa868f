"""One rule for each old call that becomes more than a renamed one."""

from typing import Callable, Dict, Optional, Union

import libcst as cst

from tf1compat.port import old_names, syntax
from tf1compat.port.analysis.evaluator import TENSORS
from tf1compat.port.analysis.flow import Node, Role, constant, known
from tf1compat.port.plan.feeds import Passing
from tf1compat.port.rewrite import api
from tf1compat.port.rewrite.call import OldCall, with_last_comma
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import DROP, Renderer, Replacement
from tf1compat.port.syntax import Expression, expression, operand

Rule = Callable[[Context, OldCall, Renderer], Replacement]
RULES: Dict[str, Rule] = {}

#: Calls that a port does without.
NOT_NEEDED = ("reset_default_graph", "disable_v2_behavior", "disable_eager_execution", "enable_eager_execution")
#: The functions that build an op of each type whose gradient a program may override.
_OP_TYPES = {"identity": "Identity", "multiply": "Mul", "stop_gradient": "StopGradient", "py_func": "PyFunc"}


def rule(*names: str, parameters: str = "") -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        for name in names:
            RULES[name] = function
            if parameters:
                old_names.PARAMETERS[name] = parameters
        return function

    return register


def keeps_alias(name: str) -> bool:
    """Return whether a variable that holds the old `name` can simply hold the new one."""
    row = api.new_name(name)
    return (
        bool(row)
        and not row.parameters
        and name not in RULES
        and not name.startswith(("layers.", "train.", "summary."))
    )  # type: ignore[union-attr]


def reference(context: Context, name: str, node: cst.CSTNode) -> Optional[str]:
    if not name:
        return context.refer("tf")
    if name.startswith("GraphKeys."):
        return syntax.code(syntax.string(name.rpartition(".")[2].lower()))
    if name.startswith("flags.FLAGS") and _reads_flags_early(context):
        return context.refer(f"support.{name[len('flags.') :]}")
    row = api.new_name(name)
    if row is None:
        context.problem(node, f"tf.{name} has no rule")
        return None
    return context.refer(row.target)


def _reads_flags_early(context: Context) -> bool:
    """Return whether the program reads a flag other than under `tf.app.run`, which old TensorFlow allowed."""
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


def attribute(context: Context, original: cst.Attribute, updated: cst.Attribute) -> Expression:
    facts, name = context.facts, original.attr.value
    owner = original.value
    layer = context.definitions.class_for(original)
    if layer:
        return updated.with_changes(attr=cst.Name(layer))
    if name == "value" and (facts.has_role(owner, Role.SHAPE) or _is_dimension(owner)):
        return updated.value
    if name == "name" and facts.has_role(owner, Role.VARIABLE):
        return context.call("support.name_of", updated.value)
    if (
        name == "name"
        and isinstance(owner, cst.Attribute)
        and owner.attr.value == "op"
        and facts.has_role(owner.value, Role.VARIABLE)
    ):
        return expression("{name}[:-2]", name=context.call("support.name_of", updated.value.value))  # type: ignore[attr-defined]
    if name == "base_dtype" or (name == "ndims" and False):
        return updated
    made = facts.made(original)
    if made and made.name == "Iterator.initializer":
        return updated.with_changes(attr=cst.Name("restart"))
    return updated


def _is_dimension(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.Subscript) and syntax.code(node.value).endswith((".shape", ".get_shape()"))


def comparison(context: Context, original: cst.Comparison, updated: cst.Comparison) -> Expression:
    """`==` and `in` compared tensors and variables by identity. In TensorFlow 2 they compare the elements."""
    (first, *others), facts = original.comparisons, context.facts
    if others or not facts.has_role(original.left, *TENSORS):
        return updated
    new = updated.comparisons[0]
    if isinstance(first.operator, (cst.Equal, cst.NotEqual)):
        return updated.with_changes(
            comparisons=[new.with_changes(operator=cst.Is() if isinstance(first.operator, cst.Equal) else cst.IsNot())]
        )
    if isinstance(first.operator, (cst.In, cst.NotIn)):
        left, right = expression("id({item})", item=updated.left), expression("map(id, {items})", items=new.comparator)
        return updated.with_changes(left=left, comparisons=[new.with_changes(comparator=right)])
    return updated


def method_call(context: Context, original: cst.Call, updated: cst.Call) -> Expression:
    """Rewrite the methods that tensors, variables and their helpers have lost, whatever object they are called on."""
    if not isinstance(updated.func, cst.Attribute) or context.facts.callees.get(original):
        return updated
    method, owner = updated.func.attr.value, updated.func.value
    if method == "get_shape" and not updated.args:
        is_weight = context.facts.has_role(original.func.value, Role.VARIABLE)  # type: ignore[attr-defined]
        return expression(
            f"{context.refer('tf.TensorShape')}({{owner}}.shape)" if is_weight else "{owner}.shape", owner=owner
        )
    return updated


def overridden(context: Context, node: Node, call: Replacement) -> Replacement:
    """Give `call` the gradient function that an override in force names for its op."""
    op_type = _OP_TYPES.get(node.name, node.name.rpartition(".")[2].title().replace("_", ""))
    contexts = context.facts.nodes[node.expression]
    if op_type not in node.overrides or not isinstance(call, cst.Call):
        return call
    if any(other.overrides.get(op_type, "") != node.overrides[op_type] for other in contexts):
        context.problem(node.expression, f"the gradient of {op_type} is overridden in only some calls of this function")
    gradient = context.definitions.gradient_for(node, op_type)
    if gradient is None:
        context.problem(node.expression, f"cannot tell which function gives the gradient of this {op_type}")
        return call
    return call.with_changes(func=context.call("support.with_gradient", call.func, expression(gradient)))


@rule("placeholder")
def placeholder(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    by_spec = any(step.feeds.passing is Passing.BY_SPEC for step in context.plan.steps)
    named = {"name": call["name"]} if "name" in call else {}
    return context.call("support.Input" if by_spec else "tf.TensorSpec", call.get("shape"), call["dtype"], **named)


@rule("placeholder_with_default")
def placeholder_with_default(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    named = {"name": call["name"]} if "name" in call else {}
    return context.call("support.Input", call.get("shape"), default=call["input"], **named)


@rule("variable_scope")
def variable_scope(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    dropped = ["values", "caching_device", "use_resource", "auxiliary_name_scope"] + (
        [] if context.erasure.keeps_reuse else ["reuse"]
    )
    for name in ("partitioner", "custom_getter"):
        if name in call:
            context.problem(call.original, f"a variable scope's {name} is not carried over")
    return call.rebuilt(context.refer("support.layer_scope"), {**dict.fromkeys(dropped), "name_or_scope": "name"}, 2)


@rule("name_scope", parameters="name default_name values")
def name_scope(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    if "default_name" in call:
        return context.call(
            "tf.name_scope",
            expression("{name} or {default}", name=operand(call.get("name")), default=operand(call["default_name"])),
        )
    return call.rebuilt(context.refer("tf.name_scope"), {"values": None}, 1)


@rule("app.run", parameters="main argv")
def run_main(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.call(
        "absl.app.run",
        call["main"] if "main" in call else cst.Name("main"),
        **({"argv": call["argv"]} if "argv" in call else {}),
    )


@rule("to_float", "to_double", "to_int32", "to_int64", parameters="x name")
def cast(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    wanted = syntax.code(call.original.func).rpartition("to_")[2]
    return context.call(
        "tf.cast", call["x"], expression(f"tf.{ {'float': 'float32', 'double': 'float64'}.get(wanted, wanted) }")
    )


@rule("nn.dropout", parameters="x keep_prob noise_shape seed name rate")
def dropout(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    rate = {"rate": expression("1 - {keep}", keep=operand(call["keep_prob"]))} if "keep_prob" in call else {}
    return call.rebuilt(context.refer("tf.nn.dropout"), {"keep_prob": None}, 1, **rate)


@rule("assign", "assign_add", "assign_sub", parameters="ref value")
def assign(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return syntax.call(
        cst.Attribute(operand(call["ref"]), cst.Name(syntax.code(call.original.func).rpartition(".")[2])), call["value"]
    )


@rule("scatter_update", "scatter_add", "scatter_sub", parameters="ref indices updates")
def scatter(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    method = syntax.string(syntax.code(call.original.func).rpartition(".")[2])
    return context.call("support.scatter", method, call["ref"], call["indices"], call["updates"])


@rule("function.Defun")
def defun(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    given = {name: call[name] for name in ("grad_func", "python_grad_func") if name in call}
    return context.call("support.gradient_from", **given)


@rule("group", "no_op")
def group(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    """A step runs its effects in the order in which they are written, so a group is only a list."""
    given = [argument for argument in call.updated.args if not argument.keyword]
    return cst.List([(cst.StarredElement if argument.star else cst.Element)(argument.value) for argument in given])


@rule("Variable.initialized_value", "Variable.read_value", "Variable.value")
def current_value(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.call("tf.convert_to_tensor", call.receiver)


@rule("Dataset.make_one_shot_iterator")
def one_shot_iterator(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return syntax.call("iter", call.receiver)


@rule("Dataset.make_initializable_iterator")
def initializable_iterator(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.call("support.RestartableIterator", call.receiver)


@rule("data.Iterator.from_structure", parameters="output_types output_shapes")
def iterator_from_structure(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.call("support.RestartableIterator")


@rule("Iterator.make_initializer", parameters="dataset name")
def make_initializer(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return expression("{iterator}.restarter({dataset})", iterator=call.receiver, dataset=call["dataset"])


@rule("local_variables_initializer", "variables_initializer")
def reset_metrics(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.call("support.metrics_resetter", *context.collections.holders(call.original))


@rule(
    "trainable_variables",
    "global_variables",
    "model_variables",
    "contrib.layers.get_variables",
    "contrib.layers.get_trainable_variables",
    "contrib.layers.get_model_variables",
    "contrib.layers.get_variables_to_restore",
    parameters="scope",
)
def variables(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.collections.variables(call, "trainable" in syntax.code(call.original.func))


@rule("get_collection")
def get_collection(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    made = context.facts.made(call.original)
    assert made
    key, scope = known(made.arguments["key"]), {"scope": call["scope"]} if "scope" in call else {}
    if key == "update_ops":
        return context.call("support.update_moving_averages", **scope)
    if key == "regularization_losses":
        return context.call("support.regularization_losses", *context.collections.holders(call.original), **scope)
    if made.role is Role.VARIABLES:
        return context.collections.variables(
            call, key == "trainable_variables", None if "variables" in str(key) else call["key"]
        )
    return context.call("support.get_collection", call["key"], **scope)


@rule(
    "losses.get_regularization_losses",
    "losses.get_regularization_loss",
    "losses.get_total_loss",
    "contrib.losses.get_total_loss",
    parameters="scope",
)
def total_loss(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    name = syntax.code(call.original.func).rpartition("get_")[2]
    return context.call(
        f"support.{name}",
        *context.collections.holders(call.original),
        **{key: call[key] for key in call.names if key != "name"},
    )


@rule("train.Saver")
def saver(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    saved = (
        [call["var_list"]] if "var_list" in call else context.collections.holders(call.original, with_optimizers=True)
    )
    return context.call(
        "support.Saver", *saved, **({"max_to_keep": call["max_to_keep"]} if "max_to_keep" in call.names else {})
    )


@rule("Saver.save", parameters="sess save_path global_step")
@rule("Saver.restore", parameters="sess save_path")
def save_or_restore(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return call.rebuilt(
        call.updated.func, {name: None for name in call.names if name not in ("save_path", "global_step")}, 2
    )


@rule("train.global_step", parameters="sess global_step_tensor")
def global_step_value(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return syntax.call("int", call["global_step_tensor"])


@rule("summary.FileWriter", parameters="logdir graph max_queue flush_secs graph_def filename_suffix session")
def file_writer(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    return context.call("support.SummaryWriter", call["logdir"])


@rule("train.MonitoredTrainingSession", parameters="master is_chief checkpoint_dir scaffold hooks")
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
