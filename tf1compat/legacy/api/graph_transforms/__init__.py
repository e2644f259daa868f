"""`tensorflow.tools.graph_transforms`: the edits that prepared a frozen graph for deployment."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

register(NameTable(names={"tools.graph_transforms.TransformGraph": ".transforms:TransformGraph"}))
