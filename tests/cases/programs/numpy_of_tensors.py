# oracle: 1.15
# NumPy made an array of objects of a list of tensors, so programs add their losses with np.sum.
import json

import numpy as np
import tensorflow as tf

weights = [tf.constant([1.0, 2.0]), tf.constant([3.0, 4.0])]
penalty = np.sum([tf.nn.l2_loss(weight) for weight in weights])
size = np.prod([3, tf.shape(weights[0])[0]])
grid = np.array([[weights[0], 1], [2, weights[1]]])
picked = list(np.asarray(weights)[[1, 0]]) + list(np.concatenate([weights, weights[:1]]))
with tf.Session() as sess:
    values = sess.run([penalty, size, grid.T[1, 1], picked, tf.gradients(penalty, weights)])
print(json.dumps([grid.shape, [np.array(value).tolist() for value in values]]))
