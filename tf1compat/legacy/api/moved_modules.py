"""Modules and names that old releases had at another path, and that need no code of ours."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved

_GENERATED_NN_OPS = (
    "avg_pool3d_grad bias_add_grad conv3d_backprop_input conv3d_backprop_input_v2 dilation2d_backprop_filter "
    "dilation2d_backprop_input fused_batch_norm_grad fused_pad_conv2d fused_resize_and_pad_conv2d max_pool3d_grad "
    "quantized_batch_norm_with_global_normalization quantized_bias_add quantized_relu quantized_relu6"
)
_NAMES = {
    **moved("models.rnn", "tf.nn", "rnn_cell seq2seq"),
    **moved("nn", "tf.python.ops.gen_nn_ops", _GENERATED_NN_OPS),
    **moved("nn", "tf.python.ops.nn_ops", "bias_add_v1 xw_plus_b_v1"),
    **moved("python.ops", "tf.python.framework", "common_shapes constant_op op_def_library"),
    **moved("python.platform.default", "tf.python.platform", "_app=app _flags=flags _gfile=gfile"),
    **moved("sdca", "tf.train", "sdca_fprint sdca_optimizer sdca_shrink_l1"),
    "graph_util.set_cpu0": "tf.python.framework.graph_util.set_cpu0",
    "models.rnn.linear.linear": "tf.nn.seq2seq.linear",
    "models.rnn.rnn": "tf.python.ops.rnn",
    "platform": "tf.python.platform",
    "python.client.graph_util": "tf.python.framework.graph_util",
    "python.framework.types": "tf.python.framework.dtypes",
    "python.ops.variable_scope._VariableScope": "tf.python.ops.variable_scope.VariableScope",
    "python.platform.logging": "tf.python.platform.tf_logging",
    "resources": "tf.python.ops.resources",
    "test.test_util": "tf.python.framework.test_util",
}
register(NameTable(names=_NAMES, on_tf1=True))
