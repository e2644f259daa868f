"""`tf.contrib.gan`, of which only the classifier metrics are provided. 1.15 no longer had it."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, submodules

_MODULES = {
    **submodules("", "eval eval.classifier_metrics", ".classifier_metrics"),
    **submodules("python.eval.python", "classifier_metrics classifier_metrics_impl", ".classifier_metrics"),
}
register(NameTable("contrib.gan", modules=_MODULES, on_tf1=True))
