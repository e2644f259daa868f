"""The names that the calls of the Keras tables may use."""

import re

import numpy as np


def uses_keras(call):
    return re.search(r"(?<![\w.])(keras|K|layers)\.", call) is not None


def names(tf):
    """Return the helpers, by name. Keras takes some of its seeds from NumPy, so this seeds NumPy too."""
    np.random.seed(3)
    # The first call with channels first looks for a GPU, and initializes its graph's variables on the way.
    with tf.Graph().as_default():
        tf.keras.backend.bias_add(tf.zeros([1, 1, 1, 1]), tf.zeros([1]), "channels_first")

    def applied(layer, inputs, **options):
        """A layer's outputs, with its penalties and its updates."""
        return layer(inputs, **options), layer.losses, tf.group(*layer.updates)

    def masked(layer, inputs, **options):
        """A layer's outputs and their mask, for a batch in which one step is masked."""
        outputs = layer(inputs, mask=tf.constant([[True, True, True], [True, False, True]]), **options)
        return outputs, [getattr(output, "_keras_mask", None) for output in tf.nest.flatten(outputs)]

    def measured(metric, *inputs):
        """A metric's update and its result."""
        update = tf.group(metric.update_state(*inputs))
        for weight in metric.weights:
            tf.add_to_collection(tf.GraphKeys.LOCAL_VARIABLES, weight)
        return update, metric.result()

    def trained(optimizer, rows=None, **options):
        """An optimizer's step on a table, or on some of its `rows`."""
        table = tf.Variable([[1.0], [-0.5], [2.0], [0.0]], name="table", use_resource=True, **options)
        used = table if rows is None else tf.gather(table, rows)
        return tf.group(optimizer.get_updates(tf.nn.l2_loss(used - 0.25), [table]))

    helpers = {helper.__name__: helper for helper in (applied, masked, measured, trained)}
    return {"keras": tf.keras, "K": tf.keras.backend, "layers": tf.keras.layers, **helpers}
