"""What the programs share. Each prints a line of JSON, and takes other branches and sizes with --other."""

import json
import sys

import numpy as np
import tensorflow as tf

OTHER = "--other" in sys.argv


def wave(*shape):
    return (0.4 * np.sin(1.7 * np.arange(np.prod(shape)) ** 1.3 + sum(shape))).reshape(shape).astype(np.float32)


def fixed(shape, dtype=None, partition_info=None):
    """An initializer that gives the same weights on every version."""
    return wave(*[int(size) for size in shape])


def zeros():
    return tf.constant_initializer(0.0)


def show(*values):
    print(json.dumps([np.asarray(value, np.float64).tolist() for value in values]))
