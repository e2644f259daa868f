"""The parts of `tf.contrib.lookup` whose arguments differ from today's. A list of words was called `mapping`."""

from typing import Any, Dict, Optional

from tf1compat import changes
from tf1compat._tf.contrib import lookup_ops
from tf1compat.aliases import Function, Tensor, TensorLike
from tf1compat.legacy.namespace import tf1
from tf1compat.signatures import OldSignature

_Mixin: Any = object  # Its methods call those of the table class that comes after it.


class HashTable(lookup_ops.StaticHashTableV1):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        OldSignature("_ _ shared_name name", ignored="shared_name")(super().__init__, *args, **kwargs)

    init = property(lambda self: self.initializer)


class _Mutable(_Mixin):
    """A mixin that gives both mutable tables the `shared_name` that they took before 1.14."""

    def _keywords(self, first: str, args: tuple, kwargs: Dict[str, Any]) -> Dict[str, Any]:
        """Return the arguments by name, for today's class. `first` are those that stood before `shared_name`."""
        last = "name checkpoint" if changes.HASH_TABLE_UNSHARED.happened else "shared_name name checkpoint"
        options = OldSignature(f"{first} {last}").keywords(args, kwargs)
        self._given_shared_name = options.pop("shared_name", None)
        return options

    def _create_resource(self) -> Tensor:
        self._shared_name: Optional[str] = self._given_shared_name or self._shared_name
        return super()._create_resource()

    def lookup(self, keys: TensorLike, name: Optional[str] = None) -> Tensor:
        return super().lookup(keys, name=name)


class MutableHashTable(_Mutable, lookup_ops.MutableHashTable):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(**self._keywords("key_dtype value_dtype default_value", args, kwargs))


class MutableDenseHashTable(_Mutable, lookup_ops.DenseHashTable):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        keys = "empty_key deleted_key" if changes.HASH_TABLE_DELETED_KEY.happened else "empty_key"
        options = self._keywords(f"key_dtype value_dtype default_value {keys} initial_num_buckets", args, kwargs)
        if "deleted_key" not in options:
            options["deleted_key"] = _unlikely_key(tf1.convert_to_tensor(options["empty_key"], options["key_dtype"]))
        super().__init__(**options)


def _unlikely_key(like: Tensor) -> Tensor:
    """Return a key to mark deleted entries with. The table raises an error if the program ever uses it."""
    value = "\0deleted\0" if like.dtype == tf1.string else like.dtype.min + 12345
    return tf1.fill(tf1.shape(like), tf1.constant(value, like.dtype))


def _table_of_mapping(make_table: Function, args: tuple, kwargs: Dict[str, Any]) -> "lookup_ops.LookupInterface":
    table = OldSignature(renamed={"mapping": "vocabulary_list"})(make_table, *args, **kwargs)
    if not hasattr(table, "init"):
        table.init = table.initializer
    return table


def index_table_from_tensor(*args: Any, **kwargs: Any) -> "lookup_ops.LookupInterface":
    return _table_of_mapping(lookup_ops.index_table_from_tensor, args, kwargs)


def index_to_string_table_from_tensor(*args: Any, **kwargs: Any) -> "lookup_ops.LookupInterface":
    return _table_of_mapping(lookup_ops.index_to_string_table_from_tensor, args, kwargs)


def string_to_index(tensor: Tensor, mapping: TensorLike, default_value: int = -1, name: Optional[str] = None) -> Tensor:
    return index_table_from_tensor(mapping, default_value=default_value, name=name).lookup(tensor)


def index_to_string(
    tensor: Tensor, mapping: TensorLike, default_value: str = "UNK", name: Optional[str] = None
) -> Tensor:
    return index_to_string_table_from_tensor(mapping, default_value, name).lookup(tensor)


string_to_index_table_from_tensor = index_table_from_tensor
