"""The MNIST reader of TensorFlow 1's tutorials."""

import gzip
import os
import types

import keras
import numpy as np
import tensorflow as tf


class MnistPart:
    """Images and labels that are served in batches, in a new order in each epoch."""

    def __init__(self, images, labels):
        self.images, self.labels, self.num_examples = images, labels, len(images)
        self.epochs_completed = self._position = 0

    def next_batch(self, batch_size, fake_data=False, shuffle=True):
        if shuffle and self.epochs_completed == self._position == 0:
            self._shuffle()
        images, labels = self._take(batch_size)
        if len(images) == batch_size:
            return images, labels
        self.epochs_completed, self._position = self.epochs_completed + 1, 0
        if shuffle:
            self._shuffle()
        more_images, more_labels = self._take(batch_size - len(images))
        return np.concatenate([images, more_images]), np.concatenate([labels, more_labels])

    def _take(self, count):
        rows = slice(self._position, self._position + count)
        self._position = rows.stop
        return self.images[rows], self.labels[rows]

    def _shuffle(self):
        order = np.random.permutation(self.num_examples)
        self.images, self.labels = self.images[order], self.labels[order]


class mnist_data:
    @staticmethod
    def read_data_sets(
        train_dir,
        fake_data=False,
        one_hot=False,
        dtype=tf.float32,
        reshape=True,
        validation_size=5000,
        seed=None,
        source_url="https://storage.googleapis.com/cvdf-datasets/mnist/",
    ):
        if fake_data:
            raise NotImplementedError("This port has no fake MNIST data.")

        def read(name, header):
            path = os.path.join(train_dir, name)
            if not os.path.exists(path):
                os.makedirs(train_dir, exist_ok=True)
                keras.utils.get_file(name, source_url + name, cache_dir=train_dir, cache_subdir="")
            with gzip.open(path) as file:
                return np.frombuffer(file.read(), np.uint8, offset=header)

        def part(prefix):
            images = read(f"{prefix}-images-idx3-ubyte.gz", 16).reshape((-1, 784) if reshape else (-1, 28, 28, 1))
            labels = read(f"{prefix}-labels-idx1-ubyte.gz", 8)
            images = images.astype(np.float32) * np.float32(1 / 255) if dtype == tf.float32 else images
            return images, np.eye(10)[labels] if one_hot else labels

        np.random.seed(seed)  # The old reader did this too.
        images, labels = part("train")
        return types.SimpleNamespace(
            train=MnistPart(images[validation_size:], labels[validation_size:]),
            validation=MnistPart(images[:validation_size], labels[:validation_size]),
            test=MnistPart(*part("t10k")),
        )
