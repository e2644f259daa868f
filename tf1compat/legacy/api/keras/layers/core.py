"""The dense, dropout, convolution, pooling, normalization and lambda layers of `tf.keras`.

The ops that they share with `tf.layers` are in `api/layers/`.
"""

from typing import Any, Optional

from tf1compat._tf import tf
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat._tf.v2.keras import backend, layers, smart_cond
from tf1compat._tf.v2.keras_ops import BatchNormalizationBase
from tf1compat.aliases import Function, Layer, Nested, Shape, Tensor, TensorShape, Variable
from tf1compat.legacy.api.keras.members import restore_order

restore_order(layers.Conv1D.__init__, layers.Conv2D.__init__, layers.Conv3D.__init__, without="groups")
restore_order(layers.Conv3DTranspose.__init__, layers.DepthwiseConv2D.__init__, without="dilation_rate")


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


@wraps_calls(BatchNormalizationBase.build)
def fuse_for_images_only(original: Function, layer: Layer, input_shape: Shape) -> None:
    """Leave volumes unfused, so that their moving variance is the biased one."""
    if tf.TensorShape(input_shape).ndims == 5:
        layer.fused = False
    original(layer, input_shape)


@wraps_calls(BatchNormalizationBase.call)
def normalize_masked_steps_too(
    original: Function, layer: Layer, inputs: Tensor, training: object = None, mask: object = None
) -> Tensor:
    """Take the statistics over masked steps too, where tf-keras leaves them out."""
    return original(layer, inputs, training)


@wraps_calls(layers.LayerNormalization.build)
def never_fuse(original: Function, layer: layers.LayerNormalization, input_shape: TensorShape) -> None:
    """Normalize with moments, where tf-keras uses the fused kernel of batch normalization."""
    original(layer, input_shape)
    layer._fused = False
