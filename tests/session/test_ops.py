"""The table of op types, and the walks over a graph."""

import pytest

import tf1compat.v1 as tf
from tf1compat.session import op_types
from tf1compat.session.variables import is_initializer, read_variables, variable_behind
from tf1compat.session.walks import ancestors, descendants, reachable


@pytest.mark.parametrize("use_resource", [False, True])
def test_the_ops_that_change_a_variable_are_writes(sess, use_resource):
    variable = tf.Variable([1.0, 2.0], use_resource=use_resource)
    candidates = [
        variable[0].assign(5.0),
        tf.assign_sub(variable, [1.0, 1.0]),
        tf.scatter_mul(variable, [0], [2.0]),
        tf.scatter_nd_add(variable, [[1]], [1.0]),
        tf.train.GradientDescentOptimizer(1.0).minimize(tf.reduce_sum(variable)),
        tf.scatter_nd([[1], [0]], variable, [2]),
        tf.tensor_scatter_nd_add(variable, [[1]], [1.0]),
    ]
    for candidate in candidates:
        sess.run(variable.initializer)
        sess.run(candidate)
        has_changed = read_variables(sess, [variable.op])[variable.op.name].tolist() != [1, 2]
        writes = [op for op in ancestors([candidate]) if op.type in op_types.WRITES]
        assert [variable_behind(op) for op in writes] == ([variable.op] if has_changed else [])
        assert not any(map(is_initializer, writes))
    assert is_initializer(variable.initializer)


def test_walks_follow_control_inputs_and_end_at_feeds_and_given_types(graph):
    first, awaited = tf.constant(1.0), tf.no_op()
    middle = tf.negative(first)
    with tf.control_dependencies([awaited]):
        last = tf.exp(middle)
    assert ancestors([last]) == {first.op, awaited, middle.op, last.op}
    assert ancestors([last], lambda tensor: tensor is middle) == {awaited, last.op}
    assert ancestors([last], stop_at={"Neg"}) == {awaited, middle.op, last.op}
    assert descendants(graph, lambda op: op is first.op) == {first.op, middle.op, last.op}
    assert descendants(graph, lambda op: op is first.op, stop_at={"Neg"}) == {first.op}


def test_reachable_puts_neighbours_first_at_any_depth():
    assert reachable([5000], lambda number: range(max(number - 2, 0), number)) == list(range(5001))
