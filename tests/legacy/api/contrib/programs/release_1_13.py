import tempfile

from tests.legacy.api.contrib.helpers import deep, numbers
from tests.oracles.suites import scenario


@scenario(
    "1.13",
    score=lambda metrics, x, y: metrics.classifier_score(x * 3, lambda rows: rows[:, 1:], num_batches=2),
    distance=lambda metrics, x, y: metrics.frechet_classifier_distance(x, y * 2, abs, num_batches=3),
    singular=lambda metrics, x, y: metrics.frechet_classifier_distance_from_activations(x[:2], y[:3]),
    grid=lambda metrics, x, y: metrics.image_grid(x, (2, 3), (2, 2), 1),
    image=lambda metrics, x, y: metrics.preprocess_image(x[:, :, None] * 99, 2, 3),
)
def gan(tf, measure):
    return measure(tf.contrib.gan.eval, tf.constant(numbers(6, 4)), tf.constant(numbers(6, 4, seed=1)))


@scenario("1.13")
def frozen_classifier(tf):
    with tf.Graph().as_default() as frozen:
        tf.square(tf.placeholder(tf.float32, name="images"), name="logits")
    return tf.contrib.gan.eval.run_image_classifier(tf.constant([2.0]), frozen.as_graph_def(), "images:0", "logits:0")


@scenario("1.13")
def audio(tf):
    ops = deep(tf, "framework.python.ops.audio_ops")
    sound = ops.decode_wav(ops.encode_wav(numbers(600, 1), 16000), desired_channels=1)
    spectrogram = ops.audio_spectrogram(sound.audio, window_size=480, stride=120, magnitude_squared=True)
    return ops.mfcc(spectrogram, sound.sample_rate, dct_coefficient_count=3)


@scenario("1.13", fixed=lambda tf: [2, 4, 4, 1], partly=lambda tf: [2, tf.placeholder_with_default(4, []) + 0, 4, 1])
def transposed_convolution(tf, output_shape):
    inputs = tf.placeholder_with_default(numbers(2, 2, 2, 1), [None, 2, 2, 1])
    return tf.nn.conv2d_transpose(inputs, tf.get_variable("filter", [3, 3, 1, 1]), output_shape(tf), [1, 2, 2, 1])


@scenario("1.13")
def batches_of_records(tf):
    records = tempfile.NamedTemporaryFile()
    with tf.python_io.TFRecordWriter(records.name) as writer:
        for number in range(3):
            example = tf.train.Example()
            example.features.feature["n"].int64_list.value.append(number)
            writer.write(example.SerializeToString())
    features = {"n": tf.FixedLenFeature([], tf.int64)}
    batch = tf.contrib.learn.read_batch_record_features([records.name], 4, features, False, num_epochs=2)

    def read(sess):
        coordinator = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(sess, coordinator)
        with records:
            batches = sorted(sess.run(batch["n"]).tolist() for _ in range(2))
        coordinator.request_stop()
        coordinator.join(threads)
        return batches

    return read


@scenario("1.13")
def boolean_as_a_size(tf):
    return tf.identity(tf.get_variable("noise", [2, True]))
