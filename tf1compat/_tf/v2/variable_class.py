"""`isinstance(v, tf.Variable)` for every variable, as in TensorFlow 1."""

from tf1compat._tf import v1
from tf1compat._tf.private import require


def adopt_resource_variables() -> None:
    """TensorFlow 2 moved them out from under the v1 class, which is what old code knows as `tf.Variable`."""
    v1.Variable.register(require("tf.Variable", "tensorflow.python.ops.resource_variable_ops:BaseResourceVariable"))
