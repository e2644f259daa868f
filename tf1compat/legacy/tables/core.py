"""The root of the namespace: its version, its aliases and the real packages beneath it."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_VERSION_NAMES = (
    "__version__",
    "VERSION",
    "version.VERSION",
    "python.framework.versions.VERSION",
    "python.framework.versions.__version__",
)

register(
    NameTable(
        names={
            **dict.fromkeys(_VERSION_NAMES, ".version:VERSION"),
            "__file__": "tensorflow:__file__",
            "__path__": "tensorflow:__path__",
            "compat.v1": "tf",
            "compat.v2": "tensorflow:compat.v2",
            "_api": "tensorflow._api",
        },
        modules={package: [f"tensorflow.{package}"] for package in ("python", "core", "compiler", "tools")},
        on_tf1=True,
    ),
    NameTable(
        names=dict.fromkeys(("Tensor", "python.framework.ops.Tensor"), "tf1compat._tf.v2.tensor_class:Tensor"),
        on_import="tf1compat._tf.v2.tensor_class:restore",
    ),
)
