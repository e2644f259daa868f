"""`tensorflow.examples.tutorials.mnist.mnist`: the tutorial's network with two hidden layers."""

from tf1compat.aliases import Operation, Tensor
from tf1compat.legacy.namespace import tf1

__all__ = ["IMAGE_PIXELS", "IMAGE_SIZE", "NUM_CLASSES", "evaluation", "inference", "loss", "training"]

NUM_CLASSES = 10
IMAGE_SIZE = 28
IMAGE_PIXELS = IMAGE_SIZE**2


def inference(images: Tensor, hidden1_units: int, hidden2_units: int) -> Tensor:
    net, width = images, IMAGE_PIXELS
    for name, units in (("hidden1", hidden1_units), ("hidden2", hidden2_units), ("softmax_linear", NUM_CLASSES)):
        with tf1.name_scope(name):
            weights = tf1.Variable(tf1.truncated_normal([width, units], stddev=width**-0.5), name="weights")
            biases = tf1.Variable(tf1.zeros([units]), name="biases")
            net, width = tf1.matmul(net, weights) + biases, units
            if name != "softmax_linear":
                net = tf1.nn.relu(net)
    return net


def loss(logits: Tensor, labels: Tensor) -> Tensor:
    losses = tf1.nn.sparse_softmax_cross_entropy_with_logits(
        labels=tf1.to_int64(labels), logits=logits, name="xentropy"
    )
    return tf1.reduce_mean(losses, name="xentropy_mean")


def training(loss: Tensor, learning_rate: float) -> Operation:
    tf1.summary.scalar("loss", loss)
    step = tf1.Variable(0, trainable=False, name="global_step")
    return tf1.train.GradientDescentOptimizer(learning_rate).minimize(loss, step)


def evaluation(logits: Tensor, labels: Tensor) -> Tensor:
    """Count the examples that are classified correctly."""
    return tf1.count_nonzero(tf1.nn.in_top_k(logits, labels, 1), dtype=tf1.int32)
