"""`tf.contrib.estimator`: what it added to `tf.estimator`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved, submodules

_ESTIMATOR = "tensorflow_estimator.python.estimator"
_MODULES = "dnn dnn_linear_combined early_stopping export extenders hooks linear"

register(
    NameTable(
        under="contrib.estimator",
        on_first_use="...estimator:bridge.attach",
        modules={
            "": [".extenders", ".heads", "tf.estimator.experimental"],
            "python.estimator.head": [".heads"],
            "python.estimator.replicate_model_fn": [".extenders"],
            **submodules("python.estimator", _MODULES, "tf.contrib.estimator"),
        },
        names={
            **moved("", "tf.estimator", "add_metrics DNNEstimator DNNLinearCombinedEstimator LinearEstimator"),
            **moved("", f"{_ESTIMATOR}.canned.saved_model_estimator", "SavedModelEstimator"),
            **moved("", f"{_ESTIMATOR}.early_stopping", "read_eval_metrics"),
            **moved("", f"{_ESTIMATOR}.export.export", "build_supervised_input_receiver_fn_from_input_fn"),
        },
    )
)
