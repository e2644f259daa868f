"""Guided backpropagation: which pixels excite a small convolutional net? Saves a picture."""

import numpy as np
import tensorflow as tf

EDGES = np.array([[1, 0, -1], [2, 0, -2], [1, 0, -1]], np.float32)
FIRST = np.stack([EDGES, -EDGES, EDGES.T, -EDGES.T], -1).reshape(3, 3, 1, 4)
SECOND = np.random.RandomState(1).uniform(-0.1, 0.2, (3, 3, 4, 2)).astype(np.float32)


@tf.custom_gradient
def guided_relu(x):
    return tf.nn.relu(x), lambda upstream: tf.nn.relu(upstream) * tf.cast(x > 0.0, tf.float32)


def model(image):
    edges = guided_relu(tf.nn.conv2d(image, FIRST, 1, "SAME") - 1.5)
    parts = guided_relu(tf.nn.conv2d(edges, SECOND, 1, "SAME"))
    return tf.reduce_sum(parts, [1, 2])


def drawing():
    """A bright ring on a noisy ground, as a batch of one image."""
    rows, columns = np.mgrid[-1:1:48j, -1:1:48j]
    ring = np.abs(np.hypot(rows, columns) - 0.6) < 0.12
    image = ring + 0.15 * np.random.RandomState(0).randn(48, 48)
    return image.astype(np.float32).reshape(1, 48, 48, 1)


def save_picture(path, image, saliency):
    """Write the image and its saliency side by side."""
    panels = [(panel - panel.min()) / np.ptp(panel) for panel in (image[0, :, :, 0], saliency[0, :, :, 0])]
    pixels = np.uint8(255 * np.hstack(panels))[:, :, None]
    tf.io.write_file(path, tf.image.encode_png(pixels))
    print("saved", path, "with total saliency %.1f" % np.abs(saliency).sum())


def main():
    image = tf.Variable(drawing())
    with tf.GradientTape() as tape:
        score = model(image)[0, 0]
    save_picture("guided_backprop.png", drawing(), tape.gradient(score, image).numpy())


if __name__ == "__main__":
    main()
