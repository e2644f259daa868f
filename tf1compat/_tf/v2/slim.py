"""The private modules that tf-slim is shown. Importing this loads Keras."""

from tf1compat._tf.private import require

array_ops = require("slim", ".ops.array_ops")
control_flow_ops = require("slim", ".ops.control_flow_ops")
ops = require("slim", ".framework.ops")
variable_scope = require("slim", ".ops.variable_scope")

convolutional = require("slim", "tf_keras.src.legacy_tf_layers.convolutional")
core = require("slim", "tf_keras.src.legacy_tf_layers.core")
normalization = require("slim", "tf_keras.src.legacy_tf_layers.normalization")
pooling = require("slim", "tf_keras.src.legacy_tf_layers.pooling")
