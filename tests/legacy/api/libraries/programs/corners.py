"""Rarer calls of the core API, whose values or errors TensorFlow 2 has changed."""

import tempfile
import unittest

import numpy as np

from tests.legacy.api.libraries.helpers import numbers, submodule
from tests.oracles.suites import scenario

SQUARE = np.arange(1.0, 10.0).reshape(3, 3)


def outcome(tf, fetches, feed=None):
    """Return the values, or a word that says that the run was refused."""
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        try:
            return sess.run(fetches, feed)
        except tf.errors.InvalidArgumentError:
            return "invalid"


@scenario()
def diagonals(tf):
    def banded():
        return [tf.linalg.diag_part(SQUARE, k=(-1, 1), padding_value=0.0), tf.linalg.diag([[1, 2], [3, 0]], k=(0, 1))]

    ignoring = [*banded(), tf.linalg.set_diag(SQUARE, [0.0, 0.0, 0.0], k=1)]
    with tf.compat.forward_compatibility_horizon(2019, 9, 1):
        return outcome(tf, [ignoring, banded()]), tf.compat.forward_compatible(2019, 8, 31)


@scenario("1.15", "1.4", "0.12")
def singular_matrices(tf):
    matrix = tf.placeholder(tf.float64, [2, 2])
    factor, solution = tf.cholesky(matrix), tf.matrix_triangular_solve(matrix, np.ones([2, 1]))
    given = [[[2, 1], [1, 2]], [[1, 2], [2, 1]], [[1, 0], [0, 0]]]
    results = [outcome(tf, fetch, {matrix: value}) for value in given for fetch in (factor, solution)]
    unknown = outcome(tf, tf.is_nan(factor[1, 1]), {matrix: [[1, 0], [0, np.nan]]})
    return results, unknown, factor.name, outcome(tf, tf.gradients(factor, matrix), {matrix: given[0]})


@scenario()
def cholesky_under_an_override(tf):
    matrix = tf.constant([[2.0, 1.0], [1.0, 2.0]])
    with tf.get_default_graph().gradient_override_map({"Cholesky": "Identity", "Identity": "Neg"}):
        factor = tf.cholesky(matrix) + tf.identity(0 * matrix)
    return outcome(tf, tf.gradients(factor, matrix))


@scenario()
def transposed_tridiagonal_system(tf):
    diagonals = tf.constant([[1.0, 1.0, 0.0], [4.0, 5.0, 6.0], [0.0, 2.0, 2.0]])
    return outcome(tf, tf.linalg.tridiagonal_solve(diagonals, tf.constant(numbers(2, 3)), transpose_rhs=True))


@scenario()
def incomplete_beta_at_zero(tf):
    values = tf.math.betainc([0.0, 1.0, 2.0], [1.0, 0.0, 3.0], 0.5)
    return outcome(tf, [tf.is_nan(values), values[2]])


@scenario()
def packed_bits(tf):
    pack = tf.raw_ops.CompareAndBitpack
    return outcome(tf, [pack(input=numbers(2, 16), threshold=0.1), pack(input=numbers(8) > 0, threshold=True)])


@scenario()
def one_string_is_split_into_a_vector(tf):
    return outcome(tf, tf.size(tf.strings.split("a b c", result_type="RaggedTensor")[0:2]))


@scenario()
def glimpse(tf):
    image = np.arange(25, dtype=np.float32).reshape(1, 5, 5, 1)
    return outcome(tf, tf.compat.v2.image.extract_glimpse(image, [3, 3], [[1.0, 2.0]], False, False, "zero"))


@scenario()
def filters_from_numpy(tf):
    return outcome(tf, tf.nn.convolution(tf.ones([1, 3, 3, 1]), np.ones([2, 2, 1, 1]), "VALID"))


@scenario(elu="elu", selu="selu")
def activation_under_a_tape(tf, name):
    x = tf.constant([-1.0, 2.0])
    with tf.GradientTape() as outer:
        outer.watch(x)
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = getattr(tf.nn, name)(x)
        slope = tape.gradient(y, x)
    return outcome(tf, [slope, outer.gradient(slope, x)])


@scenario()
def function_without_results(tf):
    count = tf.Variable(0, use_resource=True)

    @tf.function
    def step():
        count.assign_add(2)

    with tf.control_dependencies([step()]):
        after = count.read_value()
    return outcome(tf, after)


@scenario("1.15", "1.4")
def private_variable_class(tf):
    kind = submodule(tf, "python.ops.variables").Variable
    made = [kind(1.0), kind(1.0, name="named"), tf.Variable(1.0)]
    return [(variable.op.type, isinstance(variable, kind)) for variable in made]


@scenario()
def jacobian_has_a_row_for_each_input(tf):
    checker = submodule(tf, "python.ops.gradient_checker_v2")
    with tf.Session():
        return list(checker.compute_gradient(lambda x: tf.stack([x[0], x[1], 2 * x[0]]), [np.ones(2)]))


@scenario()
def parsing_in_a_vectorized_map(tf):
    example = tf.train.Example()
    example.features.feature["x"].int64_list.value.append(7)
    features = {"x": tf.FixedLenFeature([], tf.int64)}
    records = tf.constant([example.SerializeToString()] * 2)
    return outcome(tf, tf.vectorized_map(lambda record: tf.parse_single_example(record, features), records))


@scenario()
def job_of_a_local_server(tf):
    with tf.device("/job:local"):
        value = tf.constant(3) * tf.placeholder_with_default(2, [])
    with tf.Session(tf.train.Server.create_local_server().target) as sess:
        return sess.run(value)


@scenario()
def run_on_replicas(tf):
    strategy = tf.distribute.OneDeviceStrategy("/cpu:0")
    return outcome(tf, strategy.experimental_run_v2(lambda x, y: x - y, [tf.constant(3)], {"y": 1}))


@scenario()
def summaries_in_tests(tf):
    testing = tf.contrib.testing
    summary = tf.summary.scalar("loss", tf.cast(tf.train.create_global_step().assign_add(1), tf.float32))
    with tempfile.TemporaryDirectory() as folder:
        fake, real = testing.FakeSummaryWriter(folder), tf.summary.FileWriter(folder)
        hooks = [tf.train.SummarySaverHook(1, summary_writer=writer, summary_op=summary) for writer in (fake, real)]
        with tf.train.MonitoredSession(hooks=hooks) as sess:
            last = [sess.run(summary) for _ in range(3)][-1]
        real.close()
        testing.assert_summary(["loss"], {"loss": 3}, testing.to_summary_proto(last))
        written = testing.simple_values_from_events(testing.latest_summaries(folder), ["loss"])
    case = unittest.TestCase()
    fake.assert_summaries(case, folder, expected_summaries={1: {"loss": 1.0}})
    with case.assertRaises(AssertionError):
        fake.assert_summaries(case, expected_summaries={1: {"loss": 2.0}})
    return written, sum(map(len, fake.summaries.values()))


@scenario("1.15", "1.4", "0.12")
def axis_named_twice(tf):
    x = tf.constant(SQUARE)
    results = [tf.reduce_sum(x, [0, 0]), tf.reduce_mean(x, (1, -1)), tf.reduce_max(SQUARE, [-2, -1, 0])]
    return outcome(tf, [results, tf.gradients(results[:2], x)])
