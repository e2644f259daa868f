"""`tf.keras.optimizers`: their defaults, their variables and where they clip gradients."""

from typing import Any, Dict, List, Optional, Tuple

from tf_keras.optimizers.legacy import Adagrad, Ftrl, Optimizer

from tf1compat import changes
from tf1compat._tf import tf
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat._tf.v2.keras import deserialize_optimizer, optimizer_v1
from tf1compat.aliases import DType, Function, Tensor, Variable

GradientsAndVariables = List[Tuple[Optional[Tensor], Variable]]


@replaces(deserialize_optimizer, before=changes.KERAS_OPTIMIZERS_REWRITTEN)
def deserialize(config: dict, *args: Any, **kwargs: Any) -> optimizer_v1.Optimizer:
    """Look a name up among the first generation of optimizers."""
    classes = {cls.__name__.lower(): cls for cls in optimizer_v1.Optimizer.__subclasses__()}
    cls = classes.get(config["class_name"].lower())
    return NotImplemented if cls is None else cls.from_config(config["config"])


@wraps_calls(Adagrad.from_config.__func__)
def adagrad_from_config(original: Function, cls: type, config: Dict[str, object], **options: Any) -> object:
    """Start the accumulator of the optimizer "adagrad" at 0, where tf-keras starts it at 0.1."""
    return original(cls, {"initial_accumulator_value": 0.0, **config}, **options)


@wraps_calls(Ftrl.__init__)
def ftrl_without_beta(original: Function, optimizer: Ftrl, *args: Any, **kwargs: Any) -> None:
    """Make no variable for `beta`, which old checkpoints lack. An optimizer makes none for a function."""
    original(optimizer, *args, **kwargs)
    beta = optimizer._hyper["beta"]
    optimizer._hyper["beta"] = lambda: beta


@wraps_calls(Optimizer._decayed_lr)
def decayed_learning_rate(original: Function, optimizer: Optimizer, var_dtype: DType) -> Tensor:
    """Read the decay from its variable, which a program may set. tf-keras goes by the initial value."""
    if not optimizer._initial_decay:
        return original(optimizer, var_dtype)
    rate = optimizer._get_hyper("learning_rate", var_dtype)
    if callable(rate):
        rate = tf.cast(rate(tf.cast(optimizer.iterations, var_dtype)), var_dtype)
    steps = tf.cast(optimizer.iterations, var_dtype)
    return rate / (1.0 + optimizer._get_hyper("decay", var_dtype) * steps)


@replaces(Optimizer._aggregate_gradients)
def aggregate_gradients(optimizer: Optimizer, grads_and_vars: GradientsAndVariables) -> GradientsAndVariables:
    """Build no op to aggregate the gradients unless there is a distribution strategy."""
    return NotImplemented if tf.distribute.has_strategy() else grads_and_vars


@replaces(Optimizer._transform_gradients)
def apply_unclipped(optimizer: Optimizer, grads_and_vars: GradientsAndVariables) -> GradientsAndVariables:
    """Apply gradients as they come, where tf-keras clips them."""
    return grads_and_vars


@wraps_calls(Optimizer.get_gradients)
def get_gradients(original: Function, optimizer: Optimizer, *args: Any, **kwargs: Any) -> List[Tensor]:
    """Clip the gradients where they are computed."""
    gradients = original(optimizer, *args, **kwargs)
    with tf.name_scope(f"{optimizer._name}/gradients"):
        return _clipped(optimizer, gradients)


@wraps_calls(Optimizer._get_gradients)
def get_gradients_from_tape(
    original: Function, optimizer: Optimizer, *args: Any, **kwargs: Any
) -> GradientsAndVariables:
    """Clip the gradients where they are computed."""
    pairs = original(optimizer, *args, **kwargs)
    return list(zip(_clipped(optimizer, [gradient for gradient, _ in pairs]), [variable for _, variable in pairs]))


def _clipped(optimizer: Optimizer, gradients: List[Tensor]) -> List[Tensor]:
    """Clip by norm first, and then by value."""
    if optimizer.clipnorm is not None:
        gradients = [tf.clip_by_norm(gradient, optimizer.clipnorm) for gradient in gradients]
    if optimizer.clipvalue is not None:
        gradients = [tf.clip_by_value(gradient, -optimizer.clipvalue, optimizer.clipvalue) for gradient in gradients]
    return gradients
