"""The private names of tf-keras whose old ops are restored as soon as anyone imports it."""

from typing import Any

from tf1compat._tf.private import require

#: A layer that is made in graph mode has this class as its base, in place of the public one.
GraphLayer: Any = require("Old layers", "tf_keras.src.engine.base_layer_v1:Layer")
#: The base of the classes of `tf.layers`.
ScopedLayer = require("Old layers", "tf_keras.src.legacy_tf_layers.base:Layer")
BatchNormalizationBase: Any = require(
    "Old layers", "tf_keras.src.layers.normalization.batch_normalization:BatchNormalizationBase"
)

apply_mask = require("Old layers", "tf_keras.src.utils.losses_utils:apply_mask")
backend = require("Old layers", "tf_keras.src.backend")
constant_value = require("Old layers", "tf_keras.src.utils.control_flow_util:constant_value")
deconv_output_length = require("Old layers", "tf_keras.src.utils.conv_utils:deconv_output_length")
ftrl_apply_dense = require("Old optimizers", "tf_keras.src.optimizers.legacy.ftrl:Ftrl._resource_apply_dense")
ftrl_apply_sparse = require("Old optimizers", "tf_keras.src.optimizers.legacy.ftrl:Ftrl._resource_apply_sparse")
ftrl_prepare = require("Old optimizers", "tf_keras.src.optimizers.legacy.ftrl:Ftrl._prepare_local")
fused_batch_norm = require(
    "Old layers", "tf_keras.src.layers.normalization.batch_normalization:BatchNormalizationBase._fused_batch_norm"
)
get_shape_tuple = require("Old layers", "tf_keras.src.layers.rnn.time_distributed:TimeDistributed._get_shape_tuple")
legacy_cells = require("Old layers", "tf_keras.src.layers.rnn.legacy_cells")
wrapper_dropout = require("Old layers", "tf_keras.src.layers.rnn.legacy_cell_wrappers:DropoutWrapper._dropout")
