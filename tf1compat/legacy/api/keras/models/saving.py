"""Saving a model, and loading it from an HDF5 file."""

import contextlib
import json
from typing import Any, Optional

import h5py

from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat._tf.v2.keras import GraphModel, compile_arguments, hdf5_format, legacy_save_model, save_model
from tf1compat.aliases import Function

replaces(save_model, why="Write HDF5 to a .keras file, where tf-keras writes a zip archive.")(legacy_save_model)


@wraps_calls(compile_arguments)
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
        model.compile(**compile_arguments(json.loads(file.attrs["training_config"]), custom_objects))
        if "optimizer_weights" in file and model._is_graph_network:
            model._make_train_function()
            try:
                model.optimizer.set_weights(hdf5_format.load_optimizer_weights_from_hdf5_group(file))
            except ValueError as error:
                tf.get_logger().warning("The optimizer starts afresh, since its saved state does not fit: %s", error)
    return model
