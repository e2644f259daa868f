"""The modules of `tf.contrib` that live on elsewhere, and need no code of ours."""

from typing import Any

from tf1compat._tf import tf
from tf1compat.aliases import Function, Tensor
from tf1compat.legacy.registry import adapts, register
from tf1compat.name_tables import NameTable, moved, submodules
from tf1compat.signatures import OldSignature

_RESOLVERS = "tf.distribute.cluster_resolver"
_MODULES = {
    **submodules("", "all_reduce all_reduce.python.all_reduce", "tensorflow.python.distribute.v1.all_reduce"),
    **submodules("cluster_resolver.python", "training training.tpu_cluster_resolver", "tf.contrib.cluster_resolver"),
    "cluster_resolver": [_RESOLVERS],
    "compiler.jit": ["tensorflow.python.compiler.xla.jit"],
    "compiler.xla": ["tensorflow.python.compiler.xla.xla"],
    "keras": ["tf.keras"],
    **submodules("", "lite lite.python.lite lite.python.interpreter", "tf.lite"),
    **submodules("", "nccl nccl.python.ops.nccl_ops", "tensorflow.python.ops.nccl_ops"),
    "signal": ["tf.signal"],
    **submodules("signal.python.ops", "mel_ops mfcc_ops reconstruction_ops shape_ops spectral_ops", "tf.signal"),
    "signal.python.ops.window_ops": ["tf.signal"],
    "summary.summary": ["tf.contrib.summary"],
    "tensorboard.plugins.projector": ["tensorboard.plugins.projector"],
}
_SUMMARIES_0X = "audio_summary histogram_summary image_summary merge_all_summaries merge_summary scalar_summary"
_SEQUENCE_COLUMNS = """sequence_categorical_column_with_hash_bucket sequence_categorical_column_with_identity
    sequence_categorical_column_with_vocabulary_file sequence_categorical_column_with_vocabulary_list
    sequence_numeric_column"""
_SUMMARIES = """SummaryWriter all_summary_ops=all_v2_summary_ops always_record_summaries audio create_file_writer
    create_summary_file_writer eval_dir flush=legacy_raw_flush generic graph=graph_v1 histogram image import_event
    initialize never_record_summaries record_summaries_every_n_global_steps scalar
    should_record_summaries=_legacy_contrib_should_record_summaries summary_writer_initializer_op"""
_NAMES = {
    **moved("autograph", "tf.autograph", "to_code to_graph Feature=experimental.Feature"),
    **moved("autograph", "tensorflow.python.autograph.impl.api", "convert do_not_convert"),
    **moved("autograph", "tensorflow.python.autograph.lang.directives", "set_element_type set_loop_options"),
    "autograph.stack": "tensorflow.python.autograph.lang.special_functions:stack",
    "batching.batch_function": "tensorflow.python.ops.batch_ops:batch_function",
    "checkpoint.Checkpointable": "tf.contrib.eager.Checkpointable",
    "checkpoint.CheckpointManager": "tf.train.CheckpointManager",
    **moved("checkpoint", "tensorflow.python.trackable.data_structures", "List Mapping NoDependency"),
    **moved("cluster_resolver", _RESOLVERS, "GceClusterResolver=GCEClusterResolver UnionClusterResolver=UnionResolver"),
    **moved("deprecated", "tensorflow.python.ops.logging_ops", _SUMMARIES_0X),
    **moved("feature_column", "tf.feature_column", _SEQUENCE_COLUMNS),
    "keras.api.keras": "tf.keras",
    **moved("proto", "tf.io", "decode_proto encode_proto"),
    "staging.StagingArea": "tensorflow.python.ops.data_flow_ops:StagingArea",
    **moved("stateless", "tf.random", "stateless_multinomial stateless_random_normal=stateless_normal"),
    **moved("stateless", "tf.random", "stateless_random_uniform=stateless_uniform stateless_truncated_normal"),
    **moved("summary", "tensorflow.python.ops.summary_ops_v2", _SUMMARIES),
    **moved("util", "tf", "constant_value=get_static_value make_ndarray make_tensor_proto"),
    **moved("util", "tensorflow.python.framework.meta_graph", "ops_used_by_graph_def stripped_op_list_for_graph"),
}

_TPU = "tensorflow.python.tpu"
_ESTIMATOR_TPU = "tensorflow_estimator.python.estimator.tpu"
_TPU_MODULES = {
    "": ["tf.estimator.tpu", "tf.tpu", f"{_TPU}.ops.tpu_ops"],
    "python.ops.tpu_ops": [f"{_TPU}.ops.tpu_ops"],
    "python.tpu": [_ESTIMATOR_TPU, _TPU],
    "python.tpu.async_checkpoint": ["tf.contrib.tpu"],
    "python.tpu.tpu": ["tf.tpu", f"{_TPU}.tpu", f"{_TPU}.tpu_replication"],
}
_TPU_NAMES = {
    "AsyncCheckpointSaverHook": "tf.train.CheckpointSaverHook",
    **moved("", f"{_ESTIMATOR_TPU}.tpu_estimator", "export_estimator_savedmodel"),
    **moved("", f"{_TPU}.device_assignment", "DeviceAssignment device_assignment"),
    **moved("", f"{_TPU}.topology", "Topology"),
    **moved("", f"{_TPU}.tpu_feed", "InfeedQueue"),
    **moved("", f"{_TPU}.training_loop", "repeat while_loop"),
}

_NAMES_GONE_IN_1_15 = {
    "keras.python.keras": "tf.python.keras",
    "linalg.LinearOperatorTriL": "tf.linalg.LinearOperatorLowerTriangular",
}
_MODULES_GONE_IN_1_15 = {"linalg": ["tf.linalg"], "tpu.proto": ["tensorflow.core.protobuf.tpu"]}
register(
    NameTable("contrib", _NAMES, _MODULES),
    NameTable("contrib.tpu", _TPU_NAMES, _TPU_MODULES, on_first_use="..estimator:bridge.attach"),
    NameTable("contrib", _NAMES_GONE_IN_1_15, _MODULES_GONE_IN_1_15, on_tf1=True),
)


@adapts("contrib.stateless.stateless_random_normal", "contrib.stateless.stateless_random_uniform")
@adapts("contrib.stateless.stateless_truncated_normal")
def with_dtype_third(original: Function, *args: Any, **kwargs: Any) -> Tensor:
    """Accept a dtype as the third argument, where it stood before the distributions had parameters."""
    if len(args) > 2 and isinstance(args[2], (tf.DType, type)):
        return OldSignature("_ _ dtype name")(original, *args, **kwargs)
    return original(*args, **kwargs)
