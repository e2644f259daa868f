"""Calls of `tf.keras` whose keywords or defaults are different in Keras 3."""

from typing import Dict

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.context import Context

_RENAMED = {"lr": "learning_rate", "input_length": None, "implementation": None, "batch_input_shape": "batch_shape"}
_OLD_DEFAULTS: Dict[str, Dict[str, str]] = {
    "keras.layers.GRU": {"recurrent_activation": '"hard_sigmoid"', "reset_after": "False"},
    "keras.layers.LSTM": {"recurrent_activation": '"hard_sigmoid"'},
    "keras.layers.SimpleRNN": {},
}


def modernize(context: Context, name: str, original: cst.Call, updated: cst.Call) -> cst.Call:
    call = OldCall(original, updated, ())
    added = {key: syntax.expression(value) for key, value in _OLD_DEFAULTS.get(name, {}).items() if key not in call}
    if "recurrent_activation" in added:
        # Keras 3's hard sigmoid has another slope.
        added["recurrent_activation"] = syntax.expression(context.refer("support.hard_sigmoid"))
    renamed = {key: new for key, new in _RENAMED.items() if key in call.names}
    if name == "keras.layers.LeakyReLU":
        renamed["alpha"] = "negative_slope"
    return call.rebuilt(updated.func, renamed, **added) if added or renamed else updated
