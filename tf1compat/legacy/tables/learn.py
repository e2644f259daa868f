"""`tf.contrib.learn`, and the MNIST reader of the tutorials."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_ESTIMATORS = [".learn.specs", ".learn.inputs", ".learn.estimator", ".learn.canned"]
_DATASETS = [".learn.datasets", ".learn.downloads"]

# Paths below tf.contrib.learn. Each is also below tf.contrib.learn.python.learn.
_MODULES = {
    "": [*_ESTIMATORS, ".learn.batches"],
    "datasets": _DATASETS,
    "datasets.base": _DATASETS,
    "datasets.mnist": [".learn.mnist"],
    "estimators": _ESTIMATORS,
    **{f"estimators.{name}": [".learn.specs"] for name in ("model_fn", "prediction_key", "run_config")},
    **{f"estimators.{name}": [".learn.canned"] for name in ("dnn", "dnn_linear_combined", "linear")},
    "estimators.estimator": [".learn.inputs", ".learn.estimator"],
    **dict.fromkeys(("io", "learn_io"), (".learn.inputs", ".learn.batches")),
    "learn_io.graph_io": [".learn.batches"],
    "metric_spec": [".learn.specs"],
    "preprocessing": [".learn.preprocessing"],
    **{f"preprocessing.{name}": [".learn.preprocessing"] for name in ("categorical", "categorical_vocabulary", "text")},
}
_NAMES = {
    "Experiment": ".learn.experiments:Experiment",
    "experiment.Experiment": ".learn.experiments:Experiment",
    "learn_runner.run": ".learn.experiments:run",
    "monitors.ValidationMonitor": ".learn.experiments:ValidationMonitor",
    "NanLossDuringTrainingError": "tf.train.NanLossDuringTrainingError",
}
_ROOTS = ("contrib.learn", "contrib.learn.python.learn")

register(
    NameTable(
        modules={
            "examples.tutorials.mnist.input_data": [".learn.mnist"],
            **{f"{root}.{path}".rstrip("."): sources for root in _ROOTS for path, sources in _MODULES.items()},
        },
        names={f"{root}.{path}": target for root in _ROOTS for path, target in _NAMES.items()},
    ),
    # The source releases had this model beside the reader, and the tutorials' programs import it.
    NameTable(modules={"examples.tutorials.mnist.mnist": [".learn.tutorial"]}, on_tf1=True),
)
