"""Keras's optimizers."""

from typing import Any, Callable, Dict, List, Optional, Tuple

from tf1compat._tf import tf
from tf1compat._tf.private import require
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat.changes import KERAS_OPTIMIZERS_REWRITTEN

_Optimizer: Any = require("tf.keras", "tf_keras.src.optimizers.legacy.optimizer_v2:OptimizerV2")
_Adagrad = require("tf.keras", "tf_keras.src.optimizers.legacy.adagrad:Adagrad")
_Ftrl: Any = require("tf.keras", "tf_keras.src.optimizers.legacy.ftrl:Ftrl")
_first_generation: Any = require("tf.keras", "tf_keras.src.optimizers.optimizer_v1")

GradientsAndVariables = List[Tuple[Optional[tf.Tensor], tf.Variable]]


@replaces(require("tf.keras", "tf_keras.src.optimizers:deserialize"), before=KERAS_OPTIMIZERS_REWRITTEN)
def _first_generation_by_name(config: dict, *args: object, **kwargs: object) -> _first_generation.Optimizer:
    classes = {kind.__name__.lower(): kind for kind in _first_generation.Optimizer.__subclasses__()}
    kind = classes.get(config["class_name"].lower())
    return NotImplemented if kind is None else kind.from_config(config["config"])


@wraps_calls(_Adagrad.from_config.__func__)
def _adagrad_by_name_starts_at_zero(
    original: Callable, cls: type, config: Dict[str, object], **options: object
) -> object:
    return original(cls, {"initial_accumulator_value": 0.0, **config}, **options)


@wraps_calls(_Ftrl.__init__)
def _ftrl_without_beta(original: Callable, optimizer: _Ftrl, *args: object, **kwargs: object) -> None:
    """Keep `beta` out of the variables, since old checkpoints don't have it. A function gets no variable."""
    original(optimizer, *args, **kwargs)
    beta = optimizer._hyper["beta"]
    optimizer._hyper["beta"] = lambda: beta


@wraps_calls(_Optimizer._decayed_lr)
def _decay_by_its_variable(original: Callable, optimizer: _Optimizer, var_dtype: tf.DType) -> tf.Tensor:
    """Read the decay from its variable, which a program may set. tf-keras goes by the initial value."""
    if not optimizer._initial_decay:
        return original(optimizer, var_dtype)
    rate = optimizer._get_hyper("learning_rate", var_dtype)
    if callable(rate):
        rate = tf.cast(rate(tf.cast(optimizer.iterations, var_dtype)), var_dtype)
    steps = tf.cast(optimizer.iterations, var_dtype)
    return rate / (1.0 + optimizer._get_hyper("decay", var_dtype) * steps)


@replaces(_Optimizer._aggregate_gradients)
def _nothing_to_aggregate(optimizer: _Optimizer, grads_and_vars: GradientsAndVariables) -> GradientsAndVariables:
    return NotImplemented if tf.distribute.has_strategy() else grads_and_vars


# Gradients were clipped where they were computed, and by norm first. `apply_gradients` took them as they came.


@replaces(_Optimizer._transform_gradients)
def _apply_unclipped(optimizer: _Optimizer, grads_and_vars: GradientsAndVariables) -> GradientsAndVariables:
    return grads_and_vars


@wraps_calls(_Optimizer.get_gradients)
def _get_clipped(original: Callable, optimizer: _Optimizer, *args: object, **kwargs: object) -> List[tf.Tensor]:
    gradients = original(optimizer, *args, **kwargs)
    with tf.name_scope(f"{optimizer._name}/gradients"):
        return _clipped(optimizer, gradients)


@wraps_calls(_Optimizer._get_gradients)
def _tape_clipped(original: Callable, optimizer: _Optimizer, *args: object, **kwargs: object) -> GradientsAndVariables:
    pairs = original(optimizer, *args, **kwargs)
    return list(zip(_clipped(optimizer, [gradient for gradient, _ in pairs]), [variable for _, variable in pairs]))


def _clipped(optimizer: _Optimizer, gradients: List[tf.Tensor]) -> List[tf.Tensor]:
    if optimizer.clipnorm is not None:
        gradients = [tf.clip_by_norm(gradient, optimizer.clipnorm) for gradient in gradients]
    if optimizer.clipvalue is not None:
        gradients = [tf.clip_by_value(gradient, -optimizer.clipvalue, optimizer.clipvalue) for gradient in gradients]
    return gradients
