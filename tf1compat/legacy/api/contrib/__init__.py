"""`tf.contrib`, with a file or a folder for each of its modules that needs code.

That code is loaded on first use. The rows of a folder are in its `__init__.py`, and those of a file of code are here.
"""

from tf1compat.legacy.registry import import_all, register
from tf1compat.name_tables import NameTable, moved, submodules
from tf1compat.signatures import OldSignature

_FILES_OF_CODE = """crf data distribute eager gan image integrate lookup mixed_precision nn predictor
    testing tfprof"""
import_all(__name__, without=_FILES_OF_CODE.split())

_TFPROF_LOGGER = ["tensorflow.python.profiler.tfprof_logger"]
_DATA_FILES = """batching counter dataset_ops enumerate_ops error_ops get_single_element grouping interleave_ops
    iterator_ops parsing_ops prefetching_ops random_ops readers resampling scan_ops shuffle_ops sliding unique
    writers"""
_MODULES = {
    **submodules("", "crf crf.python.ops.crf", ".crf"),
    "data": [".data", "tf.data.experimental"],
    **submodules("data.python.ops", _DATA_FILES, "tf.contrib.data"),
    "distribute": ["tf.distribute"],
    **submodules("distribute.python", "mirrored_strategy one_device_strategy", "tf.contrib.distribute"),
    **submodules("eager.python", "datasets saver tfe", "tf.contrib.eager"),
    "image": [".image"],
    **submodules(
        "image.python.ops",
        "dense_image_warp distort_image_ops image_ops interpolate_spline sparse_image_warp",
        ".image",
    ),
    **submodules("", "integrate integrate.python.ops.odes", ".integrate"),
    "lookup": [".lookup", "tf.python.ops.lookup_ops"],
    "lookup.lookup_ops": ["tf.contrib.lookup"],
    "memory_stats.python.ops.memory_stats_ops": ["tf.contrib.memory_stats"],
    "mixed_precision": [".mixed_precision"],
    **submodules("mixed_precision.python", "loss_scale_manager loss_scale_optimizer", ".mixed_precision"),
    **submodules("nn.python.ops", "alpha_dropout cross_entropy sampling_ops scaled_softplus", "tf.contrib.nn"),
    **submodules("", "predictor predictor.predictor_factories", ".predictor"),
    "resampler.python.ops.resampler_ops": ["tf.contrib.resampler"],
    **submodules("sparsemax.python.ops", "sparsemax sparsemax_loss", "tf.contrib.sparsemax"),
    "testing": [".testing"],
    **submodules("testing.python.framework", "fake_summary_writer util_test", ".testing"),
    "tfprof.model_analyzer": [".tfprof"],
    "tfprof.tfprof_logger": _TFPROF_LOGGER,
}

_EAGER_CORE = """Checkpoint=train.Checkpoint GradientTape TensorSpec custom_gradient defun=function function
    enable_eager_execution executing_eagerly in_eager_mode=executing_eagerly make_template py_func=py_function"""
_EAGER_GRADIENTS = """gradients_function implicit_gradients=implicit_grad
    implicit_value_and_gradients=implicit_val_and_grad value_and_gradients_function=val_and_grad_function"""
_EAGER_CONTEXT = """ASYNC SYNC DEVICE_PLACEMENT_EXPLICIT DEVICE_PLACEMENT_SILENT DEVICE_PLACEMENT_WARN
    async_clear_error async_wait execution_mode num_gpus set_execution_mode"""
_NAMES = {
    "distribute.AllReduceCrossDeviceOps": "tensorflow.python.distribute.cross_device_ops:AllReduceCrossDeviceOps",
    "distribute.AllReduceCrossTowerOps": "tf.contrib.distribute.AllReduceCrossDeviceOps",
    "distribute.MirroredStrategy": ".distribute:MirroredStrategy",
    **moved("distribute", "tf.distribute", "DistributionStrategy=Strategy get_distribution_strategy=get_strategy"),
    "distribute.has_distribution_strategy": "tf.distribute.has_strategy",
    **moved("eager", ".eager", "Saver get_optimizer_variables"),
    **moved("eager", "tf", _EAGER_CORE),
    **moved("eager", "tensorflow.python.eager.backprop", _EAGER_GRADIENTS),
    **moved("eager", "tensorflow.python.eager.context", _EAGER_CONTEXT),
    **moved("eager", "tf.python.eager.execution_callbacks", "ExecutionCallback errstate seterr"),
    "eager.Checkpointable": "tensorflow.python.trackable.autotrackable:AutoTrackable",
    "eager.EagerVariableStore": "tensorflow.python.ops.variable_scope:EagerVariableStore",
    "eager.Iterator": iter,
    "eager.Variable": "tensorflow.python.ops.resource_variable_ops:ResourceVariable",
    **moved("eager.metrics", ".eager", "Accuracy Mean"),
    "image.ops.gen_image_ops.image_projective_transform": "tf.contrib.image.transform",
    "lookup.string_to_index_table_from_file": "tensorflow.python.ops.lookup_ops:index_table_from_file",
    **moved("memory_stats", ".distribute", "BytesInUse MaxBytesInUse"),
    **moved("nn", ".nn", "alpha_dropout rank_sampled_softmax_loss sampled_sparse_softmax_loss scaled_softplus"),
    **moved("nn", "tensorflow.python.ops.nn_ops", "conv1d_transpose nth_element"),
    "nn.deprecated_flipped_sigmoid_cross_entropy_with_logits": "tf.nn.sigmoid_cross_entropy_with_logits",
    "nn.deprecated_flipped_softmax_cross_entropy_with_logits": "tf.nn.softmax_cross_entropy_with_logits",
    "nn.deprecated_flipped_sparse_softmax_cross_entropy_with_logits": "tf.nn.sparse_softmax_cross_entropy_with_logits",
    "nn.python.ops.fwd_gradients.fwd_gradients": ".nn:fwd_gradients",
    "resampler.resampler": ".image:resampler",
    **moved("sparsemax", ".nn", "sparsemax sparsemax_loss"),
}

# Small gradients are no longer packed apart from the others, which changes no result.
_PACKING = "agg_small_grads_max_bytes agg_small_grads_max_group"
_WRAPPERS = {
    "distribute.AllReduceCrossDeviceOps": OldSignature(f"_ _ {_PACKING}", ignored=_PACKING),
    "nn.deprecated_flipped_sigmoid_cross_entropy_with_logits": OldSignature(
        "logits targets name", {"targets": "labels"}
    ),
    "nn.deprecated_flipped_softmax_cross_entropy_with_logits": OldSignature("logits labels dim name"),
    "nn.deprecated_flipped_sparse_softmax_cross_entropy_with_logits": OldSignature("logits labels name"),
}

_DATASETS = moved("", "tf.data", "Dataset FixedLengthRecordDataset Iterator TextLineDataset TFRecordDataset")
_NAMES_GONE_IN_1_15 = {
    "contrib.gan.eval.INCEPTION_DEFAULT_IMAGE_SIZE": ".gan:INCEPTION_DEFAULT_IMAGE_SIZE",
    "tools.tfprof.tfprof_log_pb2.OpLog": "tensorflow.core.profiler.tfprof_log_pb2:OpLogProto",
}
_MODULES_GONE_IN_1_15 = {
    "contrib.gan.eval": [".gan"],
    "contrib.gan.eval.classifier_metrics": ["tf.contrib.gan.eval"],
    **submodules("contrib.gan.python.eval.python", "classifier_metrics classifier_metrics_impl", "tf.contrib.gan.eval"),
    "contrib.tfprof.python.tools.tfprof.model_analyzer": ["tf.contrib.tfprof.model_analyzer"],
    "contrib.tfprof.python.tools.tfprof.tfprof_logger": _TFPROF_LOGGER,
}
register(
    NameTable("contrib", _NAMES, _MODULES, _WRAPPERS),
    NameTable("contrib.data", _DATASETS, on_first_use=".data:_accept_old_map_keywords", on_tf1=True),
    NameTable(names=_NAMES_GONE_IN_1_15, modules=_MODULES_GONE_IN_1_15, on_tf1=True),
)
