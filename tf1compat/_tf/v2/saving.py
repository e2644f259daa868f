"""The steps of `tf.saved_model.save` in which it collects and stores custom gradients."""

from tf1compat._tf.private import require

module = require("Saving gradients", "tensorflow.python.saved_model.save")
iterate_op_types = require("Saving gradients", "tensorflow.python.saved_model.save:_iterate_op_types")
fill_meta_graph_def = require("Saving gradients", "tensorflow.python.saved_model.save:_fill_meta_graph_def")
shape_and_dtype = require("Saving gradients", "tensorflow.python.ops.default_gradient:shape_and_dtype")
