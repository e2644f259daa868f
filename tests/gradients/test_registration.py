import itertools

import numpy as np
import pytest
from tf1compat.v1.python.framework import common_shapes, ops

import tf1compat
import tf1compat.v1 as tf
from tests.gradients.modes import assert_close, gradient
from tf1compat import KnownDifferenceWarning, versions
from tf1compat._tf import gradient_registry
from tf1compat.gradients import registration

_numbers = itertools.count()
CELL = """
@tf.RegisterGradient(name)
def scaled(op, upstream):
    return {} * upstream
"""


@pytest.fixture
def name():
    return f"Registration{next(_numbers)}"


@pytest.fixture
def restore(monkeypatch):
    """Gives TensorFlow back the gradients that the test takes over."""
    monkeypatch.setattr(registration, "_statements", {})
    saved = {}
    yield lambda name: saved.setdefault(name, gradient_registry.lookup(name))
    for name, function in saved.items():
        gradient_registry.put(name, function)


def slope(name):
    def old(x):
        with tf1compat.gradient_override_map({"Identity": name}):
            return tf.identity(x)

    return gradient("session", old, 1.0)


def test_the_decorator_returns_the_function(name):
    assert tf.RegisterGradient(name)(abs) is abs
    assert ops.RegisterGradient is tf.RegisterGradient is tf1compat.RegisterGradient


def test_a_second_registration_in_a_script_is_refused(name):
    tf.RegisterGradient(name)(lambda op, upstream: 2.0 * upstream)
    with pytest.raises(KeyError, match=r"Previous registration was at .*test_registration\.py"):
        tf.RegisterGradient(name)(lambda op, upstream: 3.0 * upstream)
    assert slope(name) == 2


@pytest.mark.parametrize("files", [("<cell 1>", "<cell 2>"), ("/ipykernel/11.py", "/ipykernel/12.py")])
def test_a_notebook_cell_is_edited_and_run_again(name, files):
    notebook = {"tf": tf, "name": name}
    exec(compile(CELL.format(2.0), files[0], "exec"), notebook)
    exec(compile("\n" + CELL.format(3.0), files[1], "exec"), notebook)
    assert slope(name) == 3


def test_a_module_is_reloaded_but_another_module_is_refused(name):
    def load(file, factor):
        exec(compile(CELL.format(factor), file, "exec"), {"tf": tf, "name": name, "__file__": file})

    load("/project/first.py", 2.0)
    load("/project/first.py", 3.0)
    with pytest.raises(KeyError):
        load("/project/second.py", 4.0)
    assert slope(name) == 3


def test_a_statement_runs_again(name):
    for _ in range(2):
        tf.RegisterGradient(name)(lambda op, upstream: 2.0 * upstream)
    assert slope(name) == 2


def test_a_statement_runs_again_with_another_closure(name):
    def register(factor):
        tf.RegisterGradient(name)(lambda op, upstream: factor * upstream)

    register(2.0)
    with pytest.warns(KnownDifferenceWarning, match="registered again"):
        register(3.0)
    assert slope(name) == 3


def test_a_name_that_was_always_taken():
    with pytest.raises(KeyError, match="Relu"):
        tf.RegisterGradient("Relu")(abs)


@pytest.mark.tf2_only
def test_a_name_that_only_newer_tensorflow_has_taken(restore, mode):
    restore("Erfinv")
    tf.RegisterGradient("Erfinv")(lambda op, upstream: 5.0 * upstream)
    assert gradient(mode, lambda x: tf.math.erfinv(x), 0.5) == 5


def test_a_name_taken_during_1_x(restore):
    restore("Cosh"), restore("Sinh")
    with versions.emulating("0.12"):
        tf.RegisterGradient("Cosh")(lambda op, upstream: 5.0 * upstream)
    with pytest.raises(KeyError, match=r"--emulate 1\.2"):
        tf.NoGradient("Sinh")
    with versions.emulating("1.2"):
        tf.NoGradient("Sinh")
    assert gradient("session", lambda x: tf.cosh(x) + tf.sinh(x), 1.0) == 5


def test_the_preamble_of_a_custom_op(sess, name):
    ops.RegisterShape(name)(common_shapes.call_cpp_shape_fn)
    x = tf.constant(np.ones(2, np.float32))
    with ops.op_scope([x], None, "Scope"):
        y = tf1compat.Defun(shape_func=common_shapes.unchanged_shape)(lambda a: -a)(x)
    assert y.name.startswith("Scope/")
    assert y.shape.as_list() == [2]
    assert_close(y.eval(), [-1, -1])
