"""The names, argument orders and keywords of TensorFlow 0.x and early 1.x. Real 1.15 lacks them too."""

from typing import Dict

from tf1compat import changes
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable


def _from(module: str, names: str, into: str = "") -> Dict[str, str]:
    return {f"{into}{name}": f"{module}{name}" for name in names.split()}


_REMOVED, _SUMMARIES, _RNN = ".early.removed:", ".early.summaries:", ".early.rnn:"
_ARRAYS = "pack unpack concat_v2 split_v"
_MATH = "mul sub neg inv select batch_matmul complex_abs"
_SUMMARY_NAMES = "scalar_summary histogram_summary image_summary audio_summary merge_summary merge_all_summaries"
_RNN_NAMES = "rnn bidirectional_rnn state_saving_rnn"
# Until 0.10 these had a second name for the version that takes a batch.
_BATCHED = (
    "cholesky cholesky_solve matrix_band_part matrix_determinant matrix_diag matrix_diag_part matrix_inverse "
    "matrix_set_diag matrix_solve matrix_solve_ls matrix_transpose matrix_triangular_solve self_adjoint_eig "
    "self_adjoint_eigvals svd fft fft2d fft3d ifft ifft2d ifft3d"
)
_GENERATED_NN = (
    "avg_pool3d_grad bias_add_grad conv3d_backprop_input conv3d_backprop_input_v2 dilation2d_backprop_filter "
    "dilation2d_backprop_input fused_batch_norm_grad fused_pad_conv2d fused_resize_and_pad_conv2d max_pool3d_grad "
    "quantized_batch_norm_with_global_normalization quantized_bias_add quantized_relu quantized_relu6"
)
_MOVED_BEFORE_0_12 = {
    **{f"ops.{name}": f"framework.{name}" for name in ("common_shapes", "constant_op", "op_def_library")},
    **{f"platform.default._{name}": f"platform.{name}" for name in ("app", "flags", "gfile")},
    "client.graph_util": "framework.graph_util",
    "framework.types": "framework.dtypes",
    "ops.variable_scope._VariableScope": "ops.variable_scope.VariableScope",
    "platform.logging": "platform.tf_logging",
}

register(
    NameTable(
        on_import=".early.members:restore",
        names={
            **_from(_REMOVED, f"{_ARRAYS} {_MATH} list_diff"),
            **_from(_REMOVED, _ARRAYS, "python.ops.array_ops."),
            **_from(_REMOVED, _MATH, "python.ops.math_ops."),
            **_from(_SUMMARIES, _SUMMARY_NAMES),
            **_from(_SUMMARIES, _SUMMARY_NAMES, "python.ops.logging_ops."),
            **_from(_RNN, _RNN_NAMES, "nn."),
            **_from(_RNN, _RNN_NAMES, "python.ops.rnn."),
            **{f"batch_{name}": f"tf.{name}" for name in _BATCHED.split()},
            **_from("tf.python.ops.gen_nn_ops.", _GENERATED_NN, "nn."),
            **_from("tf.python.ops.nn_ops.", "bias_add_v1 xw_plus_b_v1", "nn."),
            **_from("tf.train.", "sdca_fprint sdca_optimizer sdca_shrink_l1", "sdca."),
            "listdiff": "tf.list_diff",
            "platform": "tf.python.platform",
            "test.test_util": "tf.python.framework.test_util",
            "resources": "tf.python.ops.resources",
            "graph_util.set_cpu0": "tf.python.framework.graph_util.set_cpu0",
            "distributions.bijectors.Bijector": "tf.python.ops.distributions.bijector.Bijector",
            "distributions.bijectors.Identity": "tf.python.ops.distributions.identity_bijector.Identity",
            "nn.deconv2d": "tf.nn.conv2d_transpose",
            "image.per_image_whitening": "tf.image.per_image_standardization",
            "train.SummaryWriter": "tf.summary.FileWriter",
            "train.SummaryWriterCache": "tf.summary.FileWriterCache",
            "train.SyncReplicasOptimizerV2": "tf.train.SyncReplicasOptimizer",
            **{f"python.{old}": f"tf.python.{new}" for old, new in _MOVED_BEFORE_0_12.items()},
            "models.rnn.rnn": "tf.python.ops.rnn",
            "models.rnn.rnn_cell": "tf.nn.rnn_cell",
            "models.rnn.seq2seq": "tf.nn.seq2seq",
            "models.rnn.linear.linear": "tf.nn.seq2seq.linear",
        },
        subclasses=dict.fromkeys(("zeros_initializer", "ones_initializer"), ".early.arrays:filling_initializer"),
        wrappers={
            **_from(".early.arrays:", "concat split sparse_split reverse convert_to_tensor"),
            **_from(".early.losses:", "nce_loss sampled_softmax_loss ctc_loss log_poisson_loss", "nn."),
            "image.resize_images": ".early.arrays:resize_images",
            "nn.sigmoid_cross_entropy_with_logits": ".early.losses:cross_entropy",
            "nn.sparse_softmax_cross_entropy_with_logits": ".early.losses:cross_entropy",
            "nn.softmax_cross_entropy_with_logits": ".early.losses:softmax_cross_entropy",
            "nn.weighted_cross_entropy_with_logits": ".early.losses:weighted_cross_entropy",
        },
        on_tf1=True,
    ),
    NameTable(on_import="tf1compat._tf.slots:create_despite_reuse", on_tf1=True),
    NameTable(
        before=changes.RNN_SCOPES_LOWER_CASE,
        names={"nn.bidirectional_dynamic_rnn": f"{_RNN}bidirectional_dynamic_rnn"},
        wrappers=_from(_RNN, "dynamic_rnn raw_rnn", "nn."),
        on_tf1=True,
    ),
)
