"""`tf.contrib.slim`, `losses` and `metrics`, from tf-slim, on which contrib's layers and framework stand too."""

from typing import Any

from tf1compat import changes
from tf1compat._tf import IS_TF1
from tf1compat.aliases import Tensor, TensorLike
from tf1compat.legacy.bridges import Bridge
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.registry import provides, register
from tf1compat.name_tables import NameTable, moved, submodules

if not IS_TF1:
    Bridge("tf_slim", f"{__name__}.stand_ins:STAND_INS").attach()

_MODULES = {
    "slim": ["tf_slim", "tf.contrib.layers"],
    "slim.python.slim": ["tf_slim"],
    **submodules("", "losses losses.python.losses", "tf_slim.losses"),
    "losses.python.losses.loss_ops": ["tf_slim.losses.loss_ops"],
    **submodules("losses.python", "metric_learning metric_learning.metric_loss_ops", "tf_slim.losses.metric_learning"),
    **submodules("", "metrics metrics.python.metrics metrics.python.ops", "tf_slim.metrics"),
    "metrics.python.ops.confusion_matrix_ops": ["tf.contrib.metrics"],
    "metrics.python.ops.set_ops": ["tf.sets"],
}
_NAMES = {
    **moved("slim", "tf.contrib", "losses metrics"),
    "slim.scale_gradient": "..layers.scaling:scale_gradient",
    "slim.zero_initializer": "..framework.functions:zero_initializer",
    "losses.sum_of_squares": "tf.contrib.losses.mean_squared_error",
    "metrics.confusion_matrix": "tf.confusion_matrix",
    **moved("metrics", "tf.sets", "set_difference set_intersection set_size set_union"),
}
register(NameTable("contrib", modules=_MODULES, on_first_use=".repairs"), NameTable("contrib", _NAMES))


@provides("contrib.metrics.confusion_matrix", before=changes.CONFUSION_LABELS_FIRST)
def confusion_matrix(predictions: TensorLike, labels: TensorLike, *args: Any, **kwargs: Any) -> Tensor:
    """Return the matrix of 0.x, which has a row for each prediction."""
    return tf1.confusion_matrix(predictions, labels, *args, **kwargs)
