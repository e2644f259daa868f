"""Private functions that TensorFlow dropped, and that nothing replaced."""

from typing import List, Optional

from tf1compat._tf import tf
from tf1compat.legacy.registry import provides

_dense_types = [tf.Tensor, tf.Variable]


@provides("python.eager.context.in_graph_mode", on_tf1=True)
def in_graph_mode() -> bool:
    return not tf.executing_eagerly()


@provides("python.eager.context.in_eager_mode", on_tf1=True)
def in_eager_mode() -> bool:
    return tf.executing_eagerly()


@provides("python.eager.context.list_devices", "config.experimental_list_devices")
def list_devices() -> List[str]:
    return [f"/job:localhost/replica:0/task:0{device.name}" for device in tf.config.list_logical_devices()]


@provides("python.framework.tensor_shape.scalar")
def scalar() -> tf.TensorShape:
    return tf.TensorShape([])


@provides("python.framework.tensor_shape.vector")
def vector(length: Optional[int]) -> tf.TensorShape:
    return tf.TensorShape([length])


@provides("python.framework.tensor_shape.matrix")
def matrix(rows: Optional[int], cols: Optional[int]) -> tf.TensorShape:
    return tf.TensorShape([rows, cols])


@provides("python.framework.ops.is_dense_tensor_like")
def is_dense_tensor_like(t: object) -> bool:
    return isinstance(t, tuple(_dense_types))


@provides("python.framework.ops.register_dense_tensor_like_type")
def register_dense_tensor_like_type(tensor_type: type) -> None:
    _dense_types.append(tensor_type)
