"""Private functions that TensorFlow dropped without an heir."""

from typing import Any, List

from tf1compat._tf import tf


def in_graph_mode() -> bool:
    return not tf.executing_eagerly()


def in_eager_mode() -> bool:
    return tf.executing_eagerly()


def list_devices() -> List[str]:
    return [f"/job:localhost/replica:0/task:0{device.name}" for device in tf.config.list_logical_devices()]


def scalar() -> Any:
    return tf.TensorShape([])


def vector(length: Any) -> Any:
    return tf.TensorShape([length])


def matrix(rows: Any, cols: Any) -> Any:
    return tf.TensorShape([rows, cols])


_dense_types = [tf.Tensor, tf.Variable]


def is_dense_tensor_like(t: Any) -> bool:
    return isinstance(t, tuple(_dense_types))


def register_dense_tensor_like_type(tensor_type: type) -> None:
    _dense_types.append(tensor_type)
