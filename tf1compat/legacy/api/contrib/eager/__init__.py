"""`tf.contrib.eager`, most of which moved into TensorFlow proper."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved, submodules

_GRADIENTS = """gradients_function implicit_gradients=implicit_grad implicit_value_and_gradients=implicit_val_and_grad
    value_and_gradients_function=val_and_grad_function"""
_CONTEXT = """ASYNC SYNC DEVICE_PLACEMENT_EXPLICIT DEVICE_PLACEMENT_SILENT DEVICE_PLACEMENT_WARN async_clear_error
    async_wait execution_mode num_gpus set_execution_mode"""
_NAMES = {
    **moved("", "tf", "GradientTape TensorSpec custom_gradient defun=function function py_func=py_function"),
    **moved("", "tf", "enable_eager_execution executing_eagerly in_eager_mode=executing_eagerly make_template"),
    **moved("", "tensorflow.python.eager.backprop", _GRADIENTS),
    **moved("", "tensorflow.python.eager.context", _CONTEXT),
    "Checkpoint": "tf.train.Checkpoint",
    "Checkpointable": "tensorflow.python.trackable.autotrackable:AutoTrackable",
    "EagerVariableStore": "tensorflow.python.ops.variable_scope:EagerVariableStore",
    "Iterator": iter,
    "Variable": "tensorflow.python.ops.resource_variable_ops:ResourceVariable",
}
_MODULES = {"": [".saver"], "metrics": [".metrics"], **submodules("python", "datasets saver tfe", "tf.contrib.eager")}
register(NameTable("contrib.eager", _NAMES, _MODULES))
