"""Saves a vocabulary in the working folder."""

import tensorflow as tf

tf.contrib.learn.preprocessing.VocabularyProcessor(3).fit(["a cat"]).save("vocabulary.pickle")
