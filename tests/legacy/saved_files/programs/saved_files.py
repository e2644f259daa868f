"""Two small models, and every kind of file that TensorFlow could write for them.

`saved_files.py PART...` writes those of WRITERS into the working folder, and what they compute into values.json.
The tests import the models from here.
"""

import json
import os
import sys

import numpy as np

SEQUENCES = np.linspace(-1, 1, 24, dtype="float32").reshape(2, 4, 3)


def cells_of(tf):
    return tf.nn.rnn_cell if hasattr(tf.nn, "rnn_cell") else tf.contrib.rnn


def recurrent(tf):
    """One of each cell whose variables were renamed, with an optimizer's slots."""
    cells, x = cells_of(tf), tf.constant(SEQUENCES)
    stack = [cells.BasicRNNCell(2), cells.BasicLSTMCell(2), cells.GRUCell(2)]
    stack.append(cells.LSTMCell(3, use_peepholes=True, num_proj=2))
    x, _ = tf.nn.dynamic_rnn(cells.MultiRNNCell(stack), x, dtype=tf.float32)
    both, _ = tf.nn.bidirectional_dynamic_rnn(cells.GRUCell(1), cells.GRUCell(1), x, [4, 2], dtype=tf.float32)
    y = both[0] + 2 * both[1]
    return y, tf.train.MomentumOptimizer(0.5, 0.9).minimize(tf.reduce_sum(tf.square(y - 1)))


def served(tf):
    """A loop over tensor arrays, batch normalization and a dense layer: op types that have all been replaced."""
    x = tf.placeholder(tf.float32, [2, 4, 3], name="x")
    weights = tf.Variable(np.linspace(-2, 1, 6, dtype="float32").reshape(3, 2), name="weights")
    running = tf.scan(lambda total, step: tf.tanh(total + step), tf.transpose(x, [1, 0, 2]))
    images = tf.reshape(tf.matmul(tf.reshape(running, [-1, 3]), weights), [-1, 2, 2, 2])
    normal = tf.nn.fused_batch_norm(images, [1.0, 2.0], [0.0, 0.5], [0.1, 0.2], [1.0, 4.0], is_training=False)[0]
    return x, tf.identity(tf.gather(tf.nn.top_k(normal, 1)[0], [1, 0]), name="y")


def write_checkpoints(tf, folder):
    y, step = recurrent(tf)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        sess.run(step)
        for version in (1, 2):
            saver = tf.train.Saver(write_version=version)
            saver.save(sess, os.path.join(folder, "recurrent_v%d" % version), write_meta_graph=False, write_state=False)
        restored = y.eval()
        sess.run(step)
        return {"restored": restored.tolist(), "one step later": y.eval().tolist()}


def write_graphs(tf, folder):
    from tensorflow.python.saved_model import builder

    x, y = served(tf)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        tf.train.Saver().save(sess, os.path.join(folder, "served"), write_state=False)
        frozen = tf.graph_util.convert_variables_to_constants(sess, sess.graph_def, ["y"])
        tf.train.write_graph(frozen, folder, "frozen.pb", as_text=False)
        saved_model = builder.SavedModelBuilder(os.path.join(folder, "saved_model"))
        saved_model.add_meta_graph_and_variables(sess, ["serve"])
        saved_model.save()
        return {"served": y.eval({x: SEQUENCES}).tolist()}


def write_contrib_ops(tf, folder):
    """A graph of op types whose kernels left with `tf.contrib`, one of them in a dataset's function."""
    image = tf.reshape(tf.constant(SEQUENCES), [1, 4, 3, 2])
    turned = tf.data.Dataset.from_tensors(image).map(lambda x: tf.contrib.image.rotate(x, 0.5, "BILINEAR"))
    outputs = {
        "turned": turned.make_one_shot_iterator().get_next(),
        "shifted": tf.contrib.image.translate(image, [1, 0]),
        "resampled": tf.contrib.resampler.resampler(image, [[[0.5, 1.25], [2.5, -0.5]]]),
        "beams": tf.contrib.seq2seq.gather_tree([[[1, 2]], [[3, 9]], [[5, 6]]], [[[0, 0]], [[1, 0]], [[1, 0]]], [3], 9),
    }
    outputs = {name: tf.identity(tensor, name=name) for name, tensor in outputs.items()}
    tf.train.export_meta_graph(os.path.join(folder, "contrib.meta"))
    with tf.Session() as sess:
        return {name: value.tolist() for name, value in sess.run(outputs).items()}


WRITERS = {"checkpoints": write_checkpoints, "graphs": write_graphs, "contrib_ops": write_contrib_ops}

if __name__ == "__main__":
    import tensorflow

    values = {}
    for part in sys.argv[1:]:
        with tensorflow.Graph().as_default():
            values.update(WRITERS[part](tensorflow, os.curdir))
    with open("values.json", "w") as file:
        json.dump(values, file)
