"""saliency 0.0.5: four kinds of mask. Guided backprop is an override around import_graph_def."""

import json

import numpy as np
import saliency
import tensorflow as tf

random = np.random.RandomState(0)
images = tf.placeholder(tf.float32, [None, 8, 8, 3])
kernel = tf.Variable(random.randn(3, 3, 3, 4).astype("float32"))
features = tf.nn.relu(tf.nn.conv2d(images, kernel, [1, 1, 1, 1], "SAME"))
score = tf.reduce_sum(features * tf.Variable(random.randn(8, 8, 4).astype("float32") + 0.5))
image = random.rand(8, 8, 3)

session = tf.Session()
session.run(tf.global_variables_initializer())
common = (session.graph, session, score, images)
methods = [
    saliency.GradientSaliency(*common),
    saliency.GuidedBackprop(*common),
    saliency.IntegratedGradients(*common),
    saliency.GradCam(*common, features),
]
print(json.dumps([float(np.abs(method.GetMask(image)).sum()) for method in methods]))
