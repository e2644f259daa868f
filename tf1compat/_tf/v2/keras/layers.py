"""Variable names, seeds and statistics of layers that tf-keras changed. `tf.layers` stands on these too."""

import re
from typing import Any, Callable, List, Optional

import numpy as np

from tf1compat._tf import tf
from tf1compat._tf.private import require
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat.versions import Change

_FROZEN_LAYERS_KEEP_STILL = Change("1.6", "a batch normalization with trainable=False does not update its statistics")
_PENALTY_PER_EXAMPLE = Change("1.13", "an activity regularizer's penalty is divided by the batch size")

_backend: Any = require("tf.keras", "tf_keras.src.backend")
_layers: Any = require("tf.keras", "tf_keras.api._v1.keras:layers")
_smart_cond = require("tf.keras", "tf_keras.src.utils.control_flow_util:smart_cond")
_RandomLayer: Any = require("tf.keras", "tf_keras.src.engine.base_layer:BaseRandomLayer")
_LinearModel: Any = require("tf.keras", "tf_keras.src.premade_models.linear:LinearModel")
_Layer: Any = require("tf.keras", "tf_keras.src.engine.base_layer_v1:Layer")
_BatchNormalization: Any = require(
    "tf.layers", "tf_keras.src.layers.normalization.batch_normalization:BatchNormalizationBase"
)


@replaces(require("tf.keras", "tf_keras.src.utils.generic_utils:to_snake_case"))
def _default_name(class_name: str) -> str:
    """Digits counted as small letters, so that ConvLSTM2D kept its variables in conv_lst_m2d."""
    words = re.sub("(.)([A-Z][a-z0-9]+)", r"\1_\2", class_name)
    name = re.sub("([a-z])([A-Z])", r"\1_\2", words).lower()
    return f"private{name}" if name.startswith("_") else name


@wraps_calls(_RandomLayer.__init__)
def _note_source_of_seeds(original: Callable, layer: _RandomLayer, *args: object, **kwargs: object) -> None:
    original(layer, *args, **kwargs)
    layer._random_generator.seeded_by_numpy = not isinstance(layer, _layers.Dropout)


@replaces(_backend.RandomGenerator.make_legacy_seed)
def _old_seed(generator: _backend.RandomGenerator) -> Optional[int]:
    """Give the same seed to each call. Without one, noise layers and recurrent cells drew theirs from NumPy."""
    if generator._seed is None and getattr(generator, "seeded_by_numpy", False):
        return np.random.randint(10_000_000)
    return generator._seed


@replaces(_layers.Dropout.call)
def _switch_even_at_rate_zero(layer: _layers.Dropout, inputs: tf.Tensor, training: object = None) -> tf.Tensor:
    return _smart_cond(
        _backend.learning_phase() if training is None else training,
        lambda: layer._random_generator.dropout(inputs, layer.rate, layer._get_noise_shape(inputs)),
        lambda: tf.identity(inputs),
    )


@wraps_calls(_layers.SpatialDropout1D._get_noise_shape)
@wraps_calls(_layers.SpatialDropout2D._get_noise_shape)
@wraps_calls(_layers.SpatialDropout3D._get_noise_shape)
def _pack_noise_shape(original: Callable, layer: _layers.Dropout, inputs: tf.Tensor) -> tf.Tensor:
    return tf.convert_to_tensor(original(layer, inputs))


@replaces(_layers.Dense.call)
def _multiply_sparse_input(layer: _layers.Dense, inputs: tf.Tensor) -> tf.Tensor:
    """Multiply a sparse input by the kernel. tf-keras looks up its rows, which makes the gradient sparse."""
    if not isinstance(inputs, tf.SparseTensor):
        return NotImplemented
    outputs = tf.sparse.sparse_dense_matmul(tf.cast(inputs, layer.compute_dtype), layer.kernel)
    outputs.set_shape([inputs.shape[0], layer.units])
    return layer.activation(tf.nn.bias_add(outputs, layer.bias) if layer.use_bias else outputs)


@replaces(_layers.Softmax.call)
def _softmax_without_mask(layer: _layers.Softmax, inputs: tf.Tensor, mask: object = None) -> tf.Tensor:
    return _backend.softmax(inputs, layer.axis)


@replaces(_layers.GlobalAveragePooling1D.call)
def _average_unmasked_steps(
    layer: _layers.GlobalAveragePooling1D, inputs: tf.Tensor, mask: Optional[tf.Tensor] = None
) -> tf.Tensor:
    steps = _backend.int_shape(inputs)[1]
    if mask is None or steps is None or layer.data_format != "channels_last":
        return NotImplemented
    weights = tf.reshape(tf.cast(mask, _backend.floatx()), [-1, steps, 1])
    return tf.reduce_sum(inputs * weights, 1) / tf.reduce_sum(weights, 1)


@wraps_calls(_layers.Attention.call)
@wraps_calls(_layers.DenseFeatures.call)
def _without_learning_phase(original: Callable, *args: object, **kwargs: object) -> tf.Tensor:
    """Keep these layers from making a placeholder for the learning phase. They did the same in either."""
    return original(*args, **{**kwargs, "training": False})


@replaces(_LinearModel.build)
def _make_bias_first(model: _LinearModel, input_shape: object) -> None:
    """Leave each kernel to be made when its layer is called, under that layer's name."""
    options = {"kernel_initializer": model.kernel_initializer, "kernel_regularizer": model.kernel_regularizer}
    model.dense_layers = [_layers.Dense(model.units, use_bias=False, **options) for _ in tf.nest.flatten(input_shape)]
    model.bias = None
    if model.use_bias:
        model.bias = model.add_weight("bias", model.units, None, model.bias_initializer, model.bias_regularizer)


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
    expected = {name: value for name, value, wanted in offered if wanted}
    with tf.variable_creator_scope(create):
        return layer.function(inputs, **{**layer.arguments, **expected})


@wraps_calls(_BatchNormalization.build)
def _fused_for_images_only(original: Callable, layer: Any, input_shape: Any) -> Any:
    """The fused kernel tracks the unbiased variance, and the other path the biased one."""
    if tf.TensorShape(input_shape).ndims == 5:
        layer.fused = False
    return original(layer, input_shape)


@wraps_calls(_BatchNormalization.call)
def _statistics_of_masked_steps_too(
    original: Callable, layer: _BatchNormalization, inputs: tf.Tensor, training: object = None, mask: object = None
) -> tf.Tensor:
    return original(layer, inputs, training)


@wraps_calls(_layers.LayerNormalization.build)
def _never_fused(original: Callable, layer: _layers.LayerNormalization, input_shape: tf.TensorShape) -> None:
    original(layer, input_shape)
    layer._fused = False


@replaces(_Layer.updates.fget)
def _updates_below_trainable_layers(layer: _Layer) -> List[tf.Operation]:
    """Collect the updates of a layer and of those in it. A frozen model has none, whatever its layers say."""
    runs_frozen = isinstance(layer, _BatchNormalization) and not _FROZEN_LAYERS_KEEP_STILL.happened
    if not (layer.trainable or layer.stateful or runs_frozen):
        return []
    children = layer._flatten_layers(recursive=False, include_self=False)
    return [*layer._updates, *(update for child in children for update in child.updates)]


@replaces(_Layer._handle_activity_regularization, before=_PENALTY_PER_EXAMPLE)
def _penalty_of_whole_batch(layer: Any, inputs: Any, outputs: Any) -> None:
    for output in tf.nest.flatten(outputs) if layer._activity_regularizer else ():
        with tf.name_scope("ActivityRegularizer"):
            layer.add_loss(layer._activity_regularizer(output), inputs=inputs)
