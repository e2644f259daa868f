"""Iterators and lookup tables."""

import functools

import tensorflow as tf

from tf1compat.port.support.steps import _converted, _parts, feed_key


class RestartableIterator:
    """An iterator that a traced step keeps reading from when it is started again, on the same or another dataset.

    In place of a dataset it takes a function that makes one from arrays, together with the specs of those arrays.
    """

    by_handle = {}  # noqa: RUF012 - shared on purpose

    def __init__(self, dataset=None):
        self._dataset, self._iterator = dataset, None
        self.element_spec = None if dataset is None else dataset.element_spec

    def restart(self, values=None, dataset=None):
        dataset = self._dataset if dataset is None else dataset
        self._iterator = iter(dataset.filled(values) if isinstance(dataset, FedDataset) else dataset)

    def restarter(self, dataset):
        """Return a function that starts the iterator on `dataset`."""
        specs = self.element_spec or dataset.element_spec, dataset.element_spec
        self.element_spec = tf.nest.map_structure(
            lambda one, other: one.most_specific_common_supertype([other]), *specs
        )
        return functools.partial(self.restart, dataset=dataset)

    def __next__(self):
        return next(self._iterator)

    def get_next(self, name=None):
        return _read_in_step(lambda: next(self), [], self.element_spec)


class FedDataset:
    """A function that makes a dataset from arrays, with the specs of those arrays."""

    def __init__(self, function, *specs):
        self._function, self._specs = function, specs
        signature = tf.nest.map_structure(lambda spec: tf.TensorSpec(spec.shape, spec.dtype), specs)
        self._traced = tf.function(function, autograph=False).get_concrete_function(*signature)
        self.element_spec = self._traced.structured_outputs.element_spec

    def filled(self, values):
        flat = {}
        for key, value in values.items():
            flat.update(zip(tf.nest.flatten(key), _parts(key, value)))
        given = [tf.nest.map_structure(lambda part: flat.get(feed_key(part)), spec) for spec in self._specs]
        return self._function(*map(_converted, self._specs, given))


def iterator_handle(iterator):
    """Return a string by which a step can be told to read from `iterator`."""
    handle = str(id(iterator)).encode()
    RestartableIterator.by_handle[handle] = iterator
    return handle


class ChosenIterator:
    """Reads from the iterator whose handle a step is given."""

    def __init__(self, string_handle, output_types, output_shapes=None):
        shapes = _parts(output_types, output_shapes)
        specs = [tf.TensorSpec(shape, dtype) for shape, dtype in zip(shapes, tf.nest.flatten(output_types))]
        self._handle, self.element_spec = string_handle, tf.nest.pack_sequence_as(output_types, specs)

    def read(self, handle):
        return next(RestartableIterator.by_handle[handle.numpy()])

    def get_next(self, name=None):
        return _read_in_step(self.read, [self._handle], self.element_spec)


def _read_in_step(read, inputs, element_spec):
    specs = tf.nest.flatten(element_spec)
    parts = tf.nest.flatten(tf.py_function(lambda *given: tf.nest.flatten(read(*given)), inputs, specs))
    shaped = [
        tf.ensure_shape(part, spec.shape) if isinstance(part, tf.Tensor) else part for part, spec in zip(parts, specs)
    ]
    return tf.nest.pack_sequence_as(element_spec, shaped)


def output_types(dataset):
    return tf.nest.map_structure(lambda spec: spec.dtype, dataset.element_spec)


def output_shapes(dataset):
    return tf.nest.map_structure(lambda spec: spec.shape, dataset.element_spec)


def batch_and_drop_remainder(batch_size):
    return lambda dataset: dataset.batch(batch_size, drop_remainder=True)


def tf_record_iterator(path):
    return tf.data.TFRecordDataset(path).as_numpy_iterator()


def _index_table(initializer, num_oov_buckets, default_value):
    if num_oov_buckets:
        return tf.lookup.StaticVocabularyTable(initializer, num_oov_buckets)
    return tf.lookup.StaticHashTable(initializer, default_value)


def index_table_from_tensor(mapping, num_oov_buckets=0, default_value=-1, name=None):
    keys = tf.convert_to_tensor(mapping)
    indices = tf.range(keys.shape[0], dtype=tf.int64)
    return _index_table(tf.lookup.KeyValueTensorInitializer(keys, indices), num_oov_buckets, default_value)


def index_table_from_file(vocabulary_file, num_oov_buckets=0, vocab_size=None, default_value=-1, name=None):
    columns = tf.string, tf.lookup.TextFileIndex.WHOLE_LINE, tf.int64, tf.lookup.TextFileIndex.LINE_NUMBER
    initializer = tf.lookup.TextFileInitializer(vocabulary_file, *columns, vocab_size)
    return _index_table(initializer, num_oov_buckets, default_value)


def index_to_string_table_from_tensor(mapping, default_value="UNK", name=None):
    words = tf.convert_to_tensor(mapping)
    initializer = tf.lookup.KeyValueTensorInitializer(tf.range(words.shape[0], dtype=tf.int64), words)
    return tf.lookup.StaticHashTable(initializer, default_value)


def index_to_string_table_from_file(vocabulary_file, vocab_size=None, default_value="UNK", name=None):
    columns = tf.int64, tf.lookup.TextFileIndex.LINE_NUMBER, tf.string, tf.lookup.TextFileIndex.WHOLE_LINE
    return tf.lookup.StaticHashTable(
        tf.lookup.TextFileInitializer(vocabulary_file, *columns, vocab_size), default_value
    )
