"""The functions that `tf.nn` once offered and that are now in private modules only."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved

_GENERATED = (
    "avg_pool3d_grad bias_add_grad conv3d_backprop_input conv3d_backprop_input_v2 dilation2d_backprop_filter "
    "dilation2d_backprop_input fused_batch_norm_grad fused_pad_conv2d fused_resize_and_pad_conv2d max_pool3d_grad "
    "quantized_batch_norm_with_global_normalization quantized_bias_add quantized_relu quantized_relu6"
)

register(
    NameTable(names=moved("nn", "tf.python.ops.gen_nn_ops", _GENERATED), on_tf1=True),
    NameTable(names=moved("nn", "tf.python.ops.nn_ops", "bias_add_v1 xw_plus_b_v1"), on_tf1=True),
)
