"""`tf.contrib.learn`: its estimators, data sets and preprocessing."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, submodules

_ESTIMATORS = [".specs", ".inputs", ".estimator", ".canned"]
_MODULES = {
    "": [*_ESTIMATORS, ".batches", ".export"],
    **submodules("", "export_strategy utils utils.input_fn_utils utils.saved_model_export_utils", ".export"),
    **submodules("", "datasets datasets.base", ".datasets"),
    "datasets.mnist": [".mnist"],
    "estimators": _ESTIMATORS,
    **submodules("estimators", "model_fn prediction_key run_config", ".specs"),
    **submodules("estimators", "dnn dnn_linear_combined linear", ".canned"),
    "estimators.estimator": [".inputs", ".estimator"],
    **submodules("", "io learn_io", ".inputs", ".batches"),
    "learn_io.graph_io": [".batches"],
    "metric_spec": [".specs"],
    "preprocessing": [".preprocessing"],
    **submodules("preprocessing", "categorical categorical_vocabulary text", ".preprocessing"),
}
_NAMES = {
    "Experiment": ".experiments:Experiment",
    "experiment.Experiment": ".experiments:Experiment",
    "learn_runner.run": ".experiments:run",
    "monitors.ValidationMonitor": ".experiments:ValidationMonitor",
    **dict.fromkeys(["preprocessing.TOKENIZER_RE", "preprocessing.text.TOKENIZER_RE"], ".preprocessing:TOKENIZER_RE"),
    "NanLossDuringTrainingError": "tf.train.NanLossDuringTrainingError",
}

register(
    NameTable(under="contrib.learn", modules=_MODULES, names=_NAMES),
    NameTable(under="contrib.learn.python.learn", modules=_MODULES, names=_NAMES),
)
