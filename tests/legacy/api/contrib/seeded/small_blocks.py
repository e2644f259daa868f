from tests.legacy.api.contrib.helpers import numbers
from tests.oracles.suites import scenario


@scenario(
    rotate=lambda image, given: image.rotate(given.sequences(4, 1), given.rows(), "bilinear"),
    rotate_grey=lambda image, given: image.rotate(given.sequences(), 0.7),
    translate=lambda image, given: image.translate(given.sequences(1), [1.0, -0.5]),
    translate_each=lambda image, given: image.translate(given.sequences(4, 1), given.rows(2)),
    transform=lambda image, given: image.transform(given.sequences(4, 1), given.rows(8), output_shape=[2, 2]),
    angles=lambda image, given: image.transform(
        given.sequences(4, 1), image.angles_to_projective_transforms(given.rows(), 4.0, 3.0)
    ),
    compose=lambda image, given: image.compose_transforms(given.rows(8), given.rows(8)),
)
def image(tf, given, call):
    return call(tf.contrib.image, given)


@scenario(
    alpha_dropout=lambda contrib, given: contrib.nn.alpha_dropout(given.rows(3), 0.7),
    no_dropout=lambda contrib, given: contrib.nn.alpha_dropout(given.rows(3), 1.0),
)
def nn(tf, given, call):
    return call(tf.contrib, given)


@scenario(
    bucket=lambda training, given: training.bucket([given.fixed(2)], given.fed(1, 0), 2, 3),
    by_length=lambda training, given: training.bucket_by_sequence_length(
        given.fed(2, 0), [given.rows()], [2, 3], [3], dynamic_pad=True, keep_input=given.fed(True, 0)
    ),
)
def queues(tf, given, call):
    return call(tf.contrib.training, given)


@scenario(
    sliding=lambda data: data.sliding_window_batch(2),
    whole_batches=lambda data: data.batch_and_drop_remainder(2),
    padded=lambda data: data.padded_batch_and_drop_remainder(2, [2]),
    shaped=lambda data: data.assert_element_shape([2]),
)
def data(tf, given, make):
    dataset = tf.data.Dataset.from_tensor_slices(numbers(4, 2)).apply(make(tf.contrib.data))
    return dataset.make_one_shot_iterator().get_next()


@scenario()
def lookup(tf, given):
    lookup = tf.contrib.lookup
    table = lookup.HashTable(lookup.KeyValueTensorInitializer(["a"], [1]), -1)
    indices = lookup.index_table_from_tensor(["a", "b"], 1).lookup(tf.constant(["b"]))
    return table.lookup(tf.constant("a")), lookup.index_to_string(indices, ["a", "b"])
