"""`tf.keras.layers`: the base class, and all but the recurrent layers.

The classes of `tf.layers` derive from these, so the repairs apply to them too. Their shared ops are in `api/layers/`.
"""

import re
from typing import Any, List, Optional

import numpy as np

from tf1compat import changes
from tf1compat._tf import tf
from tf1compat._tf.swapping import before_call, replaces, wraps_calls
from tf1compat._tf.v2.keras import BaseRandomLayer, backend, layers, smart_cond, to_snake_case
from tf1compat._tf.v2.keras_ops import BatchNormalizationBase, GraphLayer
from tf1compat.aliases import Function, Layer, Nested, Operation, Shape, Tensor, TensorShape, Variable
from tf1compat.legacy.api.keras import restore_order
from tf1compat.patching import restore_member
from tf1compat.signatures import OldSignature

restore_order(layers.Conv1D.__init__, layers.Conv2D.__init__, layers.Conv3D.__init__, without="groups")
restore_order(layers.Conv3DTranspose.__init__, layers.DepthwiseConv2D.__init__, without="dilation_rate")
# The statistics were taken over masked steps too.
wraps_calls(BatchNormalizationBase.call)(OldSignature("_ _ _ mask", ignored="mask"))


def apply(layer: Layer, inputs: Nested, *args: Any, **kwargs: Any) -> Nested:
    return layer(inputs, *args, **kwargs)


for _base in (GraphLayer, layers.Layer):
    restore_member(_base, "apply", apply)
    wraps_calls(_base.add_update)(OldSignature("_ _ inputs", ignored="inputs"))


@replaces(to_snake_case)
def default_name(class_name: str) -> str:
    """Count digits as small letters, so that ConvLSTM2D keeps its variables in conv_lst_m2d."""
    words = re.sub("(.)([A-Z][a-z0-9]+)", r"\1_\2", class_name)
    name = re.sub("([a-z])([A-Z])", r"\1_\2", words).lower()
    return f"private{name}" if name.startswith("_") else name


@wraps_calls(BaseRandomLayer.__init__)
def note_source_of_seeds(original: Function, layer: BaseRandomLayer, *args: Any, **kwargs: Any) -> None:
    """Note whether the layer took its default seed from NumPy, as all but the dropout layers did."""
    original(layer, *args, **kwargs)
    layer._random_generator.seeded_by_numpy = not isinstance(layer, layers.Dropout)


@replaces(backend.RandomGenerator.make_legacy_seed)
def make_legacy_seed(generator: backend.RandomGenerator) -> Optional[int]:
    """Give the same seed to each call. Noise layers and recurrent cells that have none take one from NumPy."""
    if generator._seed is None and getattr(generator, "seeded_by_numpy", False):
        return np.random.randint(10_000_000)
    return generator._seed


@replaces(GraphLayer.losses.fget)
def losses_along_every_path(layer: GraphLayer) -> List[Tensor]:
    """Collect the penalties of a layer that several inner models share once for each of them."""
    penalties = [regularizer() for regularizer in layer._callable_losses]
    children = layer._flatten_layers(recursive=False, include_self=False)
    own = [*layer._losses, *(penalty for penalty in penalties if penalty is not None)]
    return own + [loss for child in children for loss in child.losses]


@replaces(GraphLayer._dedup_weights)
def weights_along_every_path(layer: GraphLayer, weights: List[Variable]) -> List[Variable]:
    """List the weights of a layer that several inner models share once for each of them."""
    return weights


@replaces(GraphLayer.count_params)
def count_params(layer: GraphLayer) -> int:
    """Count the weights of a layer that several inner models share once for each of them."""
    return sum(weight.shape.num_elements() for weight in layer.weights) if layer.built else NotImplemented


@replaces(GraphLayer.updates.fget)
def updates_below_trainable_layers(layer: GraphLayer) -> List[Operation]:
    """Collect the updates of a layer and of those in it. A frozen model has none, whatever its layers say."""
    runs_frozen = isinstance(layer, BatchNormalizationBase) and not changes.FROZEN_BATCH_NORM_STILL.happened
    if not (layer.trainable or layer.stateful or runs_frozen):
        return []
    children = layer._flatten_layers(recursive=False, include_self=False)
    return [*layer._updates, *(update for child in children for update in child.updates)]


@replaces(GraphLayer._handle_activity_regularization, before=changes.ACTIVITY_PENALTY_PER_EXAMPLE)
def add_activity_penalty(layer: GraphLayer, inputs: Nested, outputs: Nested) -> None:
    """Add the penalty of the whole batch, without dividing it by the batch size."""
    for output in tf.nest.flatten(outputs) if layer._activity_regularizer else ():
        with tf.name_scope("ActivityRegularizer"):
            layer.add_loss(layer._activity_regularizer(output), inputs=inputs)


@replaces(layers.Dropout.call)
def dropout(layer: layers.Dropout, inputs: Tensor, training: object = None) -> Tensor:
    """Switch between training and inference even at a rate of zero."""
    return smart_cond(
        backend.learning_phase() if training is None else training,
        lambda: layer._random_generator.dropout(inputs, layer.rate, layer._get_noise_shape(inputs)),
        lambda: tf.identity(inputs),
    )


@wraps_calls(layers.SpatialDropout1D._get_noise_shape)
@wraps_calls(layers.SpatialDropout2D._get_noise_shape)
@wraps_calls(layers.SpatialDropout3D._get_noise_shape)
def pack_noise_shape(original: Function, layer: layers.Dropout, inputs: Tensor) -> Tensor:
    """Make the shape of the noise one tensor before dropout builds its own ops."""
    return tf.convert_to_tensor(original(layer, inputs))


@replaces(layers.Dense.call)
def multiply_sparse_input(layer: layers.Dense, inputs: Tensor) -> Tensor:
    """Multiply a sparse input by the kernel. tf-keras looks up its rows, which makes the gradient sparse."""
    if not isinstance(inputs, tf.SparseTensor):
        return NotImplemented
    outputs = tf.sparse.sparse_dense_matmul(tf.cast(inputs, layer.compute_dtype), layer.kernel)
    outputs.set_shape([inputs.shape[0], layer.units])
    return layer.activation(tf.nn.bias_add(outputs, layer.bias) if layer.use_bias else outputs)


@replaces(layers.Softmax.call)
def softmax(layer: layers.Softmax, inputs: Tensor, mask: object = None) -> Tensor:
    """Ignore the mask, which tf-keras applies."""
    return backend.softmax(inputs, layer.axis)


@replaces(layers.GlobalAveragePooling1D.call)
def average_unmasked_steps(
    layer: layers.GlobalAveragePooling1D, inputs: Tensor, mask: Optional[Tensor] = None
) -> Tensor:
    """Reshape the mask to the known number of steps, where tf-keras expands it."""
    steps = backend.int_shape(inputs)[1]
    if mask is None or steps is None or layer.data_format != "channels_last":
        return NotImplemented
    weights = tf.reshape(tf.cast(mask, backend.floatx()), [-1, steps, 1])
    return tf.reduce_sum(inputs * weights, 1) / tf.reduce_sum(weights, 1)


@wraps_calls(layers.Attention.call)
@wraps_calls(layers.DenseFeatures.call)
def without_learning_phase(original: Function, *args: Any, **kwargs: Any) -> Tensor:
    """Make no placeholder for the learning phase, which these layers did not depend on."""
    return original(*args, **{**kwargs, "training": False})


@replaces(layers.Lambda.call)
def lambda_that_owns_variables(layer: Layer, inputs: Nested, mask: Nested = None, training: object = None) -> Nested:
    """Make the function's variables once, as weights of the layer. tf-keras refuses them."""
    made = vars(layer).setdefault("_variable_dict", {})

    def create(create_next: Function, **options: Any) -> Variable:
        if options["name"] not in made:
            variable = made[options["name"]] = create_next(**options)
            (layer._trainable_weights if variable.trainable else layer._non_trainable_weights).append(variable)
            backend.track_variable(variable)
        return made[options["name"]]

    offered = [("mask", mask, layer._fn_expects_mask_arg), ("training", training, layer._fn_expects_training_arg)]
    expected = {name: value for name, value, wanted in offered if wanted}
    with tf.variable_creator_scope(create):
        return layer.function(inputs, **{**layer.arguments, **expected})


@before_call(BatchNormalizationBase.build)
def fuse_for_images_only(layer: Layer, input_shape: Shape) -> None:
    """Leave volumes unfused, so that their moving variance is the biased one."""
    if tf.TensorShape(input_shape).ndims == 5:
        layer.fused = False


@wraps_calls(layers.LayerNormalization.build)
def never_fuse(original: Function, layer: layers.LayerNormalization, input_shape: TensorShape) -> None:
    """Normalize with moments, where tf-keras uses the fused kernel of batch normalization."""
    original(layer, input_shape)
    layer._fused = False
