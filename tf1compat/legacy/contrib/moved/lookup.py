"""`tf.contrib.lookup`, where a list of words was called `mapping`."""

from typing import Any, Optional

from tf1compat._tf.contrib import lookup_ops
from tf1compat.legacy.namespace import tf1

__all__ = [
    "HashTable",
    "index_table_from_tensor",
    "index_to_string",
    "index_to_string_table_from_tensor",
    "string_to_index",
    "string_to_index_table_from_tensor",
]


class HashTable(lookup_ops.StaticHashTableV1):
    def __init__(
        self, initializer: Any, default_value: Any, shared_name: Optional[str] = None, name: Optional[str] = None
    ) -> None:
        super().__init__(initializer, default_value, name)

    @property
    def init(self) -> Any:
        return self.initializer


def index_table_from_tensor(
    mapping: Any,
    num_oov_buckets: int = 0,
    default_value: int = -1,
    hasher_spec: Any = lookup_ops.FastHashSpec,
    dtype: Any = tf1.string,
    name: Optional[str] = None,
) -> Any:
    return _with_init(
        lookup_ops.index_table_from_tensor(mapping, num_oov_buckets, default_value, hasher_spec, dtype, name)
    )


def index_to_string_table_from_tensor(mapping: Any, default_value: str = "UNK", name: Optional[str] = None) -> Any:
    return _with_init(lookup_ops.index_to_string_table_from_tensor(mapping, default_value, name))


def _with_init(table: Any) -> Any:
    if not hasattr(table, "init"):
        table.init = table.initializer
    return table


def string_to_index(tensor: Any, mapping: Any, default_value: int = -1, name: Optional[str] = None) -> Any:
    return index_table_from_tensor(mapping, default_value=default_value, name=name).lookup(tensor)


def index_to_string(tensor: Any, mapping: Any, default_value: str = "UNK", name: Optional[str] = None) -> Any:
    return index_to_string_table_from_tensor(mapping, default_value, name).lookup(tensor)


string_to_index_table_from_tensor = index_table_from_tensor
