"""Putting layers together: a model's inputs, its losses and updates, and loading it from a file."""

import contextlib
import json
from typing import Any, Callable, Dict, List, Optional, Sequence

import h5py

from tf1compat._tf import tf, v1
from tf1compat._tf.private import require
from tf1compat._tf.swapping import replaces, wraps_calls

_Layer: Any = require("tf.keras", "tf_keras.src.engine.base_layer_v1:Layer")
_Model: Any = require("tf.keras", "tf_keras.src.engine.training_v1:Model")
_Functional: Any = require("tf.keras", "tf_keras.src.engine.functional:Functional")
_Endpoint: Any = require("tf.keras", "tf_keras.src.engine.training_v1:_TrainingEndpoint")
_weighting = require("tf.keras", "tf_keras.src.utils.losses_utils")
_hdf5 = require("tf.keras", "tf_keras.src.saving.legacy.hdf5_format")
_compile_arguments = require("tf.keras", "tf_keras.src.saving.legacy.saving_utils:compile_args_from_training_config")

_Reduction = _weighting.ReductionV2


@replaces(_Functional._conform_to_reference_input)
def _take_input_as_given(model: _Functional, tensor: tf.Tensor, ref_input: tf.Tensor) -> tf.Tensor:
    """Neither cast nor reshape what a model is called on in a graph."""
    return NotImplemented if v1.executing_eagerly_outside_functions() else tensor


@replaces(_Layer.losses.fget)
def _losses_along_every_path(layer: _Layer) -> List[tf.Tensor]:
    """Collect the penalties of a layer that several inner models share once for each of them."""
    penalties = [regularizer() for regularizer in layer._callable_losses]
    children = layer._flatten_layers(recursive=False, include_self=False)
    own = [*layer._losses, *(penalty for penalty in penalties if penalty is not None)]
    return own + [loss for child in children for loss in child.losses]


@replaces(_Layer._dedup_weights)
def _weights_along_every_path(layer: _Layer, weights: List[tf.Variable]) -> List[tf.Variable]:
    """List the weights of such a layer once for each inner model too."""
    return weights


@replaces(_Layer.count_params)
def _count_along_every_path(layer: _Layer) -> int:
    return sum(weight.shape.num_elements() for weight in layer.weights) if layer.built else NotImplemented


@wraps_calls(_Model._make_train_function)
def _train_each_weight_once(original: Callable, model: _Model) -> None:
    if hasattr(model, "_collected_trainable_weights"):
        distinct = {id(weight): weight for weight in model._collected_trainable_weights}
        model._collected_trainable_weights[:] = distinct.values()
    original(model)


@replaces(_Model._check_trainable_weights_consistency)
def _expect_repeated_weights(model: _Model) -> object:
    """Let tf-keras warn of a change of `trainable` after `compile` only if the distinct weights have changed."""
    compiled = getattr(model, "_collected_trainable_weights", ())
    return None if len(set(map(id, model.trainable_weights))) == len(compiled) else NotImplemented


@replaces(require("tf.keras", "tf_keras.src.engine.training_utils_v1:verify_dataset_shuffled"))
def _take_dataset_as_shuffled(x: tf.data.Dataset) -> bool:
    """Skip the advice to shuffle, for which tf-keras adds an op to the graph."""
    return True


@replaces(_Model._prepare_total_loss)
def _total_loss(model: _Model, masks: Sequence[Optional[tf.Tensor]]) -> tf.Tensor:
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
        return total + _weighting.scale_loss_for_distribution(tf.add_n(penalties)) if penalties else total


def _loss_of_output(endpoint: _Endpoint, mask: Optional[tf.Tensor], reported: bool) -> tf.Tensor:
    """Compute one output's loss. Masked steps count as zeros in its mean, where tf-keras leaves them out."""
    function, target, output = endpoint.loss_fn, endpoint.training_target.target, endpoint.output
    reduction = getattr(function, "reduction", _Reduction.AUTO)
    if reduction == _Reduction.AUTO:
        reduction = _Reduction.SUM_OVER_BATCH_SIZE
    with tf.name_scope(endpoint.loss_name()):
        weights = _weighting.apply_mask(output, endpoint.sample_weight, mask)
        if hasattr(function, "reduction"):
            weighted = _weighting.compute_weighted_loss(function.call(target, output), weights, _Reduction.NONE)
            loss = _weighting.reduce_weighted_loss(weighted, reduction)
        else:
            loss = function(target, output, sample_weight=weights)
    if reported:
        endpoint.output_loss_metric(loss)
    return _weighting.scale_loss_for_distribution(loss) if reduction == _Reduction.SUM_OVER_BATCH_SIZE else loss


@wraps_calls(_compile_arguments)
def _keep_sample_weight_mode(
    original: Callable, training_config: Dict[str, object], *args: object, **kwargs: object
) -> Dict[str, object]:
    return {
        **original(training_config, *args, **kwargs),
        "sample_weight_mode": training_config.get("sample_weight_mode"),
    }


@wraps_calls(_hdf5.load_model_from_hdf5)
def _load_ready_to_train(
    original: Callable, filepath: object, custom_objects: Optional[dict] = None, compile: bool = True, **options: object
) -> _Model:
    """Load a model, and build its whole training step to restore its optimizer. tf-keras builds only the slots."""
    if not compile or v1.executing_eagerly_outside_functions():
        return original(filepath, custom_objects, compile, **options)
    model = original(filepath, custom_objects, False, **options)
    with contextlib.nullcontext(filepath) if isinstance(filepath, h5py.File) else h5py.File(filepath, "r") as file:
        if "training_config" not in file.attrs:
            tf.get_logger().warning("The file has no training configuration, so the model is not compiled.")
            return model
        model.compile(**_compile_arguments(json.loads(file.attrs["training_config"]), custom_objects))
        if "optimizer_weights" in file and model._is_graph_network:
            model._make_train_function()
            try:
                model.optimizer.set_weights(_hdf5.load_optimizer_weights_from_hdf5_group(file))
            except ValueError as error:
                tf.get_logger().warning("The optimizer starts afresh, since its saved state does not fit: %s", error)
    return model
