"""`tf.contrib.predictor`: a trained model as a function from a dict of arrays to a dict of arrays."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

register(NameTable(under="contrib.predictor", modules={"": [".factories"], "predictor_factories": [".factories"]}))
