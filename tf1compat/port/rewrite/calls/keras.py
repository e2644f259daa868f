"""Calls of `tf.keras` whose keywords or defaults are different in Keras 3."""

import re
from typing import Dict, Optional

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Node, Object, Role, of_type
from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.context import Context
from tf1compat.port.syntax import Expression

_RENAMED: Dict[str, Optional[str]] = {
    "lr": "learning_rate",
    "batch_input_shape": "batch_shape",
    "input_length": None,
    "implementation": None,
    "fused": None,
}
_RENAMED_IN: Dict[str, Dict[str, Optional[str]]] = {
    "keras.layers.LeakyReLU": {"alpha": "negative_slope"},
    "keras.callbacks.TensorBoard": {"batch_size": None},
}
_OLD_DEFAULTS: Dict[str, Dict[str, str]] = {
    "keras.layers.GRU": {"recurrent_activation": "support.hard_sigmoid", "reset_after": "False"},
    "keras.layers.GRUCell": {"recurrent_activation": "support.hard_sigmoid", "reset_after": "False"},
    "keras.layers.LSTM": {"recurrent_activation": "support.hard_sigmoid"},
    "keras.layers.LSTMCell": {"recurrent_activation": "support.hard_sigmoid"},
    "keras.layers.ConvLSTM2D": {"recurrent_activation": "support.hard_sigmoid"},
}
_DEFAULT_RATES = {"SGD": "0.01"}
_GENERATOR_OPTIONS: Dict[str, Optional[str]] = {
    "generator": "x",
    "workers": None,
    "use_multiprocessing": None,
    "max_queue_size": None,
}
#: The methods of a model that the support module has as functions.
_MODEL_FUNCTIONS = ("save_weights", "load_weights", "train_on_batch", "test_on_batch")


def modernize(context: Context, name: str, original: cst.Call, updated: cst.Call) -> cst.Call:
    is_optimizer = name.startswith("keras.optimizers.")
    call = OldCall(original, updated, ["learning_rate"] if is_optimizer else ())
    added = {
        key: syntax.expression(context.refer(value) if "." in value else value)
        for key, value in _OLD_DEFAULTS.get(name, {}).items()
        if key not in call
    }
    renamed = {key: new for key, new in {**_RENAMED, **_RENAMED_IN.get(name, {})}.items() if key in call.names}
    if is_optimizer and "decay" in call.names:
        rate = (
            call["lr"]
            if "lr" in call
            else call.get("learning_rate", _DEFAULT_RATES.get(name.rpartition(".")[2], "0.001"))
        )
        added["learning_rate"] = context.call("support.decaying", rate, call["decay"])
        renamed.update(lr=None, learning_rate=None, decay=None)
    return call.rebuilt(updated.func, renamed, len(original.args), **added) if added or renamed else updated


def method_call(context: Context, original: cst.Call, updated: cst.Call) -> Expression:
    """Rewrite a call of a method of a Keras model or layer."""
    assert isinstance(updated.func, cst.Attribute) and isinstance(original.func, cst.Attribute)
    method, owner, value = updated.func.attr.value, updated.func.value, context.facts.values[original.func.value]
    is_own = any(
        made.is_instance and (made.derives_from("Layer") or made.derives_from("Model"))
        for made in of_type(value, Object)
    )
    if (
        not is_own
        and not any(made.role is Role.LAYER for made in of_type(value, Node))
        and method not in ("add_weight", "add_variable")
    ):
        return updated
    if method in ("add_weight", "add_variable"):
        call = OldCall(original, updated, ("name", "shape", "dtype", "initializer", "regularizer", "trainable"))
        return call.rebuilt(updated.func.with_changes(attr=cst.Name("add_weight")), {})
    if method in _MODEL_FUNCTIONS:
        return updated.with_changes(
            func=syntax.expression(context.refer(f"support.{method}")), args=[cst.Arg(owner), *updated.args]
        )
    if method.endswith("_generator"):
        call = OldCall(
            original,
            updated,
            ("generator", "steps_per_epoch", "epochs") if method.startswith("fit") else ("generator", "steps"),
        )
        return call.rebuilt(updated.func.with_changes(attr=cst.Name(method.partition("_")[0])), _GENERATOR_OPTIONS, 1)
    if method == "compile":
        return _with_old_metric_names(updated)
    if method == "predict_classes":
        return syntax.expression(
            "{scores}.argmax(-1)", scores=updated.with_changes(func=updated.func.with_changes(attr=cst.Name("predict")))
        )
    return updated.with_changes(func=owner) if method == "apply" else updated


def _with_old_metric_names(call: cst.Call) -> cst.Call:
    """Ask for "acc", which is what the history called "accuracy"."""
    arguments = [
        given.with_changes(
            value=cst.parse_expression(re.sub(r"""(["'])accuracy\1""", r"\1acc\1", syntax.code(given.value)))
        )
        if given.keyword and given.keyword.value == "metrics"
        else given
        for given in call.args
    ]
    return call.with_changes(args=arguments)
