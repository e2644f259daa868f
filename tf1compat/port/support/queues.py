"""What queue runners did, with `tf.data` and without threads."""

import functools

import tensorflow as tf


class Producer:
    """Hands out the slices of some arrays, epoch after epoch."""

    def __init__(self, arrays, num_epochs=None, shuffle=True, seed=None):
        arrays = tf.nest.map_structure(lambda part: tf.get_static_value(part) if tf.is_tensor(part) else part, arrays)
        with tf.init_scope():
            slices = tf.data.Dataset.from_tensor_slices(arrays)
            slices = slices.shuffle(slices.cardinality(), seed) if shuffle else slices
            self.dataset = slices.repeat(num_epochs)
            self._iterator = iter(self.dataset)

    def dequeue(self, name=None):
        item = self._iterator.get_next()
        return list(item) if isinstance(item, tuple) else item


def _as_array(value):
    if tf.is_tensor(value):
        return value
    with tf.init_scope():
        return tf.convert_to_tensor(value)


def string_input_producer(string_tensor, num_epochs=None, shuffle=True, seed=None, capacity=32, name=None):
    return Producer(_as_array(string_tensor), num_epochs, shuffle, seed)


def input_producer(input_tensor, element_shape=None, num_epochs=None, shuffle=True, seed=None, capacity=32, name=None):
    return Producer(_as_array(input_tensor), num_epochs, shuffle, seed)


def range_input_producer(limit, num_epochs=None, shuffle=True, seed=None, capacity=32, name=None):
    return Producer(_as_array(range(int(tf.get_static_value(limit)))), num_epochs, shuffle, seed)


def slice_input_producer(tensor_list, num_epochs=None, shuffle=True, seed=None, capacity=32, name=None):
    return Producer(tuple(map(_as_array, tensor_list)), num_epochs, shuffle, seed)


class Reader:
    """Reads the records of the files that a `Producer` names. `records_of` makes a dataset of one file's."""

    def __init__(self, records_of):
        self._records_of, self._iterator = records_of, None

    def read(self, queue, name=None):
        """Return the file's name and its next record."""
        if self._iterator is None:
            with tf.init_scope():
                named = queue.dataset.flat_map(lambda path: self._records_of(path).map(lambda record: (path, record)))
                self._iterator = iter(named)
        return self._iterator.get_next()


def TFRecordReader(name=None):
    return Reader(tf.data.TFRecordDataset)


def TextLineReader(skip_header_lines=0, name=None):
    return Reader(lambda path: tf.data.TextLineDataset(path).skip(skip_header_lines or 0))


def WholeFileReader(name=None):
    return Reader(lambda path: tf.data.Dataset.from_tensors(tf.io.read_file(path)))


def FixedLengthRecordReader(record_bytes, header_bytes=0, footer_bytes=0, name=None):
    sizes = {"record_bytes": record_bytes, "header_bytes": header_bytes, "footer_bytes": footer_bytes}
    return Reader(functools.partial(tf.data.FixedLengthRecordDataset, **sizes))


def _examples(read_example, enqueue_many, shapes):
    """Return a dataset of what `read_example` gives, until its producer runs out."""

    def read():
        example = read_example()
        parts = list(map(tf.convert_to_tensor, example.values() if isinstance(example, dict) else example))
        parts = list(map(tf.ensure_shape, parts, shapes)) if shapes and not enqueue_many else parts
        if isinstance(example, dict):
            return dict(zip(example, parts))
        return parts[0] if len(parts) == 1 else tuple(parts)

    traced = tf.function(read, autograph=False).get_concrete_function()

    def generate():
        try:
            while True:
                yield traced()
        except tf.errors.OutOfRangeError:
            return

    specs = tf.nest.map_structure(tf.type_spec_from_value, traced.structured_outputs)
    examples = tf.data.Dataset.from_generator(generate, output_signature=specs)
    return examples.unbatch() if enqueue_many else examples


def batches_of(
    read_example,
    batch_size,
    num_threads=1,
    capacity=32,
    enqueue_many=False,
    shapes=None,
    dynamic_pad=False,
    allow_smaller_final_batch=False,
    name=None,
):
    examples = _examples(read_example, enqueue_many, shapes)
    batch = examples.padded_batch if dynamic_pad else examples.batch
    return batch(batch_size, drop_remainder=not allow_smaller_final_batch).prefetch(2)


def shuffled_batches_of(
    read_example,
    batch_size,
    capacity,
    min_after_dequeue,
    num_threads=1,
    seed=None,
    enqueue_many=False,
    shapes=None,
    allow_smaller_final_batch=False,
    name=None,
):
    examples = _examples(read_example, enqueue_many, shapes).shuffle(capacity, seed)
    return examples.batch(batch_size, drop_remainder=not allow_smaller_final_batch).prefetch(2)
