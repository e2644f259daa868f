"""Callbacks that stop, save or log at other times in tf-keras."""

from typing import Any, Callable, Dict, Optional

from tf1compat._tf.private import require
from tf1compat._tf.swapping import replaces, wraps_calls

_callbacks: Any = require("tf.keras", "tf_keras.src.callbacks")

Logs = Optional[Dict[str, float]]


@wraps_calls(_callbacks.EarlyStopping.__init__)
def _maximize_any_accuracy(
    original: Callable,
    callback: _callbacks.EarlyStopping,
    monitor: str = "val_loss",
    min_delta: float = 0,
    patience: int = 0,
    verbose: int = 0,
    mode: str = "auto",
    *args: object,
    **kwargs: object,
) -> None:
    """Maximize a quantity with "acc" anywhere in its name and minimize any other, AUC included."""
    if mode not in ("min", "max"):
        mode = "max" if "acc" in monitor else "min"
    original(callback, monitor, min_delta, patience, verbose, mode, *args, **kwargs)


@wraps_calls(_callbacks.EarlyStopping.on_train_begin)
def _start_from_baseline(original: Callable, callback: _callbacks.EarlyStopping, logs: Logs = None) -> None:
    best_weights = callback.best_weights
    original(callback, logs)
    callback.best_weights = best_weights
    if callback.baseline is not None:
        callback.best = callback.baseline


@replaces(_callbacks.EarlyStopping.on_epoch_end)
def _restore_only_when_stopping(callback: _callbacks.EarlyStopping, epoch: int, logs: Logs = None) -> None:
    """Stop when patience runs out, and only then go back to the best weights. tf-keras always ends on them."""
    current = callback.get_monitor_value(logs)
    if current is None:
        return
    if callback._is_improvement(current, callback.best):
        callback.best, callback.wait = current, 0
        if callback.restore_best_weights:
            callback.best_weights = callback.model.get_weights()
        return
    callback.wait += 1
    if callback.wait >= callback.patience:
        callback.stopped_epoch, callback.model.stop_training = epoch, True
        if callback.restore_best_weights and callback.best_weights is not None:
            callback.model.set_weights(callback.best_weights)


@replaces(_callbacks.EarlyStopping.on_train_end)
def _keep_last_weights(callback: _callbacks.EarlyStopping, logs: Logs = None) -> None:
    if callback.stopped_epoch and callback.verbose:
        print(f"Epoch {callback.stopped_epoch + 1:05d}: early stopping")


@wraps_calls(_callbacks.History.on_train_begin)
def _start_a_new_history(original: Callable, callback: _callbacks.History, logs: Logs = None) -> None:
    original(callback, logs)
    callback.history = {}


@replaces(_callbacks.ModelCheckpoint.on_train_batch_end)
def _save_by_examples(callback: _callbacks.ModelCheckpoint, batch: int, logs: Logs = None) -> None:
    """Count a numeric `save_freq` in examples. tf-keras counts it in batches."""
    callback.on_batch_end(batch, logs)
    if callback.save_freq != "epoch":
        callback._examples_unsaved = getattr(callback, "_examples_unsaved", 0) + (logs or {}).get("size", 1)
        if callback._examples_unsaved >= callback.save_freq:
            callback._save_model(callback._current_epoch, batch, logs)
            callback._examples_unsaved = 0


@wraps_calls(_callbacks.ModelCheckpoint._save_model)
def _save_weights_of_subclass(
    original: Callable, callback: _callbacks.ModelCheckpoint, *args: object, **kwargs: object
) -> None:
    """Save only the weights of a subclassed model, which has no configuration to save."""
    if not callback.model._is_graph_network and type(callback.model).__name__ != "Sequential":
        callback.save_weights_only = True
    original(callback, *args, **kwargs)


@wraps_calls(_callbacks.CSVLogger.on_epoch_end)
def _log_given_columns(original: Callable, callback: _callbacks.CSVLogger, epoch: int, logs: Logs = None) -> None:
    """Write the columns that the first epoch has. tf-keras adds empty ones for validation."""
    if callback.keys is None:
        callback.keys = sorted(logs or {})
    original(callback, epoch, logs)
