# oracle: 1.15
# One training step through tf.layers convolution and batch norm, then the keys of the saved checkpoint.
import json
import os
import tempfile

import tensorflow as tf

image = tf.reshape(tf.range(18.0), [2, 3, 3, 1])
net = tf.layers.conv2d(image, 1, 2, kernel_initializer=tf.constant_initializer([0.1, -0.2, 0.3, 0.4]))
net = tf.layers.batch_normalization(net, momentum=0.5, training=True)
with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
    step = tf.train.MomentumOptimizer(0.1, 0.9).minimize(tf.reduce_mean(tf.square(net - 1.0)))
with tf.Session() as sess, tempfile.TemporaryDirectory() as folder:
    sess.run(tf.global_variables_initializer())
    sess.run(step)
    reader = tf.train.NewCheckpointReader(tf.train.Saver().save(sess, os.path.join(folder, "model")))
    print(
        json.dumps(
            {
                "keys": sorted(reader.get_variable_to_shape_map()),
                "variance": reader.get_tensor("batch_normalization/moving_variance").tolist(),
            }
        )
    )
