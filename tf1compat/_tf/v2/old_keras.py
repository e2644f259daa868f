"""The classes of tf-keras whose old compositions we restore and that it does not publish."""

from tf1compat._tf.private import require

Layer = require("Old layers", "tf_keras.src.engine.base_layer_v1:Layer")
ScopedLayer = require("Old layers", "tf_keras.src.legacy_tf_layers.base:Layer")
BatchNormalization = require(
    "Old layers", "tf_keras.src.layers.normalization.batch_normalization:BatchNormalizationBase"
)
cells = require("Old layers", "tf_keras.src.layers.rnn.legacy_cells")
