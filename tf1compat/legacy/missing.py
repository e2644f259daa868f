"""The error for a name that the legacy namespace lacks: which releases had it, and what replaces it."""

import difflib

from tf1compat.errors import MissingNameError
from tf1compat.history import names
from tf1compat.versions import Version

_ADDONS = "It moved to TensorFlow Addons"
_PROBABILITY = "It moved to TensorFlow Probability (pip install tensorflow-probability)"
_FORESTS = "TensorFlow Decision Forests replaces it"
_IO = "It moved to TensorFlow I/O (pip install tensorflow-io)"

# What replaces everything below a path. The longest path that fits is used.
_SUCCESSORS = {
    **dict.fromkeys(("contrib.bayesflow", "contrib.distributions"), _PROBABILITY),
    **dict.fromkeys(("contrib.image", "contrib.opt", "contrib.sparsemax", "contrib.text"), _ADDONS),
    **dict.fromkeys(
        [f"contrib.{name}" for name in ("bigtable", "cloud", "ffmpeg", "hadoop", "ignite", "kafka", "kinesis")], _IO
    ),
    **dict.fromkeys(("contrib.boosted_trees", "contrib.tensor_forest"), _FORESTS),
    **dict.fromkeys([f"estimator.BoostedTrees{kind}" for kind in ("Classifier", "Estimator", "Regressor")], _FORESTS),
    **dict.fromkeys(("contrib.checkpoint", "contrib.eager"), "Use tf.keras.Model and tf.train.Checkpoint"),
    "contrib.copy_graph": "Use tf.contrib.graph_editor.copy",
    "contrib.cudnn_rnn": "Use CudnnLSTM, CudnnGRU or the CudnnCompatible cells",
    "contrib.data": "Use tf.data",
    "contrib.factorization": "Use KMeans or KMeansClustering, or scikit-learn",
    "contrib.graph_editor": "Use copy_with_input_replacements or graph_replace",
    "contrib.grid_rnn": "Use tf.contrib.rnn.GridLSTMCell",
    "contrib.optimizer_v2": "Use the optimizers of tf.train",
    "contrib.saved_model": "Use Model.save and tf.keras.models.load_model, or tf.saved_model",
    "contrib.seq2seq": "Use AttentionWrapper, the helpers and dynamic_decode, or --emulate the version that had it",
    "contrib.tfprof": "Use tf.profiler",
    "contrib.training": "Use tf.data for input, and tf.train for the rest",
    "contrib.distribute": "Use tf.distribute",
    "contrib.estimator": "Use tf.estimator",
    "contrib.layers": "Use tf.layers or tf.feature_column",
    "contrib.gan": "It moved to TF-GAN (pip install tensorflow-gan)",
    "contrib.learn": "Use tf.estimator",
    "contrib.lite": "Use tf.lite",
    "contrib.model_pruning": "Use TensorFlow Model Optimization (pip install tensorflow-model-optimization)",
    "contrib.quantize": "Use tf.quantization.fake_quant_with_min_max_vars, or TensorFlow Model Optimization",
    "contrib.tensorrt": "Use tf.experimental.tensorrt of TensorFlow 2",
    "contrib.tpu": "Use tf.tpu or tf.estimator.tpu",
    "keras.experimental": "Use Model.save and tf.keras.models.load_model",
    "keras.mixed_precision.experimental": "Use tf.keras.mixed_precision",
    "models": "It was example code: copy the module into your project from github.com/tensorflow/models",
    "python": "It was private, and TensorFlow has dropped it: use the public function that it served",
    "tensorboard": "Import it from the package tensorboard",
    "tools.graph_transforms": "Use TransformGraph",
}


class _LazyMessage:
    """A message that is worked out only when shown, since `hasattr` probes raise the error by the hundred."""

    def __init__(self, path: str) -> None:
        self.path = path

    def __repr__(self) -> str:
        return explain(self.path)


def missing_name(path: str) -> MissingNameError:
    return MissingNameError(_LazyMessage(path))


def explain(path: str) -> str:
    """Say why `tensorflow.<path>` is missing, and the way out."""
    span = names.versions_of(path)
    if span is None or path.endswith("__"):
        return f"tensorflow.{path} is in no TensorFlow from 0.12 to 1.15.{_near_miss(path)}"
    releases, advice = names.as_text(span), way_out(path, span[1])
    return f"tensorflow.{path} was in TensorFlow {releases}, and tf1compat does not provide it. {advice}."


def _near_miss(path: str) -> str:
    module, _, name = path.rpartition(".")
    candidates = [other for other in names.names_in(module) if name.startswith("_") or not other.startswith("_")]
    matches = difflib.get_close_matches(name, candidates, n=1, cutoff=0.8)
    if matches:
        return f" Did you mean {matches[0]}?"
    return f" If it belongs to TensorFlow 2, write tf.compat.v2.{path}." if not path.startswith("_") else ""


def way_out(path: str, last: Version) -> str:
    """Return what to do without the name at `path`, which release `last` was the last to have."""
    prefix = path
    while prefix and prefix not in _SUCCESSORS:
        prefix = prefix.rpartition(".")[0]
    return _SUCCESSORS.get(prefix, f"Nothing replaces it: copy it from the source of TensorFlow {last.release}")
