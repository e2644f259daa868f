"""The private names of tf-keras that are needed once old code uses `tf.keras`. Importing this loads Keras."""

from typing import Any

from tf1compat._tf.private import require

keras_v1: Any = require("tf.keras", "tf_keras.api._v1.keras")
keras_v2 = require("tf.estimator", "tf_keras.api._v2.keras")
layers: Any = keras_v1.layers

backend: Any = require("tf.keras", "tf_keras.src.backend")
base_rnn = require("tf.keras", "tf_keras.src.layers.rnn.base_rnn")
cloning = require("tf.keras", "tf_keras.src.models.cloning")
generic_utils = require("tf.keras", "tf_keras.src.utils.generic_utils")
hdf5_format = require("tf.keras", "tf_keras.src.saving.legacy.hdf5_format")
image: Any = require("tf.keras", "tf_keras.src.preprocessing.image")
lambda_layer = require("tf.keras", "tf_keras.src.layers.core.lambda_layer")
losses: Any = require("tf.keras", "tf_keras.src.losses")
losses_utils = require("tf.keras", "tf_keras.src.utils.losses_utils")
metrics_utils = require("tf.keras", "tf_keras.src.utils.metrics_utils")
optimizer_v1: Any = require("tf.keras", "tf_keras.src.optimizers.optimizer_v1")
stacked_rnn_cells = require("tf.keras", "tf_keras.src.layers.rnn.stacked_rnn_cells")
training_utils_v1 = require("tf.keras", "tf_keras.src.engine.training_utils_v1")

#: A model that is made in graph mode has this class as its base, in place of the public one.
GraphModel: Any = require("tf.keras", "tf_keras.src.engine.training_v1:Model")
BaseRandomLayer: Any = require("tf.keras", "tf_keras.src.engine.base_layer:BaseRandomLayer")
ConvLSTMCell: Any = require("tf.keras", "tf_keras.src.layers.rnn.base_conv_lstm:ConvLSTMCell")
ConvRNN: Any = require("tf.keras", "tf_keras.src.layers.rnn.base_conv_rnn:ConvRNN")
Functional: Any = require("tf.keras", "tf_keras.src.engine.functional:Functional")
GRUCell: Any = require("tf.keras", "tf_keras.src.layers.rnn.gru:GRUCell")
LSTMCell: Any = require("tf.keras", "tf_keras.src.layers.rnn.lstm:LSTMCell")
TrainingEndpoint: Any = require("tf.keras", "tf_keras.src.engine.training_v1:_TrainingEndpoint")

broadcast_weights = require("tf.keras", ".ops.weights_broadcast_ops:broadcast_weights")
compile_arguments = require("tf.keras", "tf_keras.src.saving.legacy.saving_utils:compile_args_from_training_config")
deprecation = require("Hiding deprecation notices", ".util.deprecation")
deserialize_optimizer = require("tf.keras", "tf_keras.src.optimizers:deserialize")
get_metric_object = require("tf.keras", "tf_keras.src.engine.compile_utils:MetricsContainer._get_metric_object")
legacy_save_model = require("tf.keras", "tf_keras.src.saving.legacy.save:save_model")
save_model = require("tf.keras", "tf_keras.src.saving.saving_api:save_model")
smart_cond = require("tf.keras", "tf_keras.src.utils.control_flow_util:smart_cond")
tf_export = require("tf.estimator", ".util.tf_export")
to_snake_case = require("tf.keras", "tf_keras.src.utils.generic_utils:to_snake_case")
