"""RegisterGradient and gradient_override_map: an activation whose incoming gradient is clipped.

The map's key must be the type of an op made inside the block. A name of one's own, such as "Swish",
matches nothing, which is why the chain ends in tf.identity.
"""

import tensorflow as tf


@tf.RegisterGradient("ClipToOne")
def clip_to_one(op, upstream):
    return tf.clip_by_value(upstream, -1.0, 1.0)


def model(x):
    swish = x * tf.sigmoid(x)
    with tf.get_default_graph().gradient_override_map({"Identity": "ClipToOne"}):
        clipped = tf.identity(swish)
    return 3.0 * tf.square(clipped)


def main():
    x = tf.placeholder(tf.float32, [None])
    y = model(x)
    (gradient,) = tf.gradients(y, [x])
    with tf.Session() as sess:
        value, slope = sess.run([y, gradient], {x: [-1.0, 0.1, 2.0]})
    print("value", value, "gradient", slope)


if __name__ == "__main__":
    main()
