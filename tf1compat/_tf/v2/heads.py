"""The heads inside the canned estimators, which `tf.contrib.estimator` made public. Bridge their package first."""

from tf1compat._tf.private import require

_head = require("tf.contrib.estimator", "tensorflow_estimator.python.estimator.canned.head")

multi_class = _head._multi_class_head_with_softmax_cross_entropy_loss
binary = _head._binary_logistic_head_with_sigmoid_cross_entropy_loss
regression = _head._regression_head
assert_range = _head._assert_range
