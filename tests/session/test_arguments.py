"""Flattening fetches and feeds, against what TensorFlow's own `run` does with them."""

import numpy as np
import pytest

import tf1compat.v1 as tf
from tf1compat.session.arguments import ARGUMENT_ERRORS, fed_arrays, flat_feeds, flat_fetches


def test_each_place_leads_to_the_value_of_its_fetch(sess):
    sparse = tf.SparseTensor([[1]], [2.0], [3])
    fetches = {
        "dense": [tf.constant(4, name="four"), "four:0"],
        7: (sparse, tf.IndexedSlices(sparse.values, tf.range(1))),
    }
    result = sess.run(fetches)
    flat = list(flat_fetches(sess.graph, fetches))
    assert len(flat) == 7
    for fetch in flat:
        np.testing.assert_array_equal(eval(f"result{fetch.place}", {"result": result}), sess.run(fetch.element))


def test_flat_feeds_give_what_the_nested_ones_give(sess):
    sparse, state = tf.sparse_placeholder(tf.float32), (tf.zeros([2]), (tf.zeros([]), tf.zeros([], name="last")))
    feed_dict = {sparse: ([[0]], [1.0], [2]), state: [np.ones(2), [2, 3]]}
    arrays = fed_arrays(sess.graph, flat_feeds(sess.graph, feed_dict))
    assert arrays["last:0"] == 3 and arrays["last:0"].dtype == np.float32
    np.testing.assert_equal(sess.run([sparse, state], arrays), sess.run([sparse, state], feed_dict))


def test_a_feed_that_tensorflow_refuses_is_refused(sess):
    state = tf.zeros([2]), tf.zeros([2])
    with pytest.raises(ValueError):
        sess.run(state, {state: np.ones((2, 2))})
    with pytest.raises(ARGUMENT_ERRORS):
        flat_feeds(sess.graph, {state: np.ones((2, 2))})
