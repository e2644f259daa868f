"""`tf.contrib.learn`, and the MNIST reader of the tutorials."""

from tf1compat.legacy.blocks import Block

_LEARN = "contrib.learn.python.learn"

BLOCKS = [
    Block(
        modules={
            "examples.tutorials.mnist.input_data": [".learn.mnist"],
            f"{_LEARN}.datasets.mnist": [".learn.mnist"],
            f"{_LEARN}.datasets.base": [".learn.downloads"],
        },
        names={f"{_LEARN}.datasets.base.Datasets": ".learn.mnist:Datasets"},
    ),
]
