"""`tf.keras.backend`: the functions that tf-keras computes or builds differently."""

from typing import List, Optional, Sequence, Tuple, Union

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import before_call, replaces, wraps_calls
from tf1compat._tf.v2.keras import backend
from tf1compat.aliases import Function, Tensor


@replaces(backend._get_logits)
def get_logits(output: Tensor, from_logits: bool, op_type: str, loss_name: str) -> Tuple[Tensor, bool]:
    """Go back to the logits only from the direct output of a Softmax or Sigmoid op. Other probabilities are clipped."""
    has_logits = tf.is_symbolic_tensor(output) and output.op.type == op_type
    if has_logits and not from_logits and changes.KERAS_LOGITS_TRACED.happened:
        return output.op.inputs[0], True
    return output, from_logits


@replaces(backend.categorical_crossentropy)
def categorical_crossentropy(target: Tensor, output: Tensor, from_logits: bool = False, axis: int = -1) -> Tensor:
    """Broadcast the target against the output, where tf-keras demands equal shapes."""
    output, from_logits = get_logits(tf.convert_to_tensor(output), from_logits, "Softmax", "")
    if from_logits:
        return tf.nn.softmax_cross_entropy_with_logits(target, output, axis)
    probabilities = output / tf.reduce_sum(output, axis, keepdims=True)
    least = tf.constant(backend.epsilon(), output.dtype.base_dtype)
    return -tf.reduce_sum(target * tf.math.log(tf.clip_by_value(probabilities, least, 1.0 - least)), axis)


@replaces(backend.binary_crossentropy, before=changes.KERAS_LOGITS_TRACED)
def binary_crossentropy(target: Tensor, output: Tensor, from_logits: bool = False) -> Tensor:
    """Compute the logits from the clipped probabilities."""
    if from_logits:
        return NotImplemented
    probability = tf.clip_by_value(output, backend.epsilon(), 1 - backend.epsilon())
    return tf.nn.sigmoid_cross_entropy_with_logits(target, tf.math.log(probability / (1 - probability)))


@replaces(backend.softmax)
def softmax(x: Tensor, axis: int = -1) -> Tensor:
    """Take a tensor of any rank, where tf-keras refuses a vector."""
    return v1.nn.softmax(x, axis)


@replaces(backend.sqrt)
def sqrt(x: Tensor) -> Tensor:
    """Clip at zero, where tf-keras takes a maximum."""
    return tf.sqrt(backend.clip(x, 0.0, None))


@replaces(backend.batch_dot)
def batch_dot(x: Tensor, y: Tensor, axes: Union[int, Sequence[int], None] = None) -> Tensor:
    """Multiply with every leading dimension as a batch. From rank 4 on, tf-keras forms their outer product."""
    x_rank, y_rank = x.shape.ndims, y.shape.ndims
    axes = (axes, axes) if isinstance(axes, int) else axes
    x_axis, y_axis = (x_rank - 1, y_rank - 2) if axes is None else axes
    rank, added = max(x_rank, y_rank), abs(x_rank - y_rank)
    x, y = _with_rank(x, rank), _with_rank(y, rank)
    if rank > 2:
        product = tf.matmul(x, y, adjoint_a=x_axis != rank - 1, adjoint_b=y_axis == rank - 1)
    else:
        product = tf.reduce_sum(tf.multiply(x if x_axis == y_axis else tf.transpose(x, [1, 0]), y), y_axis)
    if added:
        first_added = x_rank + y_rank - 3 if x_rank > y_rank else x_rank - 1
        product = tf.squeeze(product, list(range(first_added, first_added + added)))
    return tf.expand_dims(product, 1) if product.shape.ndims == 1 else product


def _with_rank(tensor: Tensor, rank: int) -> Tensor:
    """Append dimensions of size 1."""
    missing = rank - tensor.shape.ndims
    return tf.reshape(tensor, tf.concat([tf.shape(tensor), [1] * missing], 0)) if missing else tensor


@replaces(backend.bias_add)
def bias_add(x: Tensor, bias: Tensor, data_format: Optional[str] = None) -> Tensor:
    """Add a vector to sequences and volumes without the BiasAdd op, and to NCHW images too if there is no GPU."""
    rank, channels_first = x.shape.ndims, (data_format or backend.image_data_format()) == "channels_first"
    broadcasts = rank in (3, 5) or (rank == 4 and channels_first and not backend._has_nchw_support())
    if bias.shape.ndims != 1 or not broadcasts:
        return NotImplemented
    shape = [1] * rank
    shape[1 if channels_first else -1] = int(bias.shape[0])
    return x + tf.reshape(bias, shape)


@replaces(backend.resize_images)
def resize_images(
    x: Tensor, height_factor: int, width_factor: int, data_format: str, interpolation: str = "nearest"
) -> Tensor:
    """Resize to a size that is computed in the graph, even when it is known."""
    if data_format not in ("channels_first", "channels_last"):
        return NotImplemented
    channels_first, factors = data_format == "channels_first", (height_factor, width_factor)
    spatial = slice(2, 4) if channels_first else slice(1, 3)
    known = [size and size * factor for size, factor in zip(x.shape.as_list()[spatial], factors)]
    size = tf.shape(x)[spatial] * tf.constant(factors, tf.int32)
    images = tf.image.resize(tf.transpose(x, [0, 2, 3, 1]) if channels_first else x, size, interpolation)
    images.set_shape([None, *known, None])
    return tf.transpose(images, [0, 3, 1, 2]) if channels_first else images


@replaces(backend.ctc_decode)
def ctc_decode(
    y_pred: Tensor, input_length: Tensor, greedy: bool = True, beam_width: int = 100, top_paths: int = 1
) -> Tuple[List[Tensor], Tensor]:
    """Return paths that are as wide as the longest of them. tf-keras pads them to the number of steps."""
    logits = tf.math.log(tf.transpose(y_pred, [1, 0, 2]) + backend.epsilon())
    lengths = tf.cast(input_length, tf.int32)
    if greedy:
        paths, scores = v1.nn.ctc_greedy_decoder(logits, lengths)
    else:
        paths, scores = v1.nn.ctc_beam_search_decoder(logits, lengths, beam_width, top_paths)
    return [v1.sparse_to_dense(path.indices, path.dense_shape, path.values, -1) for path in paths], scores


@wraps_calls(backend.in_train_phase)
def in_train_phase(original: Function, x: object, alt: object, training: object = None) -> Tensor:
    """Default to the learning phase, not to the `training` that an enclosing layer was called with."""
    if training is None and not v1.executing_eagerly_outside_functions():
        training = backend.learning_phase()
    return original(x, alt, training)


@before_call(backend.clear_session)
def clear_session() -> None:
    """Leave the session open, where tf-keras closes it."""
    backend.set_session(None)
