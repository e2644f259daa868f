import pytest

import tf1compat.v1 as tf
from tests.gradients import test_four_modes as idioms
from tests.gradients.modes import assert_close
from tf1compat.gradients.evaluation import standing_in
from tf1compat.gradients.recorded import OpWithValues
from tf1compat.gradients.sites import custom_gradient_of

X = idioms.X


@pytest.mark.parametrize(
    ("idiom", "kind", "name"),
    [
        ("graph_override", "override", "ModesCubic"),
        ("override_by_function", "override", "cubic"),
        ("override_by_builtin_gradient", "override", "Identity"),
        ("defun_grad_func", "defun_grad_func", "cubic_defun"),
        ("defun_python_grad_func", "defun_python_grad_func", "cubic"),
        ("stateless_py_func_with_eval", "py_func", "ModesByEval"),
        ("numpy_forward_and_backward", "py_func", "<lambda>"),
        ("method", "custom_gradient", "<lambda>"),
        ("chain", "chain", "cubic"),
    ],
)
def test_a_site_is_found_and_its_gradient_runs_eagerly(sess, idiom, kind, name):
    function, _, expected, _ = idioms.IDIOMS[idiom]
    function(tf.constant(X))
    ((op, site),) = [(op, custom_gradient_of(op)) for op in sess.graph.get_operations() if custom_gradient_of(op)]
    assert (site.kind, site.name, site.location.file) == (kind, name, idioms.__file__)

    arrays = {id(it): sess.run(it) for it in (*op.inputs, *op.outputs)}
    with standing_in(lambda tensor: tf.constant(arrays[id(tensor)])):
        inputs, outputs = ([tf.identity(it) for it in part] for part in (op.inputs, op.outputs))
        results = site.function(OpWithValues(op, inputs, outputs), *map(tf.ones_like, outputs))
        assert_close(next(it for it in results if it is not None), expected)


def test_standard_gradients_are_no_sites(graph):
    x = tf.constant(X)
    tf.gradients(idioms.defun_op_by_op(tf.nn.relu(x)), x)
    assert not any(map(custom_gradient_of, graph.get_operations()))
