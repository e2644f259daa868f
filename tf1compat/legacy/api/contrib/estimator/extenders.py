"""The functions of `tf.contrib.estimator` that wrap an optimizer, a model function or an estimator."""

from typing import Any, Dict, Optional, Sequence, Union

from tf1compat._tf import tf
from tf1compat.aliases import Function, Nested, Operation, Optimizer, TensorLike
from tf1compat.errors import UnsupportedError, UsageError
from tf1compat.legacy.api.contrib.opt.base import GradientPairs, OptimizerWrapper
from tf1compat.legacy.namespace import tf1
from tf1compat.signatures import OldSignature

#: A `tf.estimator.Estimator`.
CoreEstimator = Any


class TowerOptimizer(OptimizerWrapper):
    """An optimizer around another. With the one tower that `replicate_model_fn` builds, it changes nothing."""

    def __init__(self, optimizer_or_optimizer_fn: Union[Optimizer, Function]) -> None:
        optimizer = optimizer_or_optimizer_fn() if callable(optimizer_or_optimizer_fn) else optimizer_or_optimizer_fn
        super().__init__(optimizer, optimizer.get_name())

    def apply_gradients(self, *args: Any, **kwargs: Any) -> Operation:
        return self._opt.apply_gradients(*args, **kwargs)


class _ClippingOptimizer(TowerOptimizer):
    def __init__(self, optimizer: Optimizer, clip_norm: TensorLike) -> None:
        super().__init__(optimizer)
        self._clip_norm = clip_norm

    def apply_gradients(self, grads_and_vars: GradientPairs, *args: Any, **kwargs: Any) -> Operation:
        gradients, variables = zip(*grads_and_vars)
        clipped, _ = tf1.clip_by_global_norm(gradients, self._clip_norm)
        return super().apply_gradients(list(zip(clipped, variables)), *args, **kwargs)


def clip_gradients_by_norm(optimizer: Optimizer, clip_norm: TensorLike) -> Optimizer:
    return _ClippingOptimizer(optimizer, clip_norm)


def replicate_model_fn(
    model_fn: Function, loss_reduction: Optional[str] = None, devices: Optional[Sequence[str]] = None
) -> Function:
    if len(devices or tf.config.list_physical_devices("GPU")) > 1:
        raise UnsupportedError(
            "tf.contrib.estimator.replicate_model_fn works on one device only. "
            "For more, use tf.estimator.RunConfig(train_distribute=tf.distribute.MirroredStrategy())."
        )
    return model_fn


def forward_features(
    estimator: CoreEstimator,
    keys: Union[str, Sequence[str], None] = None,
    sparse_default_values: Optional[Dict[str, object]] = None,
) -> CoreEstimator:
    """Return an estimator whose predictions also hold the features named by `keys`, or all of them."""
    names = [keys] if isinstance(keys, str) else keys

    def model_fn(features: Nested, labels: Nested, mode: str, config: object) -> object:
        spec = estimator.model_fn(features, labels, mode, config)
        if spec.predictions is None:
            return spec
        forwarded = {}
        for key in names or features:
            if key not in features or key in spec.predictions:
                raise UsageError(f"cannot forward {key!r}: it must be among the features and not among the predictions")
            value = features[key]
            if isinstance(value, tf.SparseTensor):
                value = tf.sparse.to_dense(value, (sparse_default_values or {})[key])
            forwarded[key] = value
        exported = tf1.estimator.export.PredictOutput
        outputs = {
            name: exported({**output.outputs, **forwarded}) if isinstance(output, exported) else output
            for name, output in (spec.export_outputs or {}).items()
        }
        return spec._replace(predictions={**spec.predictions, **forwarded}, export_outputs=outputs or None)

    return tf1.estimator.Estimator(model_fn, estimator.model_dir, estimator.config)


def export_all_saved_models(estimator: CoreEstimator, *args: Any, **kwargs: Any) -> bytes:
    return estimator.experimental_export_all_saved_models(*args, **kwargs)


def export_saved_model_for_mode(
    estimator: CoreEstimator, export_dir_base: str, input_receiver_fn: Function, *args: Any, **kwargs: Any
) -> bytes:
    options = OldSignature("assets_extra as_text checkpoint_path mode").keywords(args, kwargs)
    receivers = {options.pop("mode", "infer"): input_receiver_fn}
    return export_all_saved_models(estimator, export_dir_base, receivers, **options)
