"""`tf.contrib.metrics`, from tf-slim."""

from typing import Any

from tf1compat import changes
from tf1compat.aliases import Tensor, TensorLike
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.registry import provides, register
from tf1compat.name_tables import NameTable, moved

register(
    NameTable(
        under="contrib.metrics",
        on_first_use=".slim.repairs",
        modules={
            "": ["tf_slim.metrics"],
            "python.metrics": ["tf_slim.metrics"],
            "python.ops": ["tf_slim.metrics"],
            "python.ops.confusion_matrix_ops": ["tf.contrib.metrics"],
            "python.ops.set_ops": ["tf.sets"],
        },
    ),
    NameTable(names=moved("contrib.metrics", "tf", "confusion_matrix")),
    NameTable(names=moved("contrib.metrics", "tf.sets", "set_difference set_intersection set_size set_union")),
)


@provides("contrib.metrics.confusion_matrix", before=changes.CONFUSION_LABELS_FIRST)
def confusion_matrix(predictions: TensorLike, labels: TensorLike, *args: Any, **kwargs: Any) -> Tensor:
    """Return the matrix of 0.x, which has a row for each prediction."""
    return tf1.confusion_matrix(predictions, labels, *args, **kwargs)
