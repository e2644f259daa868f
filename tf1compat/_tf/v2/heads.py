"""The heads inside the canned estimators, which `tf.contrib.estimator` made public."""

from tf1compat._tf.private import require
from tf1compat._tf.v2.estimator import bridge

bridge()
_heads = require("tf.contrib.estimator", "tensorflow_estimator.python.estimator.canned.head")

multi_class = _heads._multi_class_head_with_softmax_cross_entropy_loss
binary = _heads._binary_logistic_head_with_sigmoid_cross_entropy_loss
regression = _heads._regression_head
assert_range = _heads._assert_range
