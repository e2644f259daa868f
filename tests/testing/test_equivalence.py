import collections
import re

import numpy as np
import pytest

import tf1compat.v1 as tf1
from tf1compat._tf import IS_TF1, tf
from tf1compat.errors import UsageError
from tf1compat.testing import assert_equivalent, check_equivalent, eager_mode

X = np.linspace(-2, 2, 12, dtype=np.float32).reshape(4, 3)
State = collections.namedtuple("State", "c h")


def scaled_gradient(x, factor):
    return tf.custom_gradient(lambda x: (tf.identity(x), lambda dy: dy * factor))(x)


def straight_through_round(x):
    with tf1.get_default_graph().gradient_override_map({"Round": "Identity"}):
        return tf1.round(x)


def affine(x):
    scale = tf1.get_variable("scale", [3])
    return x * scale + tf1.get_variable("shift", [3], initializer=tf1.zeros_initializer())


def variables(*names, **options):
    with eager_mode():
        return [tf.Variable(np.full(3, 7, np.float32), name=name, **options) for name in names]


def test_a_faithful_port_passes():
    report = assert_equivalent(straight_through_round, lambda x: x + tf.stop_gradient(tf.round(x) - x), [X])
    assert list(report.comparisons) == ["output", "gradient of input 0"]


@pytest.mark.parametrize(
    "legacy, port, name, complaint",
    [
        (straight_through_round, tf.round, "gradient of input 0", "is None in eager_fn"),
        (tf.stop_gradient, tf.identity, "gradient of input 0", "is None in legacy_fn"),
        (tf.tanh, lambda x: scaled_gradient(tf.tanh(x), 1.01), "gradient of input 0", "12 of 12 elements differ"),
        (tf.nn.softmax, lambda x: scaled_gradient(tf.nn.softmax(x), 1.01), "gradient of input 0", "differ"),
        (lambda x: x * 1e-9, lambda x: x * 1.01e-9, "output", "would pass"),
        (lambda x: {"a": [x, x]}, lambda x: {"a": [x, -x]}, "output['a'][1]", "would pass"),
        (lambda x: (x, x), lambda x: (x,), "output[1]", "is missing"),
        (lambda x: (x, None), lambda x: (x, x), "output[1]", "is not expected"),
        (tf.identity, lambda x: x[None], "output", "shape is [1, 4, 3], expected [4, 3]"),
        (tf.identity, lambda x: tf.cast(x, tf.float64), "output", "dtype is float64, expected float32"),
        (tf.abs, lambda x: tf.sqrt(x) ** 2, "output", "it is nan"),
        (lambda x: tf.argmax(x, 1), lambda x: tf.argmin(x, 1), "output", "it is 0, expected 2"),
        (tf.as_string, lambda x: tf.as_string(-x), "output", "12 of 12"),
        (affine, lambda x: x, "variable 'scale' (float32[3])", "eager_fn has none like it"),
    ],
)
def test_a_fault_is_named(legacy, port, name, complaint):
    assert complaint in str(check_equivalent(legacy, port, [X]).failures[name])
    with pytest.raises(AssertionError, match=re.escape(name)):
        assert_equivalent(legacy, port, [X])


def test_a_small_output_is_not_hidden_by_a_large_one():
    assert not check_equivalent(lambda x: x, lambda x: x * [1, 2], [[1e6, 1e-3]], gradients=False)


def test_a_small_gradient_is_not_hidden_by_a_large_one():
    report = check_equivalent(tf.math.log, lambda x: tf.math.log(scaled_gradient(x, [1, 1.01])), [[1e-7, 1.0]])
    assert list(report.failures) == ["gradient of input 0"]


def test_a_result_that_cancels_to_zero_agrees():
    assert_equivalent(lambda x: (x, tf.reduce_sum(x + 0.1) - 1.2), lambda x: (x, tf.reduce_sum(x) * 0.1 * 10), [X / 4])


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_another_formula_agrees_and_one_percent_does_not(dtype):
    assert_equivalent(tf.tanh, lambda x: 2 * tf.sigmoid(2 * x) - 1, [X.astype(dtype)])
    assert len(check_equivalent(tf.tanh, lambda x: 1.01 * tf.tanh(x), [X.astype(dtype)]).failures) == 2


def test_the_suggested_tolerance_passes():
    def port(x):
        return tf.exp(x) * 1.002

    suggested = re.findall(r"rtol=(\S+)", str(check_equivalent(tf.exp, port, [X])))
    assert_equivalent(tf.exp, port, [X], rtol=max(map(float, suggested)))


def test_tolerances_go_by_dtype():
    assert check_equivalent(tf.exp, lambda x: tf.exp(x) * (1 + 1e-6), [X])
    assert not check_equivalent(tf.exp, lambda x: tf.exp(x) * (1 + 1e-6), [X.astype(np.float64)])


def test_kinds_of_sequence_and_of_output():
    def sparse(x):
        return tf.SparseTensor([[0], [2], [4]], x[0], [5])

    assert_equivalent(lambda x, n: (State(x, 2 * x), sparse(x), n), lambda x, n: [[x, x + x], sparse(x), n], [X, 3])


def test_complex_gradients():
    assert_equivalent(lambda z: z * z, tf.square, [X + 1j])
    assert not check_equivalent(lambda z: z * z, lambda z: scaled_gradient(z * z, 1j), [X + 1j])


def test_none_against_zeros():
    pair = tf.stop_gradient, lambda x: scaled_gradient(x, 0.0)
    assert "None in legacy_fn and zeros in eager_fn" in str(assert_equivalent(*pair, [X]))
    assert not check_equivalent(*pair, [X], none_is_zero=False)


def test_a_sparse_gradient_with_repeats_equals_a_dense_one():
    assert_equivalent(tf.gather, lambda x, ids: tf.matmul(tf.one_hot(ids, 4), x), [X, [0, 2, 0]])


def test_nan_on_both_sides_agrees_and_is_mentioned():
    assert "output is NaN in both at 6 of 12" in str(assert_equivalent(tf.sqrt, tf.sqrt, [X]))


@pytest.mark.parametrize("function", [lambda x: None, lambda x: [], lambda x: x * np.nan])
def test_comparing_nothing_is_an_error(function):
    with pytest.raises(UsageError, match="nothing to compare"):
        check_equivalent(function, function, [X])


def test_an_empty_batch_is_an_error():
    with pytest.raises(AssertionError, match="nothing to compare"):
        assert_equivalent(tf.exp, tf.exp, [X[:0]])


def test_one_array_is_not_a_list_of_inputs():
    with pytest.raises(UsageError, match="one array for each argument"):
        check_equivalent(tf.exp, tf.exp, X)


def test_random_draws_are_pointed_out():
    def noisy(x):
        return x + tf.random.normal([3])

    assert "legacy_fn draws random numbers" in str(check_equivalent(noisy, noisy, [X]))


class TestVariables:
    def test_they_are_paired_by_name_and_keep_their_values(self):
        shift, scale = variables("shift", "scale")
        report = assert_equivalent(affine, lambda x: x * scale + shift, [X])
        assert "gradient of variable 'shift'" in report.comparisons
        with eager_mode():
            assert scale.numpy().tolist() == [7, 7, 7]

    @pytest.mark.parametrize("names", [("scale", "shift"), (None, None)])
    def test_a_swapped_pair_is_caught(self, names):
        scale, shift = variables(*names)
        assert check_equivalent(affine, lambda x: shift + x * scale, [X])
        assert "gradient of variable 'scale'" in check_equivalent(affine, lambda x: x * shift + scale, [X]).failures

    def test_the_user_can_pair_them(self):
        first, second = variables("a", "b")
        assert_equivalent(affine, lambda x: x * second + first, [X], variables={"scale": second})
        with pytest.raises(UsageError, match="it uses: scale, shift"):
            check_equivalent(affine, lambda x: x * second + first, [X], variables={"gain": second})
        with pytest.raises(UsageError, match="does not use it"):
            check_equivalent(affine, lambda x: x * second, [X], variables={"scale": first})

    def test_a_port_may_make_them_on_each_call(self):
        assert_equivalent(affine, lambda x: x * tf.Variable(tf.ones(3)) + tf.Variable(tf.ones(3)), [X])

    def test_an_extra_or_frozen_one_is_caught(self):
        scale, shift, extra = variables("scale", "shift", "extra")
        assert "extra" in str(check_equivalent(affine, lambda x: x * scale + shift + 0 * extra, [X]).failures)
        (frozen,) = variables("shift", trainable=False)
        report = check_equivalent(affine, lambda x: x * scale + frozen, [X])
        assert list(report.failures) == ["gradient of variable 'shift'"]

    def test_zero_weights_do_not_hide_a_lost_gradient(self):
        def legacy(x):
            return straight_through_round(x) * tf1.Variable(tf1.zeros(3))

        (weight,) = variables("weight")
        assert not check_equivalent(legacy, lambda x: tf.round(x) * weight, [X])

    @pytest.mark.parametrize("decorate", [lambda f: f, pytest.param(tf.function, marks=pytest.mark.tf2_only)])
    def test_a_module_with_state(self, decorate):
        def legacy(x):
            tf1.get_variable("unused", [3])
            return affine(x - tf1.get_variable("mean", [3], trainable=False))

        class Port(tf.Module):
            def __init__(self):
                (self.mean,), (self.a, self.b) = variables("m", trainable=False), variables("a", "b")

            @decorate
            def __call__(self, x):
                return (x - self.mean) * self.a + self.b

        assert_equivalent(legacy, Port(), [X])

    @pytest.mark.parametrize("training", [False, True])
    def test_a_keras_model(self, training):
        def legacy(x):
            x = tf1.layers.dense(tf1.layers.dense(x, 3, tf.tanh), 3)
            start = tf1.random_uniform_initializer(0.5, 2)
            return tf1.layers.batch_normalization(x, training=training, moving_variance_initializer=start)

        def port(activation):
            with eager_mode():
                layers = tf.keras.layers
                model = tf.keras.Sequential([layers.Dense(3, activation), layers.Dense(3), layers.BatchNormalization()])
            return lambda x: model(x, training=training)

        assert len(assert_equivalent(legacy, port("tanh"), [X]).comparisons) == 8
        assert not check_equivalent(legacy, port("softsign"), [X])

    @pytest.mark.tf2_only
    def test_a_keras_2_layer_survives_the_old_graph(self):
        import tf_keras

        with eager_mode():
            dense = tf_keras.layers.Dense(2)
        assert_equivalent(lambda x: tf1.layers.dense(x, 2), dense, [X])

    def test_the_seed_decides_the_weights(self):
        reports = [
            str(check_equivalent(lambda x: tf1.get_variable("w", []), tf.abs, [9.0], seed=it)) for it in (0, 0, 1)
        ]
        assert reports[0] == reports[1] != reports[2]


def test_the_port_has_tf2_behaviour_inside_an_old_graph(graph):
    def port(x):
        assert tf.executing_eagerly() and (IS_TF1 or type(x.shape[0]) is int)
        return x

    assert_equivalent(tf.identity, port, [X])
    assert not graph.get_operations() and tf.TensorShape([2])[0].value == 2
