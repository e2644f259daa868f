"""`tf.contrib.keras`, where `tf.keras` began."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

register(
    NameTable(under="contrib.keras", modules={"": ["tf.keras"]}, names={"api.keras": "tf.keras"}),
    NameTable(names={"contrib.keras.python.keras": "tf.python.keras"}, on_tf1=True),
)
