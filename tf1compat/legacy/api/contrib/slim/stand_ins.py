"""The modules that tf-slim gets in place of the real ones, since it imports names that have moved."""

from tf1compat._tf import tf, v1
from tf1compat._tf.v2 import slim
from tf1compat.legacy.api import keras
from tf1compat.proxies import overlay

keras.repair()

_OVERLAYS = [
    overlay(slim.ops, IndexedSlices=tf.IndexedSlices, Tensor=tf.Tensor),
    overlay(slim.array_ops, stack=v1.stack, unstack=v1.unstack),
    overlay(slim.control_flow_ops, Assert=v1.Assert, case=v1.case, cond=v1.cond, while_loop=v1.while_loop),
    overlay(slim.variable_scope, variable=v1.Variable),
]

STAND_INS = {
    **{module.__name__: module for module in _OVERLAYS},
    # TensorFlow keeps a frozen copy of some layers. tf-keras has them all, and those are the ones in `tf.layers`.
    "tensorflow.python.layers.convolutional": slim.convolutional,
    "tensorflow.python.layers.core": slim.core,
    "tensorflow.python.layers.normalization": slim.normalization,
    "tensorflow.python.layers.pooling": slim.pooling,
}
