"""Records and slices that are read through queues, until the epochs run out."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show, wave


def write_records(path):
    with tf.python_io.TFRecordWriter(path) as writer:
        for i, row in enumerate(wave(8, 3)):
            feature = {
                "raw": tf.train.Feature(bytes_list=tf.train.BytesList(value=[row.tobytes()])),
                "label": tf.train.Feature(int64_list=tf.train.Int64List(value=[i % 2])),
            }
            writer.write(tf.train.Example(features=tf.train.Features(feature=feature)).SerializeToString())


def read_and_decode(filename_queue):
    reader = tf.TFRecordReader()
    _, serialized = reader.read(filename_queue)
    wanted = {"raw": tf.FixedLenFeature([], tf.string), "label": tf.FixedLenFeature([], tf.int64)}
    features = tf.parse_single_example(serialized, features=wanted)
    row = tf.decode_raw(features["raw"], tf.float32)
    row.set_shape([3])
    return row * 2, tf.cast(features["label"], tf.int32)


def inputs(batch_size, num_epochs):
    with tf.name_scope("input"):
        if OTHER:
            row, label = tf.train.slice_input_producer([wave(6, 3), np.int32([0, 1] * 3)], num_epochs, shuffle=False)
        else:
            filename_queue = tf.train.string_input_producer(["data.tfrecords"], num_epochs=num_epochs)
            row, label = read_and_decode(filename_queue)
        return tf.train.batch([row, label], batch_size=batch_size, num_threads=1, capacity=20)


write_records("data.tfrecords")
rows, labels = inputs(batch_size=3, num_epochs=2)
loss = tf.losses.sparse_softmax_cross_entropy(labels, tf.layers.dense(rows, 2, kernel_initializer=fixed))
train_op = tf.train.GradientDescentOptimizer(0.5).minimize(loss)
sess = tf.Session()
sess.run(tf.group(tf.global_variables_initializer(), tf.local_variables_initializer()))
coord = tf.train.Coordinator()
threads = tf.train.start_queue_runners(sess=sess, coord=coord)
losses = []
try:
    while not coord.should_stop():
        losses.append(sess.run([train_op, loss])[1])
except tf.errors.OutOfRangeError:
    print("Done.")
finally:
    coord.request_stop()
coord.join(threads)
show(losses)
