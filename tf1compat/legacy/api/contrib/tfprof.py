"""`tf.contrib.tfprof.model_analyzer`, the forerunner of `tf.profiler`."""

from typing import Any

from tf1compat.legacy.namespace import tf1
from tf1compat.signatures import OldSignature, wrapped

__all__ = ["FLOAT_OPS_OPTIONS", "PRINT_ALL_TIMING_MEMORY", "TRAINABLE_VARS_PARAMS_STAT_OPTIONS", "print_model_analysis"]

_options: Any = tf1.profiler.ProfileOptionBuilder

TRAINABLE_VARS_PARAMS_STAT_OPTIONS = _options.trainable_variables_parameter()
FLOAT_OPS_OPTIONS = _options.float_operation()
PRINT_ALL_TIMING_MEMORY = _options.time_and_memory()

_SIGNATURE = OldSignature(
    renamed={"tfprof_cmd": "cmd", "tfprof_options": "options"}, defaults={"options": TRAINABLE_VARS_PARAMS_STAT_OPTIONS}
)
print_model_analysis = wrapped(tf1.profiler.profile, _SIGNATURE)
