"""The private modules that tf-slim is shown. Importing this loads Keras."""

from tf1compat._tf.private import require

array_ops = require("slim", "tensorflow.python.ops.array_ops")
control_flow_ops = require("slim", "tensorflow.python.ops.control_flow_ops")
ops = require("slim", "tensorflow.python.framework.ops")
variable_scope = require("slim", "tensorflow.python.ops.variable_scope")

convolutional = require("slim", "tf_keras.src.legacy_tf_layers.convolutional")
core = require("slim", "tf_keras.src.legacy_tf_layers.core")
normalization = require("slim", "tf_keras.src.legacy_tf_layers.normalization")
pooling = require("slim", "tf_keras.src.legacy_tf_layers.pooling")
