"""`tf.keras.models`: a model's inputs, total loss and trained weights, and how it is saved, loaded and cloned."""

import contextlib
import json
from typing import Any, Dict, List, Optional, Sequence

import h5py
import numpy as np
from tf_keras import Input, Model, Sequential, backend

from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import before_call, replaces, wraps_calls
from tf1compat._tf.v2 import keras as private
from tf1compat._tf.v2.keras import Functional, GraphModel, TrainingEndpoint, cloning, hdf5_format, losses_utils
from tf1compat.aliases import Function, Nested, Tensor
from tf1compat.patching import restore_member

_Reduction = losses_utils.ReductionV2


@replaces(Functional._conform_to_reference_input)
def take_input_as_given(model: Functional, tensor: Tensor, ref_input: Tensor) -> Tensor:
    """Neither cast nor reshape what a model is called on in a graph."""
    return NotImplemented if v1.executing_eagerly_outside_functions() else tensor


@before_call(GraphModel._make_train_function)
def train_each_weight_once(model: GraphModel) -> None:
    """Train a weight once, though a model lists it once for each inner model that shares it."""
    if hasattr(model, "_collected_trainable_weights"):
        distinct = {id(weight): weight for weight in model._collected_trainable_weights}
        model._collected_trainable_weights[:] = distinct.values()


@replaces(GraphModel._check_trainable_weights_consistency)
def expect_repeated_weights(model: GraphModel) -> object:
    """Let tf-keras warn of a change of `trainable` after `compile` only if the distinct weights have changed."""
    compiled = getattr(model, "_collected_trainable_weights", ())
    return None if len(set(map(id, model.trainable_weights))) == len(compiled) else NotImplemented


@replaces(private.training_utils_v1.verify_dataset_shuffled)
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
    return classes_of(predict_proba(model, x, batch_size, verbose))


def classes_of(scores: np.ndarray) -> np.ndarray:
    return scores.argmax(axis=-1) if scores.shape[-1] > 1 else (scores > 0.5).astype("int32")


restore_member(Sequential, "predict_proba", predict_proba)
restore_member(Sequential, "predict_classes", predict_classes)


replaces(private.save_model, why="Write HDF5 to a .keras file, not a zip archive.")(private.legacy_save_model)


@wraps_calls(private.compile_arguments)
def keep_sample_weight_mode(original: Function, training_config: dict, *args: Any, **kwargs: Any) -> dict:
    """Compile a loaded model with its saved `sample_weight_mode`, which tf-keras drops."""
    arguments = original(training_config, *args, **kwargs)
    return {**arguments, "sample_weight_mode": training_config.get("sample_weight_mode")}


@wraps_calls(hdf5_format.load_model_from_hdf5)
def load_model_from_hdf5(
    original: Function, filepath: object, custom_objects: Optional[dict] = None, compile: bool = True, **options: Any
) -> GraphModel:
    """Load a model, and build its whole training step to restore its optimizer. tf-keras builds only the slots."""
    if not compile or v1.executing_eagerly_outside_functions():
        return original(filepath, custom_objects, compile, **options)
    model = original(filepath, custom_objects, False, **options)
    with contextlib.nullcontext(filepath) if isinstance(filepath, h5py.File) else h5py.File(filepath, "r") as file:
        if "training_config" not in file.attrs:
            tf.get_logger().warning("The file has no training configuration, so the model is not compiled.")
            return model
        model.compile(**private.compile_arguments(json.loads(file.attrs["training_config"]), custom_objects))
        if "optimizer_weights" in file and model._is_graph_network:
            model._make_train_function()
            try:
                model.optimizer.set_weights(hdf5_format.load_optimizer_weights_from_hdf5_group(file))
            except ValueError as error:
                tf.get_logger().warning("The optimizer starts afresh, since its saved state does not fit: %s", error)
    return model


@replaces(cloning._clone_functional_model)
def clone_functional_model(
    model: Functional, input_tensors: Nested = None, layer_fn: Optional[Function] = None
) -> Functional:
    """Call the new layers in the order in which the model runs its own. tf-keras's order gives them other seeds."""
    if v1.executing_eagerly_outside_functions() or not getattr(model, "_is_graph_network", False):
        return NotImplemented
    clone_layer = layer_fn or cloning._clone_layer
    # Each use of a tensor takes its counterpart off a list.
    counterparts: Dict[str, List[Tensor]] = {}

    def pair(originals: Nested, copies: Nested) -> None:
        for original, copy in zip(tf.nest.flatten(originals), tf.nest.flatten(copies)):
            counterparts[str(id(original))] = [copy] * model._tensor_usage_count[str(id(original))]

    inputs = _new_inputs(model, input_tensors)
    pair(model.inputs, inputs)
    clones, new_nodes = {}, []
    for depth in sorted(model._nodes_by_depth, reverse=True):
        for node in model._nodes_by_depth[depth]:
            if not node.is_input:
                if node.layer not in clones:
                    clones[node.layer] = clone_layer(node.layer)
                args, kwargs = node.map_arguments(counterparts)
                pair(node.outputs, clones[node.layer](*args, **kwargs))
                new_nodes.append(clones[node.layer].inbound_nodes[-1])
    outputs = [counterparts[str(id(output))].pop() for output in model.outputs]
    clone = Model(
        tf.nest.pack_sequence_as(model._nested_inputs, inputs),
        tf.nest.pack_sequence_as(model._nested_outputs, outputs),
        name=model.name,
    )
    # These compute what was given to add_loss and add_metric.
    ancillary = [layer for layer in clones.values() if layer not in clone.layers]
    if ancillary:
        cloning._insert_ancillary_layers(clone, ancillary, model.metrics_names, new_nodes)
    return clone


def _new_inputs(model: Functional, given: Nested) -> List[Tensor]:
    if given is None:
        return [Input(**layer.get_config()) for layer in model._input_layers]
    return [
        tensor if backend.is_keras_tensor(tensor) else Input(tensor=tensor, name=f"input_wrapper_for_{layer.name}")
        for layer, tensor in zip(model._input_layers, tf.nest.flatten(given))
    ]
