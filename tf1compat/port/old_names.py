"""One spelling for each old name, and the parameters of the calls that a port takes apart."""

import re
from typing import Dict, List, Optional

#: A module under which TensorFlow offered the same names as under another. The first match applies.
_SAME_MODULES = (
    (r"compat\.v1", ""),
    (r"python\.ops\.(?:gen_)?(?:array|math|control_flow|tensor_array|random|clip|state|init|functional|check)_ops", ""),
    (r"python\.ops\.(?:variables|variable_scope|gradients|gradients_impl|script_ops|logging_ops)", ""),
    (r"python\.framework\.(?:ops|dtypes|constant_op|tensor_shape)", ""),
    (r"python\.ops\.(?:nn|nn_ops|nn_impl|gen_nn_ops|embedding_ops|rnn)", "nn"),
    (
        r"python\.ops\.rnn_cell(?:_impl)?|contrib\.rnn(?:\.(?:python\.ops\.)?(?:core_)?rnn_cell(?:_impl)?)?",
        "nn.rnn_cell",
    ),
    (r"python\.training\.(?:training|training_util|saver|optimizer|moving_averages|queue_runner)", "train"),
    (r"python\.layers\.(?:core|convolutional|normalization|pooling|layers)", "layers"),
    (r"python\.keras|contrib\.keras", "keras"),
    (r"python\.util\.nest|contrib\.framework\.nest", "nest"),
    (r"python\.platform\.flags|app\.flags", "flags"),
    (r"python\.platform\.tf_logging", "logging"),
    (r"python\.platform", ""),
    (r"python\.framework\.function", "function"),
    (
        r"contrib\.layers\.python(?:\.layers(?:\.(?:layers|initializers|regularizers))?)?|contrib\.slim\.layers",
        "contrib.layers",
    ),
    (r"contrib\.slim(?:\.python\.slim)?\.nets\.(?:resnet_v[12]|resnet_utils|vgg)", "contrib.nets"),
    (r"contrib\.slim\.(?=losses|metrics|nets|learning|queues)", "contrib."),
    (r"contrib\.slim|contrib\.framework(?:\.python\.ops)?", "contrib.layers"),
    (r"nn\.seq2seq", "contrib.legacy_seq2seq"),
    (r"contrib\.distributions", "distributions"),
    (r"contrib\.signal|spectral", "signal"),
    (r"contrib\.crf\.python\.ops\.crf", "contrib.crf"),
    (r"python\.ops\.lookup_ops", "contrib.lookup"),
    (r"python\.util\.compat", "compat"),
    (r"python\.framework\.errors(?:_impl)?", "errors"),
    (r"core\.framework\.summary_pb2|python\.client\.session", ""),
    (r"contrib\.data(?=\.(?:Dataset|Iterator|TFRecordDataset|TextLineDataset)\b)", "data"),
)
_SAME_NAMES = {
    "scalar_summary": "summary.scalar",
    "histogram_summary": "summary.histogram",
    "image_summary": "summary.image",
    "merge_summary": "summary.merge",
    "merge_all_summaries": "summary.merge_all",
    "train.SummaryWriter": "summary.FileWriter",
    "initialize_all_variables": "global_variables_initializer",
    "initializers.global_variables": "global_variables_initializer",
    "initialize_local_variables": "local_variables_initializer",
    "initializers.local_variables": "local_variables_initializer",
    "initialize_variables": "variables_initializer",
    "initializers.variables": "variables_initializer",
    "initialize_all_tables": "tables_initializer",
    "all_variables": "global_variables",
    "get_collection_ref": "get_collection",
    "concat_v2": "concat",
    "nn.deconv2d": "nn.conv2d_transpose",
    "nn.rnn": "nn.static_rnn",
    "nn.rnn_cell.static_rnn": "nn.static_rnn",
    "nn.rnn_cell.static_bidirectional_rnn": "nn.static_bidirectional_rnn",
    "nn.rnn_cell.stack_bidirectional_dynamic_rnn": "nn.stack_bidirectional_dynamic_rnn",
    "nn.bidirectional_rnn": "nn.static_bidirectional_rnn",
    "contrib.layers.separable_convolution2d": "contrib.layers.separable_conv2d",
    "train.piecewise_constant_decay": "train.piecewise_constant",
    "train.queue_runner.start_queue_runners": "train.start_queue_runners",
    "train.create_global_step": "train.get_or_create_global_step",
    "contrib.layers.get_or_create_global_step": "train.get_or_create_global_step",
    "contrib.layers.convolution2d": "contrib.layers.conv2d",
    "contrib.layers.convolution": "contrib.layers.conv2d",
    "contrib.layers.convolution2d_transpose": "contrib.layers.conv2d_transpose",
    "contrib.layers.xavier_initializer_conv2d": "contrib.layers.xavier_initializer",
    "contrib.tpu.TPUEstimatorSpec": "estimator.EstimatorSpec",
    "no_gradient": "NotDifferentiable",
    "contrib.layers.get_global_step": "train.get_global_step",
    "contrib.layers.create_global_step": "train.get_or_create_global_step",
    "contrib.layers.variable": "get_variable",
    "contrib.layers.model_variable": "get_variable",
    "contrib.layers.list_variables": "train.list_variables",
    "contrib.layers.load_checkpoint": "train.load_checkpoint",
    "train.NewCheckpointReader": "train.load_checkpoint",
    "python.pywrap_tensorflow.NewCheckpointReader": "train.load_checkpoint",
    "estimator.SessionRunHook": "train.SessionRunHook",
    "estimator.LoggingTensorHook": "train.LoggingTensorHook",
    "contrib.learn.ModeKeys": "estimator.ModeKeys",
    "sparse.placeholder": "sparse_placeholder",
}


def canonical(dotted: str) -> Optional[str]:
    """Return the usual path below `tensorflow` of an imported name, or None if it is not TensorFlow's."""
    package, _, path = dotted.partition(".")
    if package != "tensorflow":
        return None
    for pattern, module in _SAME_MODULES:
        match = re.match(f"(?:{pattern})(?:(?<=\\.)|(?=\\.|$))", path)
        if match:
            path = (module + path[match.end() :]).lstrip(".")
            if pattern != _SAME_MODULES[0][0]:
                break
    return _SAME_NAMES.get(path, path)


_LAYER = "kernel_initializer bias_initializer kernel_regularizer bias_regularizer activity_regularizer "
_LAYER += "kernel_constraint bias_constraint trainable name reuse"
_SLIM_LAYER = "activation_fn normalizer_fn normalizer_params weights_initializer weights_regularizer "
_SLIM_LAYER += "biases_initializer biases_regularizer reuse variables_collections outputs_collections trainable scope"
_CONVOLUTION = f"inputs filters kernel_size strides padding data_format dilation_rate activation use_bias {_LAYER}"

#: The parameters as of 1.15. A method is named after the role of its object.
PARAMETERS: Dict[str, str] = {
    "placeholder": "dtype shape name",
    "placeholder_with_default": "input shape name",
    "Variable": "initial_value trainable collections validate_shape caching_device name variable_def dtype "
    "expected_shape import_scope constraint use_resource",
    "get_variable": "name shape dtype initializer regularizer trainable collections caching_device partitioner "
    "validate_shape use_resource custom_getter constraint",
    "variable_scope": "name_or_scope default_name values initializer regularizer caching_device partitioner "
    "custom_getter reuse dtype use_resource constraint auxiliary_name_scope",
    "get_collection": "key scope",
    "add_to_collection": "name value",
    "trainable_variables": "scope",
    "global_variables": "scope",
    "local_variables": "scope",
    "control_dependencies": "control_inputs",
    "gradients": "ys xs grad_ys name colocate_gradients_with_ops gate_gradients aggregation_method stop_gradients",
    "py_func": "func inp Tout stateful name",
    "layers.dense": f"inputs units activation use_bias {_LAYER}",
    "layers.conv1d": _CONVOLUTION,
    "layers.conv2d": _CONVOLUTION,
    "layers.conv3d": _CONVOLUTION,
    "layers.conv2d_transpose": _CONVOLUTION.replace("dilation_rate ", ""),
    "layers.conv3d_transpose": _CONVOLUTION.replace("dilation_rate ", ""),
    "layers.batch_normalization": "inputs axis momentum epsilon center scale beta_initializer gamma_initializer "
    "moving_mean_initializer moving_variance_initializer beta_regularizer gamma_regularizer beta_constraint "
    "gamma_constraint training trainable name reuse renorm renorm_clipping renorm_momentum fused",
    "contrib.layers.fully_connected": f"inputs num_outputs {_SLIM_LAYER}",
    "contrib.layers.conv2d": f"inputs num_outputs kernel_size stride padding data_format rate {_SLIM_LAYER}",
    "contrib.layers.conv2d_transpose": f"inputs num_outputs kernel_size stride padding data_format {_SLIM_LAYER}",
    "contrib.layers.batch_norm": "inputs decay center scale epsilon activation_fn param_initializers "
    "param_regularizers updates_collections is_training reuse variables_collections outputs_collections trainable "
    "batch_weights fused data_format zero_debias_moving_mean scope",
    "contrib.layers.layer_norm": "inputs center scale activation_fn reuse variables_collections outputs_collections "
    "trainable begin_norm_axis begin_params_axis scope",
    "Session.run": "fetches feed_dict options run_metadata",
    "Tensor.eval": "feed_dict session",
    "Tensor.run": "feed_dict session",
    "Optimizer.minimize": "loss global_step var_list gate_gradients aggregation_method colocate_gradients_with_ops "
    "name grad_loss",
    "Optimizer.compute_gradients": "loss var_list gate_gradients aggregation_method colocate_gradients_with_ops",
    "Optimizer.apply_gradients": "grads_and_vars global_step name",
    "train.Saver": "var_list reshape sharded max_to_keep keep_checkpoint_every_n_hours name",
    "train.GradientDescentOptimizer": "learning_rate use_locking name",
    "train.MomentumOptimizer": "learning_rate momentum use_locking name use_nesterov",
    "train.AdamOptimizer": "learning_rate beta1 beta2 epsilon use_locking name",
    "train.RMSPropOptimizer": "learning_rate decay momentum epsilon use_locking centered name",
    "train.AdagradOptimizer": "learning_rate initial_accumulator_value use_locking name",
    "train.AdadeltaOptimizer": "learning_rate rho epsilon use_locking name",
    "train.FtrlOptimizer": "learning_rate learning_rate_power initial_accumulator_value l1_regularization_strength "
    "l2_regularization_strength use_locking name",
    "train.ProximalAdagradOptimizer": "learning_rate initial_accumulator_value l1_regularization_strength "
    "l2_regularization_strength use_locking name",
    "contrib.opt.LazyAdamOptimizer": "learning_rate beta1 beta2 epsilon use_locking name",
    "estimator.Estimator": "model_fn model_dir config params warm_start_from",
    "estimator.EstimatorSpec": "mode predictions loss train_op eval_metric_ops",
    "train.ExponentialMovingAverage": "decay num_updates zero_debias name first_count",
    "cond": "pred true_fn false_fn strict name",
    "name_scope": "name default_name values",
    "op_scope": "values name default_name",
    "make_template": "name_ func_",
    "concat": "values axis name",
    "split": "value num_or_size_splits axis num name",
    "variables_initializer": "var_list name",
    "Variable.load": "value session",
    "train.Supervisor": "graph",
    "train.MonitoredSession": "session_creator hooks",
    "train.SingularMonitoredSession": "hooks scaffold master config checkpoint_dir",
    "contrib.learning.create_train_op": "total_loss optimizer global_step update_ops variables_to_train "
    "clip_gradient_norm",
    "contrib.training.create_train_op": "total_loss optimizer global_step update_ops variables_to_train",
    "MovingAverage.variables_to_restore": "moving_avg_variables",
    "sparse_placeholder": "dtype shape name",
    "RegisterGradient": "op_type",
    "app.run": "main argv",
    "to_float": "x name",
    "to_double": "x name",
    "to_int32": "x name",
    "to_int64": "x name",
    "nn.dropout": "x keep_prob noise_shape seed name rate",
    "assign": "ref value",
    "assign_add": "ref value",
    "assign_sub": "ref value",
    "scatter_update": "ref indices updates",
    "scatter_add": "ref indices updates",
    "scatter_sub": "ref indices updates",
    "data.Iterator.from_structure": "output_types output_shapes",
    "Iterator.make_initializer": "dataset name",
    "model_variables": "scope",
    "contrib.layers.get_variables": "scope",
    "contrib.layers.get_trainable_variables": "scope",
    "contrib.layers.get_model_variables": "scope",
    "contrib.layers.get_variables_to_restore": "include exclude",
    "losses.get_regularization_losses": "scope",
    "losses.get_regularization_loss": "scope",
    "losses.get_total_loss": "scope",
    "contrib.losses.get_total_loss": "scope",
    "Saver.save": "sess save_path global_step",
    "Saver.restore": "sess save_path",
    "train.global_step": "sess global_step_tensor",
    "summary.FileWriter": "logdir graph max_queue flush_secs graph_def filename_suffix session",
    "train.MonitoredTrainingSession": "master is_chief checkpoint_dir scaffold hooks",
}


def parameters(name: str) -> List[str]:
    return PARAMETERS.get(name, "").split()
