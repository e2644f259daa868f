"""The modules, names and parameters that old releases had in another place, and that need no code of ours."""

from tf1compat.history.parameters import earlier_orders
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved
from tf1compat.signatures import OldSignature

_GENERATED_NN_OPS = (
    "avg_pool3d_grad bias_add_grad conv3d_backprop_input conv3d_backprop_input_v2 dilation2d_backprop_filter "
    "dilation2d_backprop_input fused_batch_norm_grad fused_pad_conv2d fused_resize_and_pad_conv2d max_pool3d_grad "
    "quantized_batch_norm_with_global_normalization quantized_bias_add quantized_relu quantized_relu6"
)
# Until 0.10 these had a second name for the version that takes a batch.
_BATCH_NAMES = (
    "batch_cholesky=cholesky batch_cholesky_solve=cholesky_solve batch_matrix_band_part=matrix_band_part "
    "batch_matrix_determinant=matrix_determinant batch_matrix_diag=matrix_diag "
    "batch_matrix_diag_part=matrix_diag_part batch_matrix_inverse=matrix_inverse "
    "batch_matrix_set_diag=matrix_set_diag batch_matrix_solve=matrix_solve batch_matrix_solve_ls=matrix_solve_ls "
    "batch_matrix_transpose=matrix_transpose batch_matrix_triangular_solve=matrix_triangular_solve "
    "batch_self_adjoint_eig=self_adjoint_eig batch_self_adjoint_eigvals=self_adjoint_eigvals batch_svd=svd "
    "batch_fft=fft batch_fft2d=fft2d batch_fft3d=fft3d batch_ifft=ifft batch_ifft2d=ifft2d batch_ifft3d=ifft3d"
)
_NAMES = {
    **moved("", "tf", _BATCH_NAMES),
    **moved("models.rnn", "tf.nn", "rnn_cell seq2seq"),
    **moved("nn", "tf.python.ops.gen_nn_ops", _GENERATED_NN_OPS),
    **moved("nn", "tf.python.ops.nn_ops", "bias_add_v1 xw_plus_b_v1"),
    **moved("python.ops", "tf.python.framework", "common_shapes constant_op op_def_library"),
    **moved("python.platform.default", "tf.python.platform", "_app=app _flags=flags _gfile=gfile"),
    **moved("sdca", "tf.train", "sdca_fprint sdca_optimizer sdca_shrink_l1"),
    **moved("train", "tf.summary", "SummaryWriter=FileWriter SummaryWriterCache=FileWriterCache"),
    "distributions.bijectors.Bijector": "tf.python.ops.distributions.bijector.Bijector",
    "distributions.bijectors.Identity": "tf.python.ops.distributions.identity_bijector.Identity",
    "graph_util.set_cpu0": "tf.python.framework.graph_util.set_cpu0",
    "image.per_image_whitening": "tf.image.per_image_standardization",
    "models.rnn.linear.linear": "tf.nn.seq2seq.linear",
    "models.rnn.rnn": "tf.python.ops.rnn",
    "nn.deconv2d": "tf.nn.conv2d_transpose",
    "platform": "tf.python.platform",
    "python.client.graph_util": "tf.python.framework.graph_util",
    "python.framework.types": "tf.python.framework.dtypes",
    "python.ops.variable_scope._VariableScope": "tf.python.ops.variable_scope.VariableScope",
    "python.platform.logging": "tf.python.platform.tf_logging",
    "resources": "tf.python.ops.resources",
    "test.test_util": "tf.python.framework.test_util",
    "train.SyncReplicasOptimizerV2": "tf.train.SyncReplicasOptimizer",
}
register(NameTable(names=_NAMES, on_tf1=True))

# The public functions that gained a parameter in the middle.
for _order in earlier_orders():
    _wrappers = {_order.path: OldSignature(" ".join(_order.parameters))}
    register(NameTable(wrappers=_wrappers, before=_order.change, on_tf1=_order.change is not None))
