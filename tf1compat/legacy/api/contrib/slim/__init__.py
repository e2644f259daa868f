"""`tf.contrib.slim`, from tf-slim, on which contrib's layers, framework, losses and metrics stand too."""

from tf1compat._tf import IS_TF1
from tf1compat.legacy.bridges import Bridge
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved

if not IS_TF1:
    Bridge("tf_slim", f"{__name__}.stand_ins:STAND_INS").attach()

register(
    NameTable(
        under="contrib.slim",
        on_first_use=".repairs",
        modules={"": ["tf_slim", "tf.contrib.layers"], "python.slim": ["tf_slim"]},
    ),
    NameTable(
        under="contrib.slim",
        names={
            **moved("", "tf.contrib", "losses metrics"),
            "scale_gradient": "..layers.scaling:scale_gradient",
            "zero_initializer": "..framework.functions:zero_initializer",
        },
    ),
)
