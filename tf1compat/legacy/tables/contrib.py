"""The smaller `tf.contrib` blocks, many of which only moved."""

from typing import Dict, List

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable


def _rows(module: str, source: str, names: str) -> Dict[str, str]:
    """Rows for `names` in `contrib.module`. `source` ends in "." or ":", and "old=new" is a renaming."""
    pairs = (name.split("=") for name in names.split())
    return {f"contrib.{module}.{pair[0]}": source + pair[-1] for pair in pairs}


def _ours(package: str, modules: str) -> List[str]:
    return [f".api.contrib.{package}.{module}" for module in modules.split()]


def _deep(package: str, sources: List[str], modules: str) -> Dict[str, List[str]]:
    """The files that a block was made of. Each offers the whole block."""
    return {f"contrib.{package}.{module}": sources for module in modules.split()}


_PYTHON = "tensorflow.python"
_DISTRIBUTIONS = f"{_PYTHON}.ops.distributions"

_TRAINING = NameTable(
    modules={
        "contrib.training": _ours("training", "hparams buckets placement sampling"),
        **_deep(
            "training.python.training",
            ["tf.contrib.training"],
            "hparam bucket_ops device_setter sampling_ops resample training evaluation",
        ),
    },
    names={
        **_rows(
            "training",
            "tf_slim.training.training:",
            "add_gradients_summaries clip_gradient_norms clip_gradient_norms_fn create_train_op "
            "multiply_gradients train",
        ),
        **_rows(
            "training",
            "tf_slim.training.evaluation:",
            "StopAfterNEvalsHook SummaryAtEndHook checkpoints_iterator evaluate_once evaluate_repeatedly "
            "get_or_create_eval_step wait_for_new_checkpoint",
        ),
    },
)

_OPTIMIZERS = NameTable(
    modules={
        "contrib.opt": _ours("opt", "adam external scaled_steps weight_decay wrappers"),
        **_deep(
            "opt.python.training",
            ["tf.contrib.opt"],
            "adamax addsign external_optimizer lars_optimizer lazy_adam_optimizer moving_average_optimizer "
            "nadam_optimizer powersign variable_clipping_optimizer weight_decay_optimizers",
        ),
        "contrib.mixed_precision": _ours("mixed_precision", "loss_scaling"),
        **_deep(
            "mixed_precision.python",
            _ours("mixed_precision", "loss_scaling"),
            "loss_scale_manager loss_scale_optimizer",
        ),
    },
)

_GRAPH_EDITOR = NameTable(
    modules={
        "contrib.graph_editor": _ours("graph_editor", "selection views rewiring copying"),
        **_deep("graph_editor", ["tf.contrib.graph_editor"], "edit reroute select subgraph transform util"),
    },
    # Its names up to 0.12.
    names=_rows("graph_editor", ".api.contrib.graph_editor.rewiring:", "reroute_a2b_ts=reroute_ts"),
)

_PROBABILITY = NameTable(
    modules={
        "contrib.distributions": [
            *_ours(
                "distributions",
                "names_1_0 independent mixtures multivariate_normal one_hot scalars statistics transformed",
            ),
            "tf.distributions",
        ],
        **_deep("distributions", _ours("distributions", "affine bijectors"), "bijectors python.ops.bijectors"),
        **_deep(
            "distributions.python.ops",
            ["tf.contrib.distributions"],
            "bernoulli beta categorical deterministic dirichlet distribution gamma independent kullback_leibler "
            "logistic mixture mixture_same_family mvn mvn_diag mvn_full_covariance mvn_tril normal onehot_categorical "
            "poisson relaxed_bernoulli relaxed_onehot_categorical sample_stats "
            "transformed_distribution uniform",
        ),
    },
    names={
        **_rows("distributions", "tf.distributions.", "kl=kl_divergence"),
        **_rows("distributions", f"{_DISTRIBUTIONS}.beta:", "BetaWithSoftplusConcentration"),
        **_rows("distributions", f"{_DISTRIBUTIONS}.exponential:", "ExponentialWithSoftplusRate"),
        **_rows("distributions", f"{_DISTRIBUTIONS}.gamma:", "GammaWithSoftplusConcentrationRate"),
        **_rows("distributions", f"{_DISTRIBUTIONS}.laplace:", "LaplaceWithSoftplusScale"),
        **_rows("distributions", f"{_DISTRIBUTIONS}.normal:", "NormalWithSoftplusScale"),
        **_rows("distributions", f"{_DISTRIBUTIONS}.student_t:", "StudentTWithAbsDfSoftplusScale"),
        **_rows(
            "distributions",
            f"{_DISTRIBUTIONS}.util:",
            "fill_triangular fill_triangular_inverse matrix_diag_transform reduce_weighted_logsumexp "
            "softplus_inverse tridiag",
        ),
    },
)

_DATA = NameTable(
    modules={
        "contrib.data": [".api.contrib.data.transformations", "tf.data.experimental"],
        **_deep(
            "data.python.ops",
            ["tf.contrib.data"],
            "batching counter dataset_ops enumerate_ops error_ops get_single_element grouping interleave_ops "
            "iterator_ops parsing_ops prefetching_ops random_ops readers resampling scan_ops shuffle_ops sliding "
            "unique writers",
        ),
        "contrib.lookup": [".api.contrib.lookup.tables", "tf.python.ops.lookup_ops"],
        "contrib.lookup.lookup_ops": ["tf.contrib.lookup"],
    },
    names={
        **_rows(
            "lookup",
            f"{_PYTHON}.ops.lookup_ops:",
            "string_to_index_table_from_file=index_table_from_file",
        ),
        **_rows(
            "feature_column",
            "tf.feature_column.",
            "sequence_categorical_column_with_hash_bucket sequence_categorical_column_with_identity "
            "sequence_categorical_column_with_vocabulary_file sequence_categorical_column_with_vocabulary_list "
            "sequence_numeric_column",
        ),
    },
)

_EARLY_DATASETS = NameTable(
    on_first_use=".api.contrib.data.transformations:accept_early_map_keywords",
    names=_rows("data", "tf.data.", "Dataset FixedLengthRecordDataset Iterator TextLineDataset TFRecordDataset"),
    on_tf1=True,
)

_EAGER = NameTable(
    modules={
        "contrib.eager": [".api.contrib.eager.metrics"],
        **_deep("eager.python", ["tf.contrib.eager"], "datasets saver tfe"),
        "contrib.summary.summary": ["tf.contrib.summary"],
    },
    names={
        **_rows(
            "eager",
            "tf.",
            "GradientTape TensorSpec custom_gradient defun=function enable_eager_execution executing_eagerly function "
            "in_eager_mode=executing_eagerly make_template py_func=py_function Checkpoint=train.Checkpoint",
        ),
        **_rows(
            "eager",
            f"{_PYTHON}.eager.backprop:",
            "gradients_function implicit_gradients=implicit_grad implicit_value_and_gradients=implicit_val_and_grad "
            "value_and_gradients_function=val_and_grad_function",
        ),
        **_rows(
            "eager",
            f"{_PYTHON}.eager.context:",
            "ASYNC SYNC DEVICE_PLACEMENT_EXPLICIT DEVICE_PLACEMENT_SILENT DEVICE_PLACEMENT_WARN async_clear_error "
            "async_wait execution_mode num_gpus set_execution_mode",
        ),
        **_rows("eager", f"{_PYTHON}.ops.resource_variable_ops:", "Variable=ResourceVariable"),
        **_rows("eager", f"{_PYTHON}.ops.variable_scope:", "EagerVariableStore"),
        **_rows("eager", f"{_PYTHON}.trackable.autotrackable:", "Checkpointable=AutoTrackable"),
        **_rows("eager.metrics", ".api.contrib.eager.metrics:", "Accuracy Mean"),
        **_rows(
            "checkpoint", "tf.", "CheckpointManager=train.CheckpointManager Checkpointable=contrib.eager.Checkpointable"
        ),
        **_rows("checkpoint", f"{_PYTHON}.trackable.data_structures:", "List Mapping NoDependency"),
        **_rows(
            "summary",
            f"{_PYTHON}.ops.summary_ops_v2:",
            "SummaryWriter all_summary_ops=all_v2_summary_ops always_record_summaries audio create_file_writer "
            "create_summary_file_writer eval_dir flush=legacy_raw_flush generic graph=graph_v1 histogram image "
            "import_event initialize never_record_summaries record_summaries_every_n_global_steps scalar "
            "should_record_summaries=_legacy_contrib_should_record_summaries summary_writer_initializer_op",
        ),
    },
)

_OPS = NameTable(
    modules={
        "contrib.signal": ["tf.signal"],
        **_deep(
            "signal.python.ops", ["tf.signal"], "mel_ops mfcc_ops reconstruction_ops shape_ops spectral_ops window_ops"
        ),
        "contrib.image": _ours("image", "projective warping"),
        **_deep(
            "image.python.ops", ["tf.contrib.image"], "dense_image_warp image_ops interpolate_spline sparse_image_warp"
        ),
        "contrib.stateless": [".api.contrib.stateless.signatures"],
        "contrib.nn": [".api.contrib.nn.functions"],
        **_deep("nn.python.ops", ["tf.contrib.nn"], "alpha_dropout cross_entropy scaled_softplus"),
        **_deep("sparsemax.python.ops", ["tf.contrib.sparsemax"], "sparsemax sparsemax_loss"),
        "contrib.resampler.python.ops.resampler_ops": ["tf.contrib.resampler"],
        "contrib.factorization.python.ops.clustering_ops": [f"{_PYTHON}.ops.clustering_ops"],
    },
    names={
        **_rows("nn", f"{_PYTHON}.ops.nn_ops:", "conv1d_transpose nth_element"),
        **_rows("sparsemax", ".api.contrib.nn.functions:", "sparsemax sparsemax_loss"),
        **_rows("resampler", ".api.contrib.image.warping:", "resampler"),
        **_rows("stateless", "tf.random.", "stateless_multinomial"),
        **_rows(
            "deprecated",
            f"{_PYTHON}.ops.logging_ops:",
            "audio_summary histogram_summary image_summary merge_all_summaries merge_summary scalar_summary",
        ),
        **_rows(
            "factorization",
            f"{_PYTHON}.ops.clustering_ops:",
            "COSINE_DISTANCE KMEANS_PLUS_PLUS_INIT RANDOM_INIT SQUARED_EUCLIDEAN_DISTANCE",
        ),
        **_rows("factorization", ".api.contrib.factorization.kmeans:", "KMeans KMeansClustering"),
        **_rows("proto", "tf.io.", "decode_proto encode_proto"),
        **_rows("batching", f"{_PYTHON}.ops.batch_ops:", "batch_function"),
        **_rows("util", "tf.", "constant_value=get_static_value make_ndarray make_tensor_proto"),
        **_rows("util", f"{_PYTHON}.framework.meta_graph:", "ops_used_by_graph_def stripped_op_list_for_graph"),
    },
)

_DEVICES = NameTable(
    modules={
        "contrib.nccl": [f"{_PYTHON}.ops.nccl_ops"],
        "contrib.nccl.python.ops.nccl_ops": [f"{_PYTHON}.ops.nccl_ops"],
        "contrib.distribute": ["tf.distribute"],
        **_deep("distribute.python", ["tf.contrib.distribute"], "mirrored_strategy one_device_strategy"),
        "contrib.compiler.jit": [f"{_PYTHON}.compiler.xla.jit"],
        "contrib.compiler.xla": [f"{_PYTHON}.compiler.xla.xla"],
    },
    names={
        **_rows("staging", f"{_PYTHON}.ops.data_flow_ops:", "StagingArea"),
        **_rows("memory_stats", ".api.contrib.distribute.strategies:", "BytesInUse MaxBytesInUse"),
        **_rows(
            "memory_stats.python.ops.memory_stats_ops",
            ".api.contrib.distribute.strategies:",
            "BytesInUse MaxBytesInUse",
        ),
        **_rows("distribute", ".api.contrib.distribute.strategies:", "MirroredStrategy"),
        **_rows(
            "distribute",
            "tf.distribute.",
            "DistributionStrategy=Strategy get_distribution_strategy=get_strategy "
            "has_distribution_strategy=has_strategy",
        ),
        **_rows(
            "distribute",
            ".api.contrib.distribute.strategies:",
            "AllReduceCrossDeviceOps AllReduceCrossTowerOps=AllReduceCrossDeviceOps",
        ),
    },
)

_TOOLS = NameTable(
    modules={
        "contrib.tensorboard.plugins.projector": ["tensorboard.plugins.projector"],
        "contrib.lite": ["tf.lite"],
        "contrib.lite.python.lite": ["tf.lite"],
        "contrib.lite.python.interpreter": ["tf.lite"],
        "contrib.tfprof.model_analyzer": [".api.contrib.tfprof.model_analyzer"],
    },
    names={
        **_rows("autograph", "tf.autograph.", "to_code to_graph Feature=experimental.Feature"),
        **_rows("autograph", f"{_PYTHON}.autograph.impl.api:", "convert do_not_convert"),
        **_rows("autograph", f"{_PYTHON}.autograph.lang.directives:", "set_element_type set_loop_options"),
        **_rows("autograph", f"{_PYTHON}.autograph.lang.special_functions:", "stack"),
    },
)

register(_TRAINING, _OPTIMIZERS, _GRAPH_EDITOR, _PROBABILITY, _DATA, _EARLY_DATASETS, _EAGER, _OPS, _DEVICES, _TOOLS)
