# oracle: 1.15
# A graph network feeds sparse features whose placeholder has a constant shape.
import json

import numpy as np
import tensorflow as tf

features = np.array([[0, 1]]), np.float32([2]), (2, 3)
results = []
for shape in (tf.constant((2, 3), tf.int64), np.array([2, 3])):
    x = tf.sparse_placeholder(tf.float32, shape)
    outputs = [tf.sparse_tensor_dense_matmul(x, tf.ones([3, 1])), tf.sparse_tensor_to_dense(x * 2.0)]
    results.append([value.tolist() for value in tf.Session().run(outputs, {x: features})])
print(json.dumps(results))
