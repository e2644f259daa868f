"""Calls that make variables, layers, optimizers and metrics: how each is made, and how a step uses it."""

import re
from typing import Dict, Optional

import libcst as cst

from tf1compat.port import old_names, syntax
from tf1compat.port.analysis.flow import Node, Role, ancestors, constant, known, nodes_in
from tf1compat.port.plan import state
from tf1compat.port.plan.layers import Layer, constructor_parameters
from tf1compat.port.plan.state import Makes, Site
from tf1compat.port.rewrite import api
from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.context import Context
from tf1compat.port.syntax import Expression

_KERAS_LAYERS = {
    "layers.dense": "keras.layers.Dense",
    "layers.conv1d": "keras.layers.Conv1D",
    "layers.conv2d": "keras.layers.Conv2D",
    "layers.conv3d": "keras.layers.Conv3D",
    "layers.conv2d_transpose": "keras.layers.Conv2DTranspose",
    "layers.conv3d_transpose": "keras.layers.Conv3DTranspose",
    "layers.batch_normalization": "support.BatchNormalization",
    "contrib.layers.batch_norm": "support.ContribBatchNorm",
    "contrib.layers.layer_norm": "support.ContribLayerNorm",
}
_KERAS_OPTIMIZERS = {
    "train.GradientDescentOptimizer": ("keras.optimizers.SGD", {}),
    "train.AdamOptimizer": ("keras.optimizers.Adam", {"epsilon": "1e-8"}),
}
_METRICS = (
    *("mean", "accuracy", "precision", "recall", "auc"),
    *("mean_squared_error", "root_mean_squared_error", "mean_absolute_error"),
)
_LOOKUPS = re.compile(r"[eE]mbed|gather|nce_loss|sampled_softmax")
_GIVEN_PER_CALL = ("inputs", "training", "is_training")
_PLAIN_VARIABLE = {"name", "shape", "dtype", "initializer", "trainable"}


class Lasting:
    def __init__(self, context: Context) -> None:
        self.context = context

    def old_call(self, site_call: cst.Call, updated: cst.Call) -> OldCall:
        made, callees = self.context.facts.made(site_call), self.context.facts.callees[site_call]
        if made and not (callees and not callees[0].is_callback):
            return OldCall(site_call, updated, old_names.parameters(made.name))
        names = [parameter.name.value for parameter in syntax.parameters_of(callees[0].node)] if callees else []
        return OldCall(site_call, updated, names)

    def has_rule(self, node: Node) -> bool:
        return node.name in (*_KERAS_LAYERS, "Variable", "get_variable") or node.role in (Role.OPTIMIZER, Role.METRIC)

    def construct(self, call: OldCall, in_layer: bool = False) -> Expression:
        """Return the expression that makes the thing, and puts it on the list if the program keeps one."""
        made = self._made(call, in_layer)
        is_listed = self._layer(call) or in_layer or syntax.code(made).startswith("get_variable(")
        is_call_of_users = any(not frame.is_callback for frame in self.context.facts.callees[call.original])
        return made if is_listed or is_call_of_users else self.tracked(made)

    def tracked(self, made: Expression) -> Expression:
        return self.context.call("support.tracked", made) if self.context.collections.tracks else made

    def _made(self, call: OldCall, in_layer: bool) -> Expression:
        node, layer = self.context.facts.made(call.original), self._layer(call)
        if layer:
            kept = [name for name in constructor_parameters(layer) if not self.context.is_erased(layer.node, name)]
            return call.rebuilt(call.updated.func, {name: None for name in call.names if name not in kept}, len(kept))
        if node is None or not self.has_rule(node):
            return call.updated
        if node.name in _KERAS_LAYERS:
            dropped: Dict[str, Optional[str]] = dict.fromkeys((*_GIVEN_PER_CALL, "reuse"))
            dropped.update({name: None for name in call.names if name.endswith("initializer") and name not in call})
            return call.rebuilt(
                self.context.refer(_KERAS_LAYERS[node.name]),
                {**dropped, "scope": "name"},
                2 if "conv" in node.name else int("dense" in node.name),
            )
        if node.role is Role.OPTIMIZER:
            return self._optimizer(node, call)
        if node.role is Role.METRIC:
            name = node.name.rpartition(".")[2]
            if name not in _METRICS:
                self.context.problem(call.original, f"tf.{node.name} has no rule")
            named = {"name": call["name"]} if "name" in call else {}
            return self.context.call(f"support.{syntax.class_name(name)}Metric", **named)
        return self._variable(node, call, in_layer)

    def use(self, call: OldCall, instance: Expression, prefix: list) -> Expression:
        """Return what a step computes with `instance`, where the old code made the call."""
        node, layer = self.context.facts.made(call.original), self._layer(call)
        if layer:
            kept = [name for name in layer.call_parameters if not self.context.is_erased(layer.node, name)]
            tensors = [
                name
                for name in kept
                if self.context.stages.carries(self.context.facts.values[call.source(name)])
                or self.context.facts.has_role(call.source(name), Role.VARIABLE)
            ]
            return _on_one_line(
                call.rebuilt(instance, {name: None for name in call.names if name not in kept}, len(tensors))
            )
        if node and node.name in _KERAS_LAYERS:
            name = "training" if "training" in call else "is_training"
            mode = {"training": call[name]} if name in call else {}
            return syntax.call(instance, call["inputs"], **mode)
        if node and node.role is Role.METRIC:
            return call.rebuilt(cst.Attribute(instance, cst.Name("update")), {"name": None}, 3)
        if node and node.name == "train.ExponentialMovingAverage" and self._is_given_tensors(call):
            return call.rebuilt(
                cst.Attribute(instance, cst.Name("with_decay")),
                dict.fromkeys(["name", "zero_debias", "first_count"]),
                2,
            )
        if node and node.role is Role.OPTIMIZER and self._has_changing_rate(call):
            rate = call["learning_rate"]
            inputs = [part for part in ancestors(node.inputs) if part.role is Role.INPUT]
            if any(known(part.arguments.get("shape", constant(None)), 0) is None for part in inputs):
                rate = self.context.call("tf.reshape", rate, syntax.expression("[]"))  # Keras asks for its rank.
            if isinstance(instance, (cst.Name, cst.Attribute)):
                prefix.append(syntax.statement("{optimizer}.learning_rate = {rate}", optimizer=instance, rate=rate))
                return instance
            return self.context.call("support.with_learning_rate", instance, rate)
        return instance

    def from_store(self, site: Site, call: OldCall, prefix: list) -> Expression:
        """Return the use of what `site` makes, where that is looked up in the current `LayerStore`."""
        node, layer = self.context.facts.made(call.original), self._layer(call)
        if node and node.name == "get_variable":
            return call.rebuilt(self.context.refer("support.get_variable"), {}, len(call.names))
        if node and node.name in _KERAS_LAYERS and any(given.star for given in call.original.args):
            function = api.new_name(node.name)
            return call.rebuilt(self.context.refer(function.target), {}, len(call.names)) if function else call.updated
        if site.makes is not Makes.OBJECT and not layer and not (node and node.name in _KERAS_LAYERS):
            return call.updated
        made = self.construct(call) if site.makes is Makes.OBJECT or layer else self._made(call, False)
        if site.makes is Makes.OBJECT or layer:
            return self.use(
                call, syntax.expression(self.context.refer("support.once") + "(lambda: {made})", made=made), prefix
            )
        assert isinstance(made, cst.Call)
        reuse = [syntax.argument(call["reuse"], "reuse")] if "reuse" in call else []
        arguments = [
            cst.Arg(made.func),
            *made.args[:-1],
            *(given.with_changes(comma=cst.MaybeSentinel.DEFAULT) for given in made.args[-1:]),
            *reuse,
        ]
        return self.use(
            call,
            made.with_changes(func=syntax.expression(self.context.refer("support.get_layer")), args=arguments),
            prefix,
        )

    def _layer(self, call: OldCall) -> Optional[Layer]:
        frames = [frame for frame in self.context.facts.callees[call.original] if not frame.is_callback]
        layer = self.context.layers.layer_of(frames[0].node) if frames else None
        return layer if layer and not layer.is_method else None

    def _is_given_tensors(self, call: OldCall) -> bool:
        return any(self.context.stages.is_computed(self.context.facts.values[call.source(name)]) for name in call.names)

    def _has_changing_rate(self, call: OldCall) -> bool:
        return "learning_rate" in call and any(
            node in self.context.stages.computed for node in self.context.facts.nodes[call.original]
        )

    def _optimizer(self, node: Node, call: OldCall) -> Expression:
        renamed: Dict[str, Optional[str]] = {"use_locking": None, "name": None}
        if self._has_changing_rate(call):
            renamed["learning_rate"] = None
        uses = [
            made
            for made in self.context.plan.analysis.nodes
            if made.name.endswith(("minimize", "apply_gradients")) and node in made.inputs
        ]
        is_stock = (
            node.name in _KERAS_OPTIMIZERS
            and len(uses) < 2
            and not (node.name == "train.AdamOptimizer" and self._may_have_sparse_gradients())
            and not any(state.is_in_loop(made, node.statement) for made in uses)
            and not any(given.star for given in call.original.args)
        )
        if is_stock:
            target, defaults = _KERAS_OPTIMIZERS[node.name]
            added = {name: syntax.expression(value) for name, value in defaults.items() if name not in call}
            return call.rebuilt(
                self.context.refer(target),
                {**renamed, "beta1": "beta_1", "beta2": "beta_2"},
                int("learning_rate" not in renamed),
                **added,
            )
        return call.rebuilt(call.updated.func, renamed, int("learning_rate" not in renamed))

    def _may_have_sparse_gradients(self) -> bool:
        """Keras's Adam squares the gradients of a row that is looked up twice before it adds them up."""
        return any(_LOOKUPS.search(node.name) for node in self.context.plan.analysis.nodes)

    def _variable(self, node: Node, call: OldCall, in_layer: bool) -> Expression:
        context = self.context
        if node.name == "Variable":
            dropped = dict.fromkeys(("collections", "use_resource", "expected_shape", "validate_shape"))
            made = call.rebuilt(context.refer("tf.Variable"), dropped, 2)
            if known(node.arguments.get("name", frozenset())) == "global_step" and not node.statement.scopes:
                if any(
                    other.name.endswith("_global_step") or other.is_monitor for other in context.plan.analysis.nodes
                ):
                    made = context.call("support.as_global_step", made)
            return context.call("support.in_collections", made, call["collections"]) if "collections" in call else made
        initializer = nodes_in(node.arguments.get("initializer", frozenset()))
        is_float = "dtype" not in call or syntax.code(call["dtype"]) == "tf.float32"
        is_plain = (
            set(call.names) <= _PLAIN_VARIABLE
            and "shape" in call
            and is_float
            and all(part.role is Role.OBJECT for part in initializer)
            and in_layer
        )
        name = known(node.arguments.get("name", frozenset()))
        if (
            not is_plain
            or not context.layers.by_name.isdisjoint(context.facts.nodes[call.original])
            or not isinstance(name, str)
            or "/" in name
            or ("initializer" in call and not initializer)
        ):
            return call.rebuilt(context.refer("support.get_variable"), {}, len(call.names))
        added = {} if "initializer" in call else {"initializer": syntax.string("glorot_uniform")}
        return call.rebuilt("self.add_weight", {"dtype": None}, 0, **added)


def _on_one_line(call: cst.Call) -> cst.Call:
    if len(call.args) > 2:
        return call
    plain = [
        given.with_changes(comma=cst.MaybeSentinel.DEFAULT, whitespace_after_arg=cst.SimpleWhitespace(""))
        for given in call.args
    ]
    return call.with_changes(args=plain, whitespace_before_args=cst.SimpleWhitespace(""))
