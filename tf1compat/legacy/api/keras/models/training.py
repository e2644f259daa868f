"""A model's inputs, its total loss, and the weights that it trains."""

from typing import Optional, Sequence

import numpy as np
from tf_keras import Sequential

from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat._tf.v2.keras import Functional, GraphModel, TrainingEndpoint, losses_utils, training_utils_v1
from tf1compat.aliases import Function, Nested, Tensor
from tf1compat.legacy.api.keras.members import restore_member

_Reduction = losses_utils.ReductionV2


@replaces(Functional._conform_to_reference_input)
def take_input_as_given(model: Functional, tensor: Tensor, ref_input: Tensor) -> Tensor:
    """Neither cast nor reshape what a model is called on in a graph."""
    return NotImplemented if v1.executing_eagerly_outside_functions() else tensor


@wraps_calls(GraphModel._make_train_function)
def train_each_weight_once(original: Function, model: GraphModel) -> None:
    """Train a weight once, though a model lists it once for each inner model that shares it."""
    if hasattr(model, "_collected_trainable_weights"):
        distinct = {id(weight): weight for weight in model._collected_trainable_weights}
        model._collected_trainable_weights[:] = distinct.values()
    original(model)


@replaces(GraphModel._check_trainable_weights_consistency)
def expect_repeated_weights(model: GraphModel) -> object:
    """Let tf-keras warn of a change of `trainable` after `compile` only if the distinct weights have changed."""
    compiled = getattr(model, "_collected_trainable_weights", ())
    return None if len(set(map(id, model.trainable_weights))) == len(compiled) else NotImplemented


@replaces(training_utils_v1.verify_dataset_shuffled)
def take_dataset_as_shuffled(x: tf.data.Dataset) -> bool:
    """Skip the advice to shuffle, for which tf-keras adds an op to the graph."""
    return True


@replaces(GraphModel._prepare_total_loss)
def total_loss(model: GraphModel, masks: Sequence[Optional[Tensor]]) -> Tensor:
    """Add up the outputs' losses and the penalties with `+`, which broadcasts."""
    total = None
    with tf.name_scope("loss"):
        for endpoint, mask in zip(model._training_endpoints, masks):
            if not endpoint.should_skip_target():
                term = endpoint.loss_weight * _loss_of_output(endpoint, mask, reported=len(model.outputs) > 1)
                total = term if total is None else total + term
        if total is None:
            if not model.losses:
                raise ValueError("The model has nothing to optimize: give compile() a loss, or call add_loss().")
            total = 0.0
        penalties = model.get_losses_for(None) + model.get_losses_for(model.inputs)
        return total + losses_utils.scale_loss_for_distribution(tf.add_n(penalties)) if penalties else total


def _loss_of_output(endpoint: TrainingEndpoint, mask: Optional[Tensor], reported: bool) -> Tensor:
    """Compute one output's loss. Masked steps count as zeros in its mean, where tf-keras leaves them out."""
    function, target, output = endpoint.loss_fn, endpoint.training_target.target, endpoint.output
    reduction = getattr(function, "reduction", _Reduction.AUTO)
    if reduction == _Reduction.AUTO:
        reduction = _Reduction.SUM_OVER_BATCH_SIZE
    with tf.name_scope(endpoint.loss_name()):
        weights = losses_utils.apply_mask(output, endpoint.sample_weight, mask)
        if hasattr(function, "reduction"):
            weighted = losses_utils.compute_weighted_loss(function.call(target, output), weights, _Reduction.NONE)
            loss = losses_utils.reduce_weighted_loss(weighted, reduction)
        else:
            loss = function(target, output, sample_weight=weights)
    if reported:
        endpoint.output_loss_metric(loss)
    return losses_utils.scale_loss_for_distribution(loss) if reduction == _Reduction.SUM_OVER_BATCH_SIZE else loss


def predict_proba(model: Sequential, x: Nested, batch_size: int = 32, verbose: int = 0) -> np.ndarray:
    return model.predict(x, batch_size=batch_size, verbose=verbose)


def predict_classes(model: Sequential, x: Nested, batch_size: int = 32, verbose: int = 0) -> np.ndarray:
    scores = predict_proba(model, x, batch_size, verbose)
    return scores.argmax(axis=-1) if scores.shape[-1] > 1 else (scores > 0.5).astype("int32")


restore_member(Sequential, "predict_proba", predict_proba)
restore_member(Sequential, "predict_classes", predict_classes)
