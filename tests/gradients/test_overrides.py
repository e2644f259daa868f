import threading
import warnings

import numpy as np
import pytest

import tf1compat
import tf1compat.v1 as tf
from tests.gradients.modes import assert_close, derivatives, entered, gradient
from tf1compat import IneffectiveOverrideWarning, gradient_override_map, versions

X = np.array([1.0, -2.0], np.float32)
TRIPLED, STANDARD = [3.0, 3.0], 2 * X


@tf.RegisterGradient("OverridesTriple")
def triple(op, upstream):
    return 3.0 * upstream


def tripled_squares():
    return gradient_override_map({"Square": "OverridesTriple"})


def tape_gradient(function):
    return derivatives("eager", function, X)[1]


OPTIMIZERS = [
    name for name in dir(tf.train) if name.endswith("Optimizer") and not name.startswith(("Opt", "Sync", "Mix"))
]


@pytest.mark.parametrize("name", [name for name in OPTIMIZERS if "LossScale" not in name])
def test_every_optimizer_follows_the_override(sess, name):
    extra = {"MomentumOptimizer": [0.9], "AdagradDAOptimizer": [tf.constant(1, tf.int64)]}.get(name, [])
    overridden, plain = tf.Variable(X), tf.Variable(X)
    with tripled_squares():
        loss = tf.square(overridden)
    step = getattr(tf.train, name)(0.1, *extra).minimize(loss + 3.0 * plain)
    sess.run(tf.global_variables_initializer())
    sess.run(step)
    assert_close(overridden.eval(), plain.eval())
    assert not np.allclose(plain.eval(), X, rtol=0, atol=1e-6)


def test_a_block_around_import_graph_def(sess):
    with tf.Graph().as_default() as saved:
        tf.square(tf.placeholder(tf.float32, name="x"), name="y")
    x = tf.constant(X)
    with sess.graph.gradient_override_map({"Square": "OverridesTriple"}):
        (y,) = tf.import_graph_def(saved.as_graph_def(), {"x": x}, ["y:0"])
    assert_close(tf.gradients(y, x)[0].eval(), TRIPLED)


@pytest.mark.tf2_only
def test_a_graph_built_inside_a_tf2_program():
    graph = tf.Graph()
    with graph.gradient_override_map({"Square": "OverridesTriple"}):
        assert_close(tape_gradient(tf.square), STANDARD)
        with graph.as_default(), tf.Session():
            x = tf.constant(X)
            y = tf.cond(x[0] > 0, lambda: tf.square(x), lambda: x)
            assert_close(tf.gradients(y, x)[0].eval(), TRIPLED)


def test_a_graph_fetched_once_still_serves_inside_tf_function(eagerly):
    graph = tf.get_default_graph()

    def old(x):
        with graph.gradient_override_map({"Square": "OverridesTriple"}):
            return tf.square(x)

    assert_close(tape_gradient(tf.function(old)), TRIPLED)


def test_another_thread_is_not_reached(eagerly):
    found = []
    with tripled_squares():
        thread = threading.Thread(target=lambda: found.append(gradient("eager", tf.square, X)))
        thread.start()
        thread.join()
        found.append(tape_gradient(tf.square))
    assert_close(found, [STANDARD, TRIPLED])


def test_an_exception_closes_the_block(eagerly):
    with pytest.raises(ZeroDivisionError), tripled_squares():
        raise ZeroDivisionError
    assert_close(tape_gradient(tf.square), STANDARD)


def test_what_counts_is_where_the_op_ran_not_where_it_is_differentiated(eagerly):
    x = tf.constant(X)
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(x)
        outside = tf.square(x)
        with tripled_squares():
            inside = tf.square(x)
            assert_close(tape.gradient(outside, x), STANDARD)
    assert_close([tape.gradient(inside, x), tape.gradient(inside, x)], [TRIPLED, TRIPLED])


def test_an_op_off_the_fast_path_is_reached(eagerly):
    def stacked(x):
        with gradient_override_map({"Pack": lambda op, upstream: [5.0 * upstream[0], None]}):
            return tf.raw_ops.Pack(values=[x, [1.0, 2.0]])

    assert_close(tape_gradient(stacked), [5.0, 5.0])


@pytest.mark.parametrize("first", ["inside", "outside"])
@pytest.mark.parametrize("op_type", ["Square", "Identity"])
def test_a_tf_function_is_traced_apart_for_a_block(eagerly, first, op_type):
    inner = tf.function(lambda x: tf.identity(tf.square(x)))
    function = tf.function(lambda x: inner(x))
    if first == "outside":
        assert_close(tape_gradient(function), STANDARD)
    for _ in range(2):
        with gradient_override_map({op_type: "OverridesTriple"}):
            assert_close(tape_gradient(function), TRIPLED if op_type == "Square" else 3 * STANDARD)
        assert_close(tape_gradient(function), STANDARD)


def test_a_function_traced_beforehand_is_reported(eagerly):
    traced = tf.function(lambda x: tf.square(x)).get_concrete_function(tf.TensorSpec([2]))
    with pytest.warns(IneffectiveOverrideWarning, match="'Square' does not reach into"), tripled_squares():
        assert_close(tape_gradient(traced), STANDARD)


@pytest.mark.tf2_only
def test_forward_mode_is_refused():
    from tensorflow.python.eager.forwardprop import ForwardAccumulator

    x = tf.constant(X)
    with pytest.raises(tf1compat.UnsupportedError, match="GradientTape"), ForwardAccumulator(x, x), tripled_squares():
        tf.square(x)


def test_a_name_may_be_registered_after_its_block(mode):
    def late(x):
        with gradient_override_map({"Square": f"Late_{mode}"}):
            y = tf.square(x)
        tf.RegisterGradient(f"Late_{mode}")(triple)
        return y

    assert_close(gradient(mode, late, X), TRIPLED)


def test_a_name_that_nobody_registered(mode):
    def lost(x):
        with gradient_override_map({"Square": "NeverRegistered"}):
            return tf.square(x)

    with pytest.raises(LookupError, match=r"NeverRegistered|No gradient defined"):
        gradient(mode, lost, X)


@pytest.mark.parametrize("bad", [[("Square", "Identity")], {"Square": 3}, {tf.square: "Identity"}])
def test_a_map_of_the_wrong_types(bad):
    with pytest.raises(TypeError, match="op_type_map"), gradient_override_map(bad):
        pass


@pytest.mark.tf2_only
@pytest.mark.parametrize(
    ("version", "op_type", "function", "expected"),
    [
        ("1.4", "Add", lambda x: x + x, 10.0),
        ("1.4", "Maximum", tf.nn.leaky_relu, 6.0),
        ("1.4", "Gather", lambda x: tf.gather(x, [0, 1]), 5.0),
        ("1.15", "Select", lambda x: tf.where([True, False], x, x), 10.0),
    ],
)
def test_old_op_types_are_met_in_every_mode(mode, version, op_type, function, expected):
    def five_each(op, upstream):
        return [5.0 * upstream if it.dtype.is_floating else None for it in op.inputs]

    def old(x):
        with gradient_override_map({op_type: five_each}):
            return function(x)

    with versions.emulating(version):
        assert_close(gradient(mode, old, X), [expected] * 2)


def reported(mode, keys, function):
    def old(x):
        with tf.get_default_graph().gradient_override_map(dict.fromkeys(keys, "OverridesTriple")):
            return function(x)

    with warnings.catch_warnings(record=True) as caught, entered(mode):
        warnings.simplefilter("always", IneffectiveOverrideWarning)
        derivatives(mode, old, X)
    found = [it for it in caught if it.category is IneffectiveOverrideWarning]
    assert all((it.filename, it.lineno) == (__file__, old.__code__.co_firstlineno + 1) for it in found)
    return [str(it.message) for it in found]


@pytest.mark.parametrize(
    ("keys", "function", "words"),
    [
        (["OPLU"], lambda x: x, ["'OPLU' is not an op type", "made no ops", "tf.identity"]),
        (["relu", "Tanh"], lambda x: tf.tanh(tf.nn.relu(x)), ["'relu' is not an op type", "Did you mean 'Relu'"]),
        (["Relu"], tf.nn.relu6, ["no op of type 'Relu'", "The block made: Relu6"]),
        (["Add"], lambda x: x + x, ["no op of type 'Add'", "Did you mean 'AddV2'"]),
        (["PyFunc"], lambda x: x + tf.py_func(abs, [1.0], tf.float32, False), ["Did you mean 'PyFuncStateless'"]),
        (["Square"], tf1compat.Defun()(lambda x: tf.square(x)), ["no op of type 'Square'"]),
    ],
)
def test_an_override_that_does_nothing_is_reported(mode, keys, function, words):
    (message,) = reported(mode, keys, function)
    assert all(word in message for word in words), message


def test_a_map_of_several_activations_of_which_one_occurs(mode):
    assert reported(mode, ["Relu", "Elu", "Tanh", "Sigmoid"], tf.tanh) == []


def test_a_block_whose_ops_an_inner_block_takes(mode):
    def inner(x):
        with tripled_squares():
            return tf.square(x)

    assert reported(mode, ["Square"], inner) == []


def test_the_warning_names_the_line_that_autograph_rewrote(eagerly):
    def old(x):
        with gradient_override_map({"Relu": "OverridesTriple"}):
            return tf.square(x)

    with pytest.warns(IneffectiveOverrideWarning) as caught:
        tf.function(old)(X)
    places = [(it.filename, it.lineno) for it in caught if it.category is IneffectiveOverrideWarning]
    assert places == [(__file__, old.__code__.co_firstlineno + 1)]


def test_strict_makes_it_an_error(cli, write):
    source = """
        import tensorflow as tf
        with tf.get_default_graph().gradient_override_map({"Swish": "Identity"}):
            tf.constant(1.0)
        """
    finished = cli("run", "--strict", write("swish.py", source))
    assert finished.status == 1
    assert 'swish.py", line' in finished.stderr
    assert "'Swish' is not an op type" in finished.stderr
