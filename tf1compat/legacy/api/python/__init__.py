"""The private paths below `tensorflow.python`, and the other real packages that old code imports from."""

from tf1compat.legacy.registry import import_all, register
from tf1compat.name_tables import NameTable

register(
    NameTable(
        modules={
            "python": ["tensorflow.python"],
            "core": ["tensorflow.core"],
            "compiler": ["tensorflow.compiler"],
            "tools": ["tensorflow.tools"],
        },
        names={"__file__": "tensorflow:__file__", "__path__": "tensorflow:__path__", "_api": "tensorflow._api"},
        on_tf1=True,
    )
)
import_all(__name__)
