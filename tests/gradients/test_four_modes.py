"""Every idiom in every mode. The expected values are worked out by hand."""

import numpy as np
import pytest

import tf1compat
import tf1compat.v1 as tf
from tests.gradients.modes import assert_close, derivatives, entered
from tf1compat._tf import IS_TF1

X = np.array([-1.5, 0.4, 2.0], np.float32)
IDIOMS = {}


def idiom(value, first, second=None):
    def add(function):
        IDIOMS[function.__name__] = function, value, first, second
        return function

    return add


def overridden(**gradients):
    return tf.get_default_graph().gradient_override_map(gradients)


@tf.RegisterGradient("ModesCubic")
def cubic(op, upstream):
    return upstream * op.inputs[0] ** 3


@tf.RegisterGradient("ModesTriple")
def triple(op, upstream):
    return 3.0 * upstream


@tf.RegisterGradient("ModesByEval")
def by_eval(op, upstream):
    return tf.convert_to_tensor(np.cos(op.inputs[0].eval()) * tf.get_default_session().run(upstream))


@tf.RegisterGradient("ModesByPyFunc")
def by_py_func(op, upstream):
    return tf.py_func(lambda x, dy: np.cos(x) * dy, [op.inputs[0], upstream], tf.float32)


@tf.function.Defun(tf.float32, tf.float32)
def cubic_defun(x, upstream):
    return upstream * x * x * x


@idiom(X**2, X**3, 3 * X**2)
def defun_grad_func(x):
    return tf.function.Defun(tf.float32, grad_func=cubic_defun)(lambda a: a * a)(x)


@idiom(X**2, X**3, 3 * X**2)
def defun_inferred_types(x):
    return tf1compat.Defun(grad_func=tf1compat.Defun()(lambda a, dy: dy * a**3))(lambda a: tf.square(a))(x)


@idiom(X**2, X**3, 3 * X**2)
def defun_python_grad_func(x):
    return tf1compat.Defun(a=tf.float32, python_grad_func=cubic)(lambda a: a * a)(x)


@idiom(X**3, 3 * X**2, 6 * X)
def defun_op_by_op(x):
    return tf1compat.Defun(tf.float32)(lambda a: tf.einsum("i,i->i", tf.reshape(a, [3]), tf.reshape(a * a, [3])))(x)


@idiom(2 * X**2, 2 * X**3, 6 * X**2)
def defun_inside_defun(x):
    return tf1compat.Defun(tf.float32)(lambda a: 2.0 * defun_grad_func(a))(x)


@idiom(X + 1, 5 * X)
def defun_with_unused_and_integer_outputs(x):
    def backward(op, used, unused, of_integer):
        assert of_integer is None
        return 5.0 * op.inputs[0] * used + unused

    return tf1compat.Defun(tf.float32, python_grad_func=backward)(lambda a: (a + 1.0, a * a, tf.size(a)))(x)[0]


@idiom(2 * X**2, 7 + 2 * X)
def defun_capturing_a_tensor(x):
    doubled = 2.0 * x
    return tf1compat.Defun(python_grad_func=lambda op, dy: (7.0 * dy, dy * op.inputs[0]))(lambda a: a * doubled)(x)


@idiom(X**2, X**3, 3 * X**2)
def graph_override(x):
    with overridden(Square="ModesCubic"):
        return tf.square(x)


@idiom(X**2, X**3, 3 * X**2)
def override_by_function(x):
    with tf1compat.gradient_override_map({"Square": cubic}):
        return tf.square(x)


@idiom(np.sign(X), 1 - np.tanh(X) ** 2, -2 * np.tanh(X) * (1 - np.tanh(X) ** 2))
def gradient_function_that_needs_a_graph(x):
    def surrogate(op, upstream):
        with tf.control_dependencies([upstream.op]):
            return tf.gradients(tf.tanh(op.inputs[0]), op.inputs[0], upstream)

    with tf1compat.gradient_override_map({"Sign": surrogate}):
        return tf.sign(x)


@idiom(np.sign(X), np.ones(3))
def override_by_builtin_gradient(x):
    with overridden(Sign="Identity"):
        return tf.sign(x)


@idiom(X, 3 * np.ones(3))
def override_of_identity(x):
    with overridden(Identity="ModesTriple"):
        return tf.identity(x)


@idiom(X, 3 * np.ones(3))
def override_of_stop_gradient(x):
    with overridden(StopGradient="ModesTriple"):
        return tf.stop_gradient(x)


@idiom(4 * X**2, 2 * X**3 + 3 + 2 * X)
def nested_overrides(x):
    with overridden(Square="ModesCubic"):
        before = tf.square(x)
        with overridden(Square="ModesTriple"):
            inner = tf.square(x)
        after = tf.square(x)
    return before + inner + after + tf.square(x)


@idiom(X**2, X**3)
def override_around_cond(x):
    with overridden(Square="ModesCubic"):
        return tf.cond(x[2] > 0.0, lambda: tf.square(x), lambda: -x)


@idiom(X, 3 * np.ones(3))
def override_of_identity_around_cond(x):
    with overridden(Identity="ModesTriple"):
        return tf.cond(x[2] > 0.0, lambda: tf.identity(x), lambda: -x)


@idiom(X**4, 9 * np.ones(3))
def override_around_while_loop(x):
    with overridden(Square="ModesTriple"):
        return tf.while_loop(lambda i, a: i < 2, lambda i, a: (i + 1, tf.square(a)), [0, x])[1]


@idiom(4 * X, 36 * np.ones(3))
def override_of_the_identities_that_a_loop_makes(x):
    with overridden(Identity="ModesTriple"):
        return tf.while_loop(lambda i, a: i < 2, lambda i, a: (i + 1, 2.0 * a), [0, x])[1]


@idiom(X**4, 9 * np.ones(3))
def override_inside_while_loop(x):
    def body(i, a):
        with overridden(Square="ModesTriple"):
            return i + 1, tf.square(a)

    return tf.while_loop(lambda i, a: i < 2, body, [0, x])[1]


@idiom(2 * X, 2 * X + 1)
def override_of_an_old_op_type(x):
    with tf1compat.gradient_override_map({"Add": lambda op, dy: (dy * op.outputs[0], dy)}):
        return tf.add(x, x)


@idiom(np.sin(X), np.cos(X))
def py_func_with_py_func_gradient(x):
    with overridden(PyFunc="ModesByPyFunc"):
        return tf.py_func(np.sin, [x], [tf.float32])[0]


@idiom(np.sin(X), np.cos(X))
def stateless_py_func_with_eval(x):
    with overridden(PyFuncStateless="ModesByEval"):
        return tf.py_func(np.sin, [x], tf.float32, stateful=False)


@idiom(np.sin(X), 2 * np.cos(X))
def numpy_forward_and_backward(x):
    return tf1compat.py_func(
        lambda a, n: np.sin(a), [x, 2], tf.float32, grad=lambda a, n, dy: (n * np.cos(a) * dy, None)
    )


class Layer:
    power = 3

    @tf.custom_gradient
    def method(self, x):
        return x * x, lambda upstream: upstream * x**self.power

    @classmethod
    @tf.custom_gradient
    def class_method(cls, x):
        return x * x, lambda upstream: upstream * x**cls.power

    @staticmethod
    @tf.custom_gradient
    def static_method(x):
        return x * x, lambda upstream: tf.constant(upstream.eval() * x.eval() ** 3)


@idiom(X**2, X**3)
def method(x):
    return Layer().method(x)


@idiom(2 * X**2, 2 * X**3)
def class_method_and_unbound_method(x):
    return Layer.class_method(x) + Layer.method(Layer(), x)


@idiom(X**2, X**3)
def custom_gradient_with_eval(x):
    return Layer.static_method(x)


@idiom(np.exp(X) + 1, X**3, 3 * X**2)
def chain(x):
    return tf1compat.with_gradient(cubic)(lambda a: tf.exp(a) + 1.0)(x)


@idiom(X**2, np.clip(2 * X, -1, 1))
def changed_by_clipping(x):
    return tf1compat.change_gradient(tf.square, lambda standard, _: tf.clip_by_value(standard, -1.0, 1.0))(x)


@idiom(5 * np.round(X), 5 * np.ones(3))
def changed_to_straight_through(x):
    return 5.0 * tf1compat.change_gradient(tf.round, lambda _, upstream: upstream)(x)


@idiom(np.tanh(X), np.tanh(X) ** 2 - 1)
def standard_gradient_reversed(x):
    with tf1compat.gradient_override_map({"Tanh": lambda op, dy: -tf1compat.standard_gradient(op, dy)}):
        return tf.tanh(x)


@pytest.mark.parametrize("name", IDIOMS)
def test_value_and_gradient(mode, name):
    if IS_TF1 and (mode, name) == ("eager", "custom_gradient_with_eval"):
        pytest.skip("an eager program of 1.15 gets 1.15's own custom_gradient")
    function, value, first, _ = IDIOMS[name]
    with entered(mode):
        results = derivatives(mode, function, X)
    assert_close(results[0], value)
    assert_close(results[1], first)


@pytest.mark.parametrize("name", [name for name, row in IDIOMS.items() if row[3] is not None])
def test_second_derivative(mode, name):
    function, _, _, second = IDIOMS[name]
    with entered(mode):
        assert_close(derivatives(mode, function, X, order=2)[1], second)


@pytest.mark.tf2_only
@pytest.mark.parametrize("name", ["defun_grad_func", "graph_override", "numpy_forward_and_backward", "method", "chain"])
def test_with_autograph_and_a_persistent_tape(name, caplog):
    function, _, first, _ = IDIOMS[name]
    x = tf.constant(X)
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(x)
        y = tf.function(function)(x)
    assert_close([tape.gradient(y, x), tape.gradient(y, x)], [first, first])
    assert "AutoGraph" not in caplog.text


def by_inputs(op, upstream):
    x, scale, shift = op.inputs
    return upstream * scale * 10.0, upstream * x * 100.0, upstream * shift


@tf1compat.Defun(*[tf.float32] * 4)
def by_defun(x, scale, shift, upstream):
    return upstream * scale * 10.0, upstream * x * 100.0, upstream * shift


@pytest.mark.parametrize(
    ("decorator", "expected"),
    [
        (tf1compat.Defun(tf.float32, python_grad_func=by_inputs), (20 * X, 100 * X, 3 * X)),
        (tf1compat.Defun(tf.float32, grad_func=by_defun), (20 * X, 100 * X, 3 * X)),
        (tf1compat.with_gradient(by_inputs), (20 * X, 100 * X, 3 * X)),
        (tf1compat.Defun(tf.float32), (2 * X, X, np.ones(3))),
        (lambda f: tf1compat.change_gradient(f, lambda standard, _: -standard), (-2 * X, X, np.ones(3))),
    ],
    ids=["python_grad_func", "grad_func", "with_gradient", "op_by_op", "change_gradient"],
)
def test_captured_variables(mode, decorator, expected):
    with entered(mode):
        scale, shift = tf.Variable(2 * X), tf.Variable(3 * X)
        function = decorator(lambda x: x * scale + shift)
        # The second time, whatever was traced the first time is used again.
        for _ in range(2):
            value, *gradients = derivatives(mode, function, X, variables=[scale, shift])
            assert_close(value, 2 * X**2 + 3 * X)
            assert_close(gradients, expected)


@pytest.mark.parametrize("function", [defun_grad_func, defun_python_grad_func, graph_override, method, chain])
def test_a_variable_as_the_argument(mode, function):
    with entered(mode):
        variable = tf.Variable(X)
        assert_close(derivatives(mode, lambda: function(variable), variables=[variable])[1], X**3)


def test_the_op_is_faithful(mode):
    seen = {}

    def look(op, upstream):
        seen.update({name: op.get_attr(name) for name in ("T", "strides", "padding", "data_format", "dilations")})
        seen.update(type=op.type, shapes=[it.shape.as_list() for it in (*op.inputs, *op.outputs)])
        with pytest.raises(ValueError, match="no attr"):
            op.get_attr("colour")
        return tf1compat.standard_gradient(op, upstream)

    def convolve(image):
        with tf1compat.gradient_override_map({"Conv2D": look}):
            return tf.nn.conv2d(image, tf.ones([2, 2, 1, 3]), (1, 2, 2, 1), "VALID")

    with entered(mode):
        assert_close(derivatives(mode, convolve, np.ones((1, 4, 4, 1)))[1], np.full((1, 4, 4, 1), 3))
    assert seen == {
        **dict(T=tf.float32, strides=[1, 2, 2, 1], padding=b"VALID", data_format=b"NHWC", dilations=[1, 1, 1, 1]),
        **dict(type="Conv2D", shapes=[[1, 4, 4, 1], [2, 2, 1, 3], [1, 2, 2, 3]]),
    }


@pytest.mark.tf2_only
@pytest.mark.parametrize("vectorised", [True, False])
@pytest.mark.parametrize(
    "name", ["graph_override", "defun_grad_func", "defun_python_grad_func", "chain", "numpy_forward_and_backward"]
)
def test_jacobian(name, vectorised):
    function, _, first, _ = IDIOMS[name]
    x = tf.constant(X)
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(x)
        y = function(x)
    assert_close(tape.jacobian(y, x, experimental_use_pfor=vectorised), np.diag(first))
    assert_close(tape.gradient(y, x), first)
