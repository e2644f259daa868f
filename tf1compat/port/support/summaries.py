"""Summaries as values that a step returns, and that are written afterwards."""

import types

import numpy as np
import tensorflow as tf

from tf1compat.port.support.steps import add_to_collection, get_collection


def _summary(plugin, name, value, collections):
    summary = {(plugin, name): tf.convert_to_tensor(value.values if isinstance(value, tf.IndexedSlices) else value)}
    for collection in ["summaries"] if collections is None else collections:
        add_to_collection(collection, summary)
    return summary


def scalar_summary(name, tensor, collections=None):
    return _summary("scalars", name, tensor, collections)


def histogram_summary(name, values, collections=None):
    return _summary("histograms", name, values, collections)


def text_summary(name, tensor, collections=None):
    return _summary("text", name, tensor, collections)


def image_summary(name, tensor, max_outputs=3, collections=None):
    images = tensor[:max_outputs]
    if images.dtype.is_floating:
        # Each image is scaled to fill the range, with zero in the middle if it has negative values.
        images = tf.math.divide_no_nan(images, tf.reduce_max(tf.abs(images), [1, 2, 3], keepdims=True))
        images = tf.where(tf.reduce_min(images, [1, 2, 3], keepdims=True) < 0, (images + 1) / 2, images)
    return _summary("images", name, images, collections)


def merge_summaries(inputs):
    return {key: value for summary in inputs if summary for key, value in summary.items()}


def all_summaries(key="summaries"):
    return merge_summaries(get_collection(key))


class Summary:
    """Scalars that are put together outside a step."""

    Value = types.SimpleNamespace

    def __init__(self, value=()):
        self.value, self._values = self, list(value)

    def add(self, tag, simple_value):
        self._values.append(self.Value(tag=tag, simple_value=simple_value))

    def items(self):
        return [(("scalars", value.tag), value.simple_value) for value in self._values]


class SummaryWriter:
    holds_no_variables = True

    def __init__(self, logdir, graph=None):
        self._logdir, self._writer = logdir, tf.summary.create_file_writer(logdir)
        self.flush, self.close = self._writer.flush, self._writer.close

    def add_graph(self, graph=None, global_step=None):
        """Do nothing, as there is no graph of the whole model."""

    def get_logdir(self):
        return self._logdir

    def add_summary(self, summary, global_step=None):
        with self._writer.as_default(step=int(global_step or 0)):
            for (plugin, name), value in summary.items() if summary else ():
                # `tf.summary.scalar` and its like need TensorBoard installed. This names the plugin as they do.
                metadata = bytes([10, len(plugin) + 2, 10, len(plugin)]) + plugin.encode()
                tf.summary.write(name, _for_tensorboard(plugin, np.asarray(value)), metadata=metadata)


def _for_tensorboard(plugin, value):
    if plugin == "histograms":
        counts, edges = np.histogram(value[np.isfinite(value)].astype(np.float64), 30)
        return np.stack([edges[:-1], edges[1:], counts], 1)
    if plugin == "images":
        images = tf.image.convert_image_dtype(value, tf.uint8, saturate=True)
        return tf.stack([str(value.shape[2]), str(value.shape[1]), *map(tf.io.encode_png, images)])
    return value.astype(np.float32) if plugin == "scalars" else value
