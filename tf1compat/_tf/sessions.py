"""The private side of `tf.Session`."""

from tf1compat._tf.private import require

#: The class whose `run` serves Session, InteractiveSession, `Tensor.eval` and `Operation.run`.
BaseSession = require("Watching Session.run", "tensorflow.python.client.session:BaseSession")
