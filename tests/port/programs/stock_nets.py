"""A ResNet that came with slim."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show, wave
from tensorflow.contrib import slim
from tensorflow.contrib.slim.nets import resnet_v1, resnet_v2

images = tf.placeholder(tf.float32, [None, 33, 32, 3])
with slim.arg_scope(resnet_v1.resnet_arg_scope()):
    with slim.arg_scope([slim.conv2d], weights_initializer=lambda shape, **_: fixed(shape) / np.sqrt(shape[2])):
        if OTHER:
            logits, ends = resnet_v2.resnet_v2_50(images, 3, is_training=False, output_stride=16, scope="net")
        else:
            logits, ends = resnet_v1.resnet_v1_50(images, 3, is_training=False, scope="net")
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    scores, block = sess.run([ends["predictions"], ends["net/block3"]], {images: wave(1, 33, 32, 3)})
    show(scores, block.shape, block.std(), sum(len(variable.name) for variable in tf.global_variables()))
