"""`tf.contrib.lookup`, where a list of words was called `mapping`."""

from typing import Any, Dict, Optional, Sequence

from tf1compat import changes
from tf1compat._tf.contrib import lookup_ops
from tf1compat.legacy.namespace import tf1

__all__ = [
    "HashTable",
    "MutableDenseHashTable",
    "MutableHashTable",
    "index_table_from_tensor",
    "index_to_string",
    "index_to_string_table_from_tensor",
    "string_to_index",
    "string_to_index_table_from_tensor",
]


_Mixin: Any = object  # Its methods call those of the table class that comes after it.


class HashTable(lookup_ops.StaticHashTableV1):
    def __init__(
        self, initializer: Any, default_value: Any, shared_name: Optional[str] = None, name: Optional[str] = None
    ) -> None:
        super().__init__(initializer, default_value, name)

    @property
    def init(self) -> Any:
        return self.initializer


class _Mutable(_Mixin):
    """What both mutable tables took before 1.14."""

    def _by_keyword(self, earlier: Sequence[str], args: Sequence[Any], kwargs: Dict[str, Any]) -> Dict[str, Any]:
        """The optional arguments, for today's class. `earlier` are those that stood before `shared_name` or `name`."""
        names = [*earlier, *([] if changes.HASH_TABLE_UNSHARED.happened else ["shared_name"]), "name", "checkpoint"]
        if len(args) > len(names):
            raise TypeError(f"{type(self).__name__} got too many arguments; the last ones are {', '.join(names)}")
        options = {**dict(zip(names, args)), **kwargs}
        self._given_shared_name = options.pop("shared_name", None)
        return options

    def _create_resource(self) -> Any:
        self._shared_name: Optional[str] = self._given_shared_name or self._shared_name
        return super()._create_resource()

    def lookup(self, keys: Any, name: Optional[str] = None) -> Any:
        return super().lookup(keys, name=name)


class MutableHashTable(_Mutable, lookup_ops.MutableHashTable):
    def __init__(self, key_dtype: Any, value_dtype: Any, default_value: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(key_dtype, value_dtype, default_value, **self._by_keyword([], args, kwargs))


class MutableDenseHashTable(_Mutable, lookup_ops.DenseHashTable):
    def __init__(
        self, key_dtype: Any, value_dtype: Any, default_value: Any, empty_key: Any, *args: Any, **kwargs: Any
    ) -> None:
        earlier = (
            ["deleted_key", "initial_num_buckets"]
            if changes.HASH_TABLE_DELETED_KEY.happened
            else ["initial_num_buckets"]
        )
        options = self._by_keyword(earlier, args, kwargs)
        if "deleted_key" not in options:
            options["deleted_key"] = _unlikely_key(tf1.convert_to_tensor(empty_key, key_dtype))
        super().__init__(key_dtype, value_dtype, default_value, empty_key, **options)


def _unlikely_key(like: Any) -> Any:
    """A key to mark deleted entries with. The table raises an error if the program ever uses it."""
    value = "\0deleted\0" if like.dtype == tf1.string else like.dtype.min + 12345
    return tf1.fill(tf1.shape(like), tf1.constant(value, like.dtype))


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
