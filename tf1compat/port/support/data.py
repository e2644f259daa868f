"""Iterators and lookup tables."""

import functools

import tensorflow as tf


class RestartableIterator:
    """An iterator that a traced step keeps reading from when it is started again, on the same or another dataset."""

    def __init__(self, dataset=None):
        self._dataset, self._iterator = dataset, None
        self._spec = None if dataset is None else dataset.element_spec

    def restart(self, dataset=None):
        self._iterator = iter(self._dataset if dataset is None else dataset)

    def restarter(self, dataset):
        """Return a function that starts the iterator on `dataset`."""
        specs = self._spec or dataset.element_spec, dataset.element_spec
        self._spec = tf.nest.map_structure(lambda one, other: one.most_specific_common_supertype([other]), *specs)
        return functools.partial(self.restart, dataset)

    def get_next(self):
        flat = tf.py_function(lambda: tf.nest.flatten(next(self._iterator)), [], tf.nest.flatten(self._spec))
        return tf.nest.pack_sequence_as(
            self._spec, [tf.ensure_shape(part, spec.shape) for part, spec in zip(flat, tf.nest.flatten(self._spec))]
        )


def _index_table(initializer, num_oov_buckets, default_value):
    if num_oov_buckets:
        return tf.lookup.StaticVocabularyTable(initializer, num_oov_buckets)
    return tf.lookup.StaticHashTable(initializer, default_value)


def index_table_from_tensor(mapping, num_oov_buckets=0, default_value=-1, name=None):
    indices = tf.range(len(mapping), dtype=tf.int64)
    return _index_table(tf.lookup.KeyValueTensorInitializer(mapping, indices), num_oov_buckets, default_value)


def index_table_from_file(vocabulary_file, num_oov_buckets=0, vocab_size=None, default_value=-1, name=None):
    columns = tf.string, tf.lookup.TextFileIndex.WHOLE_LINE, tf.int64, tf.lookup.TextFileIndex.LINE_NUMBER
    return _index_table(
        tf.lookup.TextFileInitializer(vocabulary_file, *columns, vocab_size), num_oov_buckets, default_value
    )
