"""Summaries as values that a step returns, and that are written afterwards."""

import types

import numpy as np
import tensorflow as tf

from tf1compat.port.support.steps import add_to_collection, get_collection


def _summary(writer, name, value, collections):
    summary = {(writer, name): tf.convert_to_tensor(value.values if isinstance(value, tf.IndexedSlices) else value)}
    for collection in ["summaries"] if collections is None else collections:
        add_to_collection(collection, summary)
    return summary


def scalar_summary(name, tensor, collections=None):
    return _summary("scalar", name, tensor, collections)


def histogram_summary(name, values, collections=None):
    return _summary("histogram", name, values, collections)


def image_summary(name, tensor, max_outputs=3, collections=None):
    images = tensor[:max_outputs]
    if images.dtype.is_floating:
        # Each image is scaled to fill the range, with zero in the middle if it has negative values.
        images = tf.math.divide_no_nan(images, tf.reduce_max(tf.abs(images), [1, 2, 3], keepdims=True))
        images = tf.where(tf.reduce_min(images, [1, 2, 3], keepdims=True) < 0, (images + 1) / 2, images)
    return _summary("image", name, images, collections)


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
        return [(("scalar", value.tag), value.simple_value) for value in self._values]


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
            for (writer, name), value in summary.items() if summary else ():
                options = {"max_outputs": len(value)} if writer == "image" else {}
                getattr(tf.summary, writer)(name, np.asarray(value), **options)
