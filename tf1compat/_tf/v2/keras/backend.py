"""The functions of `keras.backend` that tf-keras computes or composes otherwise."""

from typing import Callable, List, Optional, Sequence, Tuple, Union

from tf1compat._tf import tf, v1
from tf1compat._tf.private import require
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat.versions import Change

_LOGITS_TRACED = Change("1.14", "a cross entropy goes back to the logits instead of clipping the probabilities")

_backend = require("tf.keras", "tf_keras.src.backend")


@replaces(_backend._get_logits)
def _logits_behind(output: tf.Tensor, from_logits: bool, op_type: str, loss_name: str) -> Tuple[tf.Tensor, bool]:
    """Return what a cross entropy is computed from, and whether that is logits.

    Only the direct output of a Softmax or Sigmoid op is traced back. Any other probabilities are clipped.
    """
    if _LOGITS_TRACED.happened and not from_logits and tf.is_symbolic_tensor(output) and output.op.type == op_type:
        return output.op.inputs[0], True
    return output, from_logits


@replaces(_backend.categorical_crossentropy)
def _crossentropy_that_broadcasts(
    target: tf.Tensor, output: tf.Tensor, from_logits: bool = False, axis: int = -1
) -> tf.Tensor:
    output, from_logits = _logits_behind(tf.convert_to_tensor(output), from_logits, "Softmax", "")
    if from_logits:
        return tf.nn.softmax_cross_entropy_with_logits(target, output, axis)
    probabilities = output / tf.reduce_sum(output, axis, keepdims=True)
    least = tf.constant(_backend.epsilon(), output.dtype.base_dtype)
    return -tf.reduce_sum(target * tf.math.log(tf.clip_by_value(probabilities, least, 1.0 - least)), axis)


@replaces(_backend.binary_crossentropy, before=_LOGITS_TRACED)
def _crossentropy_of_clipped_odds(target: tf.Tensor, output: tf.Tensor, from_logits: bool = False) -> tf.Tensor:
    if from_logits:
        return NotImplemented
    probability = tf.clip_by_value(output, _backend.epsilon(), 1 - _backend.epsilon())
    return tf.nn.sigmoid_cross_entropy_with_logits(target, tf.math.log(probability / (1 - probability)))


@replaces(_backend.softmax)
def _softmax_of_any_rank(x: tf.Tensor, axis: int = -1) -> tf.Tensor:
    return v1.nn.softmax(x, axis)


@replaces(_backend.sqrt)
def _root_of_clipped(x: tf.Tensor) -> tf.Tensor:
    return tf.sqrt(_backend.clip(x, 0.0, None))


@replaces(_backend.batch_dot)
def _batch_dot_as_matmul(x: tf.Tensor, y: tf.Tensor, axes: Union[int, Sequence[int], None] = None) -> tf.Tensor:
    """Multiply with every leading dimension as a batch. From rank 4 on, tf-keras forms their outer product."""
    x_rank, y_rank = x.shape.ndims, y.shape.ndims
    x_axis, y_axis = (x_rank - 1, y_rank - 2) if axes is None else (axes, axes) if isinstance(axes, int) else axes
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


def _with_rank(tensor: tf.Tensor, rank: int) -> tf.Tensor:
    """Append dimensions of size 1."""
    missing = rank - tensor.shape.ndims
    return tf.reshape(tensor, tf.concat([tf.shape(tensor), [1] * missing], 0)) if missing else tensor


@replaces(_backend.bias_add)
def _bias_by_broadcasting(x: tf.Tensor, bias: tf.Tensor, data_format: Optional[str] = None) -> tf.Tensor:
    """Add a vector to sequences and volumes without the BiasAdd op, and to NCHW images too if there is no GPU."""
    rank, channels_first = x.shape.ndims, (data_format or _backend.image_data_format()) == "channels_first"
    if bias.shape.ndims != 1 or not (rank in (3, 5) or (rank == 4 and channels_first and not _has_gpu())):
        return NotImplemented
    shape = [1] * rank
    shape[1 if channels_first else -1] = int(bias.shape[0])
    return x + tf.reshape(bias, shape)


def _has_gpu() -> bool:
    return _backend._has_nchw_support()


@replaces(_backend.resize_images)
def _resize_to_computed_size(
    x: tf.Tensor, height_factor: int, width_factor: int, data_format: str, interpolation: str = "nearest"
) -> tf.Tensor:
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


@replaces(_backend.ctc_decode)
def _decode_without_padding(
    y_pred: tf.Tensor, input_length: tf.Tensor, greedy: bool = True, beam_width: int = 100, top_paths: int = 1
) -> Tuple[List[tf.Tensor], tf.Tensor]:
    """Return paths that are as wide as the longest of them. tf-keras pads them to the number of steps."""
    logits = tf.math.log(tf.transpose(y_pred, [1, 0, 2]) + _backend.epsilon())
    lengths = tf.cast(input_length, tf.int32)
    if greedy:
        paths, scores = v1.nn.ctc_greedy_decoder(logits, lengths)
    else:
        paths, scores = v1.nn.ctc_beam_search_decoder(logits, lengths, beam_width, top_paths)
    return [v1.sparse_to_dense(path.indices, path.dense_shape, path.values, -1) for path in paths], scores


@wraps_calls(_backend.in_train_phase)
def _by_learning_phase(original: Callable, x: object, alt: object, training: object = None) -> tf.Tensor:
    """Default to the learning phase, not to the `training` that an enclosing layer was called with."""
    if training is None and not v1.executing_eagerly_outside_functions():
        training = _backend.learning_phase()
    return original(x, alt, training)


@wraps_calls(_backend.clear_session)
def _leave_session_open(original: Callable) -> None:
    _backend.set_session(None)
    original()
