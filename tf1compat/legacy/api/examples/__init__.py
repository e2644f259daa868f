"""`tensorflow.examples`: the MNIST reader of the tutorials, and their model."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

register(
    NameTable(modules={"examples.tutorials.mnist.input_data": ["..contrib.learn.mnist"]}),
    # The source releases had this model beside the reader, and the tutorials' programs import it.
    NameTable(modules={"examples.tutorials.mnist.mnist": [".mnist"]}, on_tf1=True),
)
