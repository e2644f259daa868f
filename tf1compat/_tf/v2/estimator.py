"""The private modules that tensorflow-estimator is shown. Importing this loads Keras."""

from tf1compat._tf.private import require

keras_v2 = require("tf.estimator", "tf_keras.api._v2.keras")
tf_export = require("tf.estimator", ".util.tf_export")
