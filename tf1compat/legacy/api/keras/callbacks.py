"""`tf.keras.callbacks`: the ones that stop, save or log at other times in tf-keras."""

import inspect
from typing import Any, Dict, Optional

from tf_keras.callbacks import CSVLogger, EarlyStopping, History, ModelCheckpoint

from tf1compat._tf.swapping import before_call, replaces, wraps_calls
from tf1compat.aliases import Function

Logs = Optional[Dict[str, float]]


@wraps_calls(EarlyStopping.__init__)
def maximize_any_accuracy(original: Function, callback: EarlyStopping, *args: Any, **kwargs: Any) -> None:
    """Maximize a quantity with "acc" anywhere in its name and minimize any other, AUC included."""
    call = inspect.signature(original).bind(callback, *args, **kwargs)
    call.apply_defaults()
    if call.arguments["mode"] not in ("min", "max"):
        call.arguments["mode"] = "max" if "acc" in call.arguments["monitor"] else "min"
    original(*call.args, **call.kwargs)


@wraps_calls(EarlyStopping.on_train_begin)
def start_from_baseline(original: Function, callback: EarlyStopping, logs: Logs = None) -> None:
    """Take the baseline for the best value so far, and keep the best weights of an earlier `fit`."""
    best_weights = callback.best_weights
    original(callback, logs)
    callback.best_weights = best_weights
    if callback.baseline is not None:
        callback.best = callback.baseline


@replaces(EarlyStopping.on_epoch_end)
def restore_only_when_stopping(callback: EarlyStopping, epoch: int, logs: Logs = None) -> None:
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


@replaces(EarlyStopping.on_train_end)
def keep_last_weights(callback: EarlyStopping, logs: Logs = None) -> None:
    """Leave the weights as they are, where tf-keras goes back to the best ones."""
    if callback.stopped_epoch and callback.verbose:
        print(f"Epoch {callback.stopped_epoch + 1:05d}: early stopping")


@before_call(History.on_train_begin)
def start_new_history(callback: History, logs: Logs = None) -> None:
    """Start an empty history at each `fit`, where tf-keras adds to the one that it has."""
    callback.history = {}


@replaces(ModelCheckpoint.on_train_batch_end)
def save_by_examples(callback: ModelCheckpoint, batch: int, logs: Logs = None) -> None:
    """Count a numeric `save_freq` in examples. tf-keras counts it in batches."""
    callback.on_batch_end(batch, logs)
    if callback.save_freq != "epoch":
        callback._examples_unsaved = getattr(callback, "_examples_unsaved", 0) + (logs or {}).get("size", 1)
        if callback._examples_unsaved >= callback.save_freq:
            callback._save_model(callback._current_epoch, batch, logs)
            callback._examples_unsaved = 0


@before_call(ModelCheckpoint._save_model)
def save_weights_of_subclass(callback: ModelCheckpoint, *args: Any, **kwargs: Any) -> None:
    """Save only the weights of a subclassed model, which has no configuration to save."""
    if not callback.model._is_graph_network and type(callback.model).__name__ != "Sequential":
        callback.save_weights_only = True


@before_call(CSVLogger.on_epoch_end)
def log_given_columns(callback: CSVLogger, epoch: int, logs: Logs = None) -> None:
    """Write the columns that the first epoch has. tf-keras adds empty ones for validation."""
    if callback.keys is None:
        callback.keys = sorted(logs or {})
