"""`tf.layers` and `tf.nn.rnn_cell`, from tf-keras."""

from tf1compat.legacy.blocks import Block

_API = "tf_keras.api._v1.keras.__internal__.legacy"
_LAYERS = "tf_keras.src.legacy_tf_layers"

BLOCKS = [
    Block(
        modules={
            "layers": [f"{_API}.layers"],
            "python.layers.layers": ["tf.layers"],
            **{
                f"python.layers.{name}": [f"{_LAYERS}.{name}"]
                for name in ("base", "convolutional", "core", "normalization", "pooling")
            },
            "nn.rnn_cell": [f"{_API}.rnn_cell"],
            "python.ops.rnn_cell_impl": ["tf.nn.rnn_cell"],
            "python.ops.rnn_cell": ["tf.python.ops.rnn_cell_impl"],
        },
        names={
            "python.layers.base.InputSpec": "tf.layers.InputSpec",
            "python.ops.rnn_cell_impl.LayerRNNCell": "tf_keras.src.layers.rnn.legacy_cells:LayerRNNCell",
            "python.ops.rnn_cell_impl.assert_like_rnncell": (
                "tf_keras.src.layers.rnn.legacy_cell_wrappers:assert_like_rnncell"
            ),
        },
    ),
]
