"""The bijectors of normalizing flows, and the networks that they are given."""

import functools
from typing import Any, Callable, Optional, Sequence, Tuple

import numpy as np

from tf1compat._tf.contrib import Bijector
from tf1compat.aliases import Activation, Function, Initializer, Name, Reuse, Tensor, TensorLike
from tf1compat.legacy.api.contrib.distributions.base import checked
from tf1compat.legacy.api.contrib.distributions.bijectors import BaseBijector
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count
from tf1compat.legacy.shapes import depth

#: A shift, and the logarithm of a scale. Either may be None.
ShiftAndLogScale = Tuple[Optional[Tensor], Optional[Tensor]]


class _AffineFlow(Bijector):
    @other_op_count
    def __init__(
        self, network: Callable[..., ShiftAndLogScale], is_linear: bool, validate_args: bool, name: str
    ) -> None:
        super().__init__(
            forward_min_event_ndims=1, is_constant_jacobian=is_linear, validate_args=validate_args, name=name
        )
        self._network = network


def _applied(x: Tensor, shift: Optional[Tensor], log_scale: Optional[Tensor]) -> Tensor:
    x = x if log_scale is None else x * tf1.exp(log_scale)
    return x if shift is None else x + shift


def _undone(y: Tensor, shift: Optional[Tensor], log_scale: Optional[Tensor]) -> Tensor:
    y = y if shift is None else y - shift
    return y if log_scale is None else y * tf1.exp(-log_scale)


def _log_volume(like: Tensor, _: object, log_scale: Optional[Tensor]) -> Tensor:
    return tf1.zeros([], like.dtype) if log_scale is None else tf1.reduce_sum(log_scale, -1)


class MaskedAutoregressiveFlow(_AffineFlow):
    """Each element is scaled and shifted by a function of the results before it."""

    def __init__(
        self,
        shift_and_log_scale_fn: Function,
        is_constant_jacobian: bool = False,
        validate_args: bool = False,
        unroll_loop: bool = False,
        name: Name = None,
    ) -> None:
        super().__init__(
            shift_and_log_scale_fn, is_constant_jacobian, validate_args, name or "masked_autoregressive_flow"
        )
        self._unroll_loop = unroll_loop

    def _forward(self, x: Tensor) -> Tensor:
        y = tf1.zeros_like(x)
        if self._unroll_loop:
            return functools.reduce(lambda y, _: _applied(x, *self._network(y)), range(depth(x)), y)
        self._network(y)  # It makes its variables outside the loop.
        return tf1.while_loop(
            lambda done, _: done < tf1.shape(x)[-1],
            lambda done, y: (done + 1, _applied(x, *self._network(y))),
            (0, y),
            (tf1.TensorShape([]), tf1.TensorShape(None) if x.shape.ndims is None else y.shape),
        )[1]

    def _inverse(self, y: Tensor) -> Tensor:
        return _undone(y, *self._network(y))

    def _inverse_log_det_jacobian(self, y: Tensor) -> Tensor:
        return -_log_volume(y, *self._network(y))


class RealNVP(_AffineFlow):
    """The first `num_masked` elements stay, and a function of them scales and shifts the others."""

    def __init__(
        self,
        num_masked: int,
        shift_and_log_scale_fn: Function,
        is_constant_jacobian: bool = False,
        validate_args: bool = False,
        name: Name = None,
    ) -> None:
        if num_masked <= 0:
            raise ValueError("num_masked must be a positive integer.")
        super().__init__(shift_and_log_scale_fn, is_constant_jacobian, validate_args, name or "real_nvp")
        self._num_masked = num_masked

    def _coupled(self, vectors: Tensor, change: Function) -> Tuple[Tensor, Tensor]:
        kept, rest = vectors[..., : self._num_masked], vectors[..., self._num_masked :]
        return kept, change(rest, *self._network(kept, depth(vectors) - self._num_masked))

    def _forward(self, x: Tensor) -> Tensor:
        return tf1.concat(self._coupled(x, _applied), axis=-1)

    def _inverse(self, y: Tensor) -> Tensor:
        return tf1.concat(self._coupled(y, _undone), axis=-1)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return self._coupled(x, _log_volume)[1]

    def _inverse_log_det_jacobian(self, y: Tensor) -> Tensor:
        return -self._coupled(y, _log_volume)[1]


class Permute(BaseBijector):
    EVENT_RANK, LINEAR = 1, True

    @other_op_count
    def __init__(self, permutation: TensorLike, validate_args: bool = False, name: Name = None) -> None:
        super().__init__(validate_args, name or "permute")
        order, message = (
            tf1.convert_to_tensor(permutation),
            "Permutation over `d` must contain exactly one of each of `{0, 1, ..., d}`.",
        )
        known = tf1.get_static_value(order)
        if known is not None and sorted(known) != list(range(known.size)):
            raise ValueError(message)
        self.permutation = checked(
            order, tf1.equal(tf1.sort(order), tf1.range(tf1.size(order), dtype=order.dtype)), message, validate_args
        )

    def _forward(self, x: Tensor) -> Tensor:
        return tf1.gather(x, self.permutation, axis=-1)

    def _inverse(self, y: Tensor) -> Tensor:
        return tf1.gather(y, tf1.invert_permutation(self.permutation), axis=-1)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return tf1.zeros([], x.dtype.base_dtype)

    _inverse_log_det_jacobian = _forward_log_det_jacobian


class BatchNormalization(BaseBijector):
    """Its inverse normalizes, since that is the direction in which a flow is trained."""

    EVENT_RANK = 1

    @other_op_count
    def __init__(
        self,
        batchnorm_layer: Any = None,
        training: bool = True,
        validate_args: bool = False,
        name: str = "batch_normalization",
    ) -> None:
        super().__init__(validate_args, name)
        self.batchnorm = batchnorm_layer or tf1.layers.BatchNormalization(
            gamma_constraint=lambda x: tf1.nn.relu(x) + 1e-6
        )
        self._training = training

    def _parts(self, x: Tensor) -> Sequence[Any]:
        """Return the moving mean and variance, gamma and beta, shaped to broadcast with `x`."""
        layer = self.batchnorm
        if not layer.built:
            layer.build(x.shape)
        shape = [size if axis in layer.axis else 1 for axis, size in enumerate(x.shape.as_list())]
        parts = layer.moving_mean, layer.moving_variance, layer.gamma, layer.beta
        return [default if part is None else tf1.reshape(part, shape) for part, default in zip(parts, (0, 1, 1.0, 0.0))]

    def _forward(self, x: Tensor) -> Tensor:
        mean, variance, gamma, beta = self._parts(x)
        return (x - beta) * tf1.sqrt(variance + self.batchnorm.epsilon) / gamma + mean

    def _inverse(self, y: Tensor) -> Tensor:
        return self.batchnorm(y, training=self._training)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return -self._log_scale(x, from_batch=False)

    def _inverse_log_det_jacobian(self, y: Tensor) -> Tensor:
        return self._log_scale(y, from_batch=self._training)

    def _log_scale(self, values: Tensor, from_batch: bool) -> Tensor:
        _, variance, gamma, _ = self._parts(values)
        if from_batch:
            variance = tf1.nn.moments(
                values, [axis for axis in range(values.shape.ndims) if axis not in self.batchnorm.axis]
            )[1]
        return tf1.reduce_sum(tf1.log(gamma)) - 0.5 * tf1.reduce_sum(tf1.log(variance + self.batchnorm.epsilon))


def masked_dense(
    inputs: Tensor,
    units: int,
    num_blocks: int,
    exclusive: bool = False,
    kernel_initializer: Optional[Initializer] = None,
    reuse: Reuse = None,
    name: Name = None,
    **options: Any,
) -> Tensor:
    """Apply a dense layer in which each block of outputs sees the blocks of inputs before it, or also its own."""
    width, mask = depth(inputs), np.zeros((depth(inputs), units), inputs.dtype.base_dtype.as_numpy_dtype)
    rows, columns = width // num_blocks, units // num_blocks
    for block in range(num_blocks):
        mask[block * rows : (block + 1) * rows, (block + exclusive) * columns :] = 1
    initializer = kernel_initializer or tf1.glorot_normal_initializer()

    def masked(shape: Sequence[int], dtype: Any = None, partition_info: object = None) -> Tensor:
        return mask * initializer(shape, dtype, partition_info)

    with tf1.name_scope(name, "masked_dense"):
        options.update(kernel_initializer=masked, kernel_constraint=lambda kernel: mask * kernel)
        return tf1.layers.dense(inputs, units, name=name, reuse=reuse, **options)


def masked_autoregressive_default_template(
    hidden_layers: Sequence[int],
    shift_only: bool = False,
    activation: Activation = tf1.nn.relu,
    log_scale_min_clip: float = -5.0,
    log_scale_max_clip: float = 3.0,
    log_scale_clip_gradient: bool = False,
    name: Name = None,
    **options: Any,
) -> Function:
    def network(x: Tensor) -> ShiftAndLogScale:
        width, shape = depth(x), x.shape.as_list() if x.shape.is_fully_defined() else tf1.shape(x)
        hidden = x[None] if x.shape.ndims == 1 else x
        for index, units in enumerate(hidden_layers):
            hidden = masked_dense(hidden, units, width, index == 0, activation=activation, **options)
        outputs = masked_dense(hidden, width if shift_only else 2 * width, width, **options)
        if shift_only:
            return tf1.reshape(outputs, shape), None
        shift, log_scale = tf1.unstack(tf1.reshape(outputs, tf1.concat([shape, [2]], axis=0)), 2, -1)
        clipped = tf1.clip_by_value(log_scale, log_scale_min_clip, log_scale_max_clip)
        return shift, clipped if log_scale_clip_gradient else log_scale + tf1.stop_gradient(clipped - log_scale)

    return tf1.make_template(name or "masked_autoregressive_default_template", network)


def real_nvp_default_template(
    hidden_layers: Sequence[int],
    shift_only: bool = False,
    activation: Activation = tf1.nn.relu,
    name: Name = None,
    **options: Any,
) -> Function:
    def network(x: Tensor, output_units: int) -> ShiftAndLogScale:
        for units in hidden_layers:
            x = tf1.layers.dense(x, units, activation, **options)
        x = tf1.layers.dense(x, output_units if shift_only else 2 * output_units, **options)
        return (x, None) if shift_only else tuple(tf1.split(x, 2, axis=-1))

    return tf1.make_template("real_nvp_default_template", network)
