# oracle: 0.12, no flags
# Seeded augmentation of images that a queue reads.
import json

import numpy as np
import tensorflow as tf

tf.set_random_seed(4)
np.random.RandomState(0).randint(0, 256, 5 * (1 + 3 * 36)).astype(np.uint8).tofile("data.bin")
_, value = tf.FixedLengthRecordReader(record_bytes=109).read(tf.train.string_input_producer(["data.bin"]))
raw = tf.decode_raw(value, tf.uint8)
im = tf.cast(tf.transpose(tf.reshape(tf.slice(raw, [1], [108]), [3, 6, 6]), [1, 2, 0]), tf.float32)
im = tf.image.random_flip_left_right(tf.random_crop(im, [4, 4, 3]))
im = tf.image.per_image_standardization(
    tf.image.random_contrast(tf.image.random_brightness(im, max_delta=63), lower=0.2, upper=1.8)
)
batch = tf.train.batch([im], batch_size=2, num_threads=1, capacity=4)
tf.image_summary("images", batch)
out = tf.nn.lrn(
    tf.nn.conv2d(
        batch,
        tf.get_variable("k", [2, 2, 3, 2], initializer=tf.truncated_normal_initializer(stddev=0.5)),
        [1, 1, 1, 1],
        padding="SAME",
    ),
    4,
    bias=1.0,
    alpha=0.001 / 9.0,
    beta=0.75,
)
with tf.Session() as s:
    s.run(tf.initialize_all_variables())
    c = tf.train.Coordinator()
    th = tf.train.start_queue_runners(s, c)
    r = [s.run(out)[:, 0, 0, 0].tolist() for _ in range(2)]
    c.request_stop()
    c.join(th)
print(json.dumps(r))
