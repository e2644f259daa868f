"""Variable names, seeds and statistics of layers that tf-keras changed. `tf.layers` stands on these too."""

import contextlib
import re
from typing import Any, Callable

from tf1compat._tf import tf
from tf1compat._tf.behaviour import is_tf1
from tf1compat._tf.private import require
from tf1compat._tf.v2.bridges import Overlay
from tf1compat._tf.v2.rerouting import replaces, surrounds
from tf1compat.emulation import Change

_FROZEN_LAYERS_KEEP_STILL = Change("1.6", "a batch normalization with trainable=False does not update its statistics")
_PENALTY_PER_EXAMPLE = Change("1.13", "an activity regularizer's penalty is divided by the batch size")

_backend = require("tf.keras", "tf_keras.src.backend")
_Layer = require("tf.keras", "tf_keras.src.engine.base_layer_v1:Layer")
_BatchNormalization = require(
    "tf.layers", "tf_keras.src.layers.normalization.batch_normalization:BatchNormalizationBase"
)


@replaces(require("tf.keras", "tf_keras.src.utils.generic_utils:to_snake_case"))
def _default_name(class_name: str) -> str:
    """Digits counted as small letters, so that ConvLSTM2D kept its variables in conv_lst_m2d."""
    words = re.sub("(.)([A-Z][a-z0-9]+)", r"\1_\2", class_name)
    name = re.sub("([a-z])([A-Z])", r"\1_\2", words).lower()
    return f"private{name}" if name.startswith("_") else name


def _scope_of_cell(name: str) -> Any:
    """The variables of a recurrent layer were lstm/kernel, not lstm/lstm_cell/kernel."""
    return contextlib.nullcontext() if is_tf1() else _backend.name_scope(name)


for _module in (
    require("tf.keras", "tf_keras.src.layers.rnn.base_rnn"),
    require("tf.keras", "tf_keras.src.layers.rnn.stacked_rnn_cells"),
):
    _module.backend = Overlay(_backend, name_scope=_scope_of_cell)


@replaces(_backend.RandomGenerator.make_legacy_seed)
def _same_seed_for_each_call(generator: Any) -> Any:
    return generator._seed


@replaces(require("tf.keras", "tf_keras.src.layers.core.lambda_layer:Lambda.call"))
def _lambda_that_owns_variables(layer: Any, inputs: Any, mask: Any = None, training: Any = None) -> Any:
    """A variable that the function makes becomes a weight of the layer, and is made only once. tf-keras refuses it."""
    made = vars(layer).setdefault("_variable_dict", {})

    def create(create_next: Callable, **options: Any) -> Any:
        if options["name"] not in made:
            variable = made[options["name"]] = create_next(**options)
            (layer._trainable_weights if variable.trainable else layer._non_trainable_weights).append(variable)
            _backend.track_variable(variable)
        return made[options["name"]]

    offered = [("mask", mask, layer._fn_expects_mask_arg), ("training", training, layer._fn_expects_training_arg)]
    with tf.variable_creator_scope(create):
        return layer.function(inputs, **{**layer.arguments, **{name: it for name, it, wanted in offered if wanted}})


@surrounds(_BatchNormalization.build)
def _fused_for_images_only(stock: Callable, layer: Any, input_shape: Any) -> Any:
    """The fused kernel tracks the unbiased variance, and the other path the biased one."""
    if tf.TensorShape(input_shape).ndims == 5:
        layer.fused = False
    return stock(layer, input_shape)


@replaces(_Layer.updates.fget, before=_FROZEN_LAYERS_KEEP_STILL)
def _updates_even_if_frozen(layer: Any) -> Any:
    if layer.trainable or not isinstance(layer, _BatchNormalization):
        return NotImplemented
    return [update() if callable(update) else update for update in layer._updates]


@replaces(_Layer._handle_activity_regularization, before=_PENALTY_PER_EXAMPLE)
def _penalty_of_whole_batch(layer: Any, inputs: Any, outputs: Any) -> None:
    for output in tf.nest.flatten(outputs) if layer._activity_regularizer else ():
        with tf.name_scope("ActivityRegularizer"):
            layer.add_loss(layer._activity_regularizer(output), inputs=inputs)
