"""The commonest distributions of `tf.distributions`."""

import math

import tensorflow as tf


class Distribution:
    def prob(self, value, name=None):
        return tf.exp(self.log_prob(value))

    def _shape(self, sample_shape, like):
        return tf.concat([tf.reshape(tf.cast(sample_shape, tf.int32), [-1]), tf.shape(like)], 0)


class Normal(Distribution):
    def __init__(self, loc, scale, name=None):
        self.loc = tf.convert_to_tensor(loc)
        self.scale = tf.convert_to_tensor(scale, self.loc.dtype)

    def sample(self, sample_shape=(), seed=None, name=None):
        noise = tf.random.normal(self._shape(sample_shape, self.mean()), dtype=self.loc.dtype, seed=seed)
        return noise * self.scale + self.loc

    def log_prob(self, value, name=None):
        squares = tf.square((value - self.loc) / self.scale)
        return -0.5 * (squares + math.log(2 * math.pi)) - tf.math.log(self.scale)

    def entropy(self, name=None):
        return 0.5 * math.log(2 * math.pi * math.e) + tf.math.log(self.stddev())

    def mean(self):
        return self.loc * tf.ones_like(self.scale)

    mode = mean

    def stddev(self):
        return self.scale * tf.ones_like(self.loc)

    def variance(self):
        return tf.square(self.stddev())

    def kl_divergence(self, other):
        ratio = tf.square(self.scale / other.scale)
        return 0.5 * (tf.square((self.loc - other.loc) / other.scale) + ratio - 1 - tf.math.log(ratio))


class Categorical(Distribution):
    def __init__(self, logits=None, probs=None, dtype=tf.int32, name=None):
        self.logits = tf.math.log(probs) if logits is None else tf.convert_to_tensor(logits)
        self.probs, self.dtype = tf.nn.softmax(self.logits), dtype

    def sample(self, sample_shape=(), seed=None, name=None):
        rows = tf.reshape(self.logits, [-1, tf.shape(self.logits)[-1]])
        drawn = tf.random.categorical(rows, tf.reduce_prod(tf.cast(sample_shape, tf.int32)), self.dtype, seed)
        return tf.reshape(tf.transpose(drawn), self._shape(sample_shape, self.logits[..., 0]))

    def log_prob(self, value, name=None):
        chosen = tf.one_hot(tf.cast(value, tf.int32), tf.shape(self.logits)[-1], dtype=self.logits.dtype)
        return tf.reduce_sum(chosen * tf.nn.log_softmax(self.logits), -1)

    def entropy(self, name=None):
        return -tf.reduce_sum(self.probs * tf.nn.log_softmax(self.logits), -1)

    def mode(self):
        return tf.cast(tf.argmax(self.logits, -1), self.dtype)

    def kl_divergence(self, other):
        return tf.reduce_sum(self.probs * (tf.nn.log_softmax(self.logits) - tf.nn.log_softmax(other.logits)), -1)


class Bernoulli(Distribution):
    def __init__(self, logits=None, probs=None, dtype=tf.int32, name=None):
        self.logits = tf.math.log(probs) - tf.math.log1p(-1.0 * probs) if logits is None else logits
        self.probs, self.dtype = tf.sigmoid(self.logits), dtype

    def sample(self, sample_shape=(), seed=None, name=None):
        noise = tf.random.uniform(self._shape(sample_shape, self.probs), dtype=self.probs.dtype, seed=seed)
        return tf.cast(noise < self.probs, self.dtype)

    def log_prob(self, value, name=None):
        return tf.cast(value, self.probs.dtype) * self.logits - tf.nn.softplus(self.logits)

    def entropy(self, name=None):
        return tf.nn.softplus(self.logits) - self.probs * self.logits

    def mean(self):
        return self.probs


def kl_divergence(distribution_a, distribution_b, name=None):
    return distribution_a.kl_divergence(distribution_b)
