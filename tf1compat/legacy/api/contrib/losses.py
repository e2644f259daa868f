"""`tf.contrib.losses`, from tf-slim. Their old keywords are in `slim/repairs.py`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

register(
    NameTable(
        under="contrib.losses",
        on_first_use=".slim.repairs",
        modules={
            "": ["tf_slim.losses"],
            "python.losses": ["tf_slim.losses"],
            "python.losses.loss_ops": ["tf_slim.losses.loss_ops"],
            "python.metric_learning": ["tf_slim.losses.metric_learning"],
            "python.metric_learning.metric_loss_ops": ["tf_slim.losses.metric_learning"],
        },
        names={"sum_of_squares": "tf.contrib.losses.mean_squared_error"},
    )
)
