"""`tf.keras.layers.Layer`: default names and seeds, and how a layer collects weights, losses and updates."""

import re
from typing import Any, List, Optional

import numpy as np

from tf1compat import changes
from tf1compat._tf import tf
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat._tf.v2.keras import BaseRandomLayer, backend, layers, to_snake_case
from tf1compat._tf.v2.keras_ops import BatchNormalizationBase, GraphLayer
from tf1compat.aliases import Function, Layer, Nested, Operation, Tensor, Variable
from tf1compat.legacy.api.keras.members import restore_member
from tf1compat.signatures import OldSignature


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
