"""`tf.contrib.learn`: its estimators, data sets and preprocessing."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_ESTIMATORS = [".specs", ".inputs", ".estimator", ".canned"]
_MODULES = {
    "": [*_ESTIMATORS, ".batches"],
    **dict.fromkeys(("datasets", "datasets.base"), (".datasets", ".downloads")),
    "datasets.mnist": [".mnist"],
    "estimators": _ESTIMATORS,
    **{f"estimators.{name}": [".specs"] for name in ("model_fn", "prediction_key", "run_config")},
    **{f"estimators.{name}": [".canned"] for name in ("dnn", "dnn_linear_combined", "linear")},
    "estimators.estimator": [".inputs", ".estimator"],
    **dict.fromkeys(("io", "learn_io"), (".inputs", ".batches")),
    "learn_io.graph_io": [".batches"],
    "metric_spec": [".specs"],
    "preprocessing": [".preprocessing"],
    **{f"preprocessing.{name}": [".preprocessing"] for name in ("categorical", "categorical_vocabulary", "text")},
}
_NAMES = {
    "Experiment": ".experiments:Experiment",
    "experiment.Experiment": ".experiments:Experiment",
    "learn_runner.run": ".experiments:run",
    "monitors.ValidationMonitor": ".experiments:ValidationMonitor",
    "NanLossDuringTrainingError": "tf.train.NanLossDuringTrainingError",
}

register(
    NameTable(under="contrib.learn", modules=_MODULES, names=_NAMES),
    NameTable(under="contrib.learn.python.learn", modules=_MODULES, names=_NAMES),
)
