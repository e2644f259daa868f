"""The parts of tf-keras whose old compositions we restore and that it does not publish."""

from tf1compat._tf.private import require

Layer = require("Old layers", "tf_keras.src.engine.base_layer_v1:Layer")
ScopedLayer = require("Old layers", "tf_keras.src.legacy_tf_layers.base:Layer")
BatchNormalization = require(
    "Old layers", "tf_keras.src.layers.normalization.batch_normalization:BatchNormalizationBase"
)
cells = require("Old layers", "tf_keras.src.layers.rnn.legacy_cells")
backend = require("Old layers", "tf_keras.src.backend")
transposed_length = require("Old layers", "tf_keras.src.utils.conv_utils:deconv_output_length")
fused_batch_norm = require(
    "Old layers", "tf_keras.src.layers.normalization.batch_normalization:BatchNormalizationBase._fused_batch_norm"
)
known_condition = require("Old layers", "tf_keras.src.utils.control_flow_util:constant_value")
shape_with_prefix = require("Old layers", "tf_keras.src.layers.rnn.time_distributed:TimeDistributed._get_shape_tuple")
apply_mask = require("Old layers", "tf_keras.src.utils.losses_utils:apply_mask")
ftrl_prepare = require("Old optimizers", "tf_keras.src.optimizers.legacy.ftrl:Ftrl._prepare_local")
ftrl_dense = require("Old optimizers", "tf_keras.src.optimizers.legacy.ftrl:Ftrl._resource_apply_dense")
ftrl_sparse = require("Old optimizers", "tf_keras.src.optimizers.legacy.ftrl:Ftrl._resource_apply_sparse")
wrapper_dropout = require("Old layers", "tf_keras.src.layers.rnn.legacy_cell_wrappers:DropoutWrapper._dropout")
