"""Private functions and classes that TensorFlow dropped without an heir."""

from typing import Any, Dict

from tf1compat._tf import tf
from tf1compat._tf.v2 import ops_library


def in_graph_mode() -> bool:
    return not tf.executing_eagerly()


def in_eager_mode() -> bool:
    return tf.executing_eagerly()


def scalar() -> Any:
    return tf.TensorShape([])


def vector(length: Any) -> Any:
    return tf.TensorShape([length])


def matrix(rows: Any, cols: Any) -> Any:
    return tf.TensorShape([rows, cols])


def get_registered_ops() -> Dict[str, Any]:
    return ops_library.registered_ops()


def register_op_list(op_list: Any) -> None:
    """Nothing is left to do: Python now reads the runtime's registry, which an op joins as its library loads."""


class OpDefLibrary:
    """What old generated op wrappers build their ops with."""

    def add_op(self, op_def: Any) -> None:
        """See `register_op_list`."""

    def add_op_list(self, op_list: Any) -> None:
        """See `register_op_list`."""

    def apply_op(self, op_type_name: str, name: Any = None, **keywords: Any) -> Any:
        return ops_library.apply_op(op_type_name, name, **keywords)


_dense_types = [tf.Tensor, tf.Variable]


def is_dense_tensor_like(t: Any) -> bool:
    return isinstance(t, tuple(_dense_types))


def register_dense_tensor_like_type(tensor_type: type) -> None:
    _dense_types.append(tensor_type)
