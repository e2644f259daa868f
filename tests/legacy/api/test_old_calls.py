"""The names and argument orders of 0.x, against real 0.12. See programs/old_calls.py."""

import copy
import pickle
import warnings

import numpy as np
import pytest

import tf1compat.v1 as tf
from tests.legacy.api.programs import old_calls
from tests.legacy.api.programs.old_calls import IMAGE, A, B
from tests.legacy.api.suite import OLD_CALLS
from tests.oracles.comparison import assert_agrees, within
from tf1compat import versions
from tf1compat.errors import KnownDifferenceWarning
from tf1compat.legacy import ambiguity


@pytest.fixture(autouse=True)
def a_new_program():
    ambiguity.forget()
    yield
    ambiguity.forget()


@pytest.mark.parametrize(
    ("name", "version"),
    [(name, "1.15") for name in old_calls.UNAMBIGUOUS] + [(name, "0.12") for name in OLD_CALLS.functions],
)
def test_call_gives_what_0_12_gave(graph, name, version):
    with versions.emulating(version):
        assert_agrees(OLD_CALLS.functions[name](tf), OLD_CALLS.answers[name], within(1e-5, 1e-6))


def sigmoid_entropy(logits, labels, positive_weight=1):
    return positive_weight * labels * np.log1p(np.exp(-logits)) + (1 - labels) * np.log1p(np.exp(logits))


@pytest.mark.parametrize("version", ["0.12", "1.15"])
@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda: tf.concat([A, B], 1), np.hstack([A, B])),
        (lambda: tf.concat([[1], [2]], tf.constant(0)), [1, 2]),
        (lambda: tf.concat(axis=0, values=[A, B]), np.vstack([A, B])),
        (lambda: tf.split(A, 2, 1)[1], A[:, 2:]),
        (lambda: tf.split(tf.constant([1, 2, 3]), [1, 2], 0)[1], [2, 3]),
        (lambda: tf.reverse(A, [0]), A[::-1]),
        (lambda: tf.reverse(A, []), A),
        (lambda: tf.image.resize_images(IMAGE, [2, 2], 1), IMAGE),
        (lambda: tf.nn.sigmoid_cross_entropy_with_logits(labels=B, logits=A), sigmoid_entropy(A, B)),
        (lambda: tf.nn.sigmoid_cross_entropy_with_logits(None, B, A), sigmoid_entropy(A, B)),
        (lambda: tf.nn.top_k(A, 1, True, "best")[0], [[2], [4]]),
        # These were gone before 0.12.
        (lambda: tf.image.resize_images(IMAGE, 4, 2, 1), IMAGE.repeat(2, axis=1)),
        (lambda: tf.inv(A), 1 / A),
        (lambda: tf.ones_initializer([2]), [1, 1]),
        (lambda: tf.listdiff([1, 2, 3], [2])[0], [1, 3]),
        (lambda: tf.batch_matrix_inverse([[[4.0]]]), [[[0.25]]]),
        (lambda: tf.image.per_image_whitening(IMAGE[0]), (IMAGE[0] - IMAGE.mean()) / IMAGE.std()),
    ],
)
def test_other_forms_keep_their_meaning(sess, version, call, expected):
    with versions.emulating(version):
        np.testing.assert_allclose(call().eval(), expected, rtol=1e-5)


def test_ambiguous_call_is_read_as_1_x_without_a_word(sess):
    with warnings.catch_warnings():
        warnings.simplefilter("error", KnownDifferenceWarning)
        loss = tf.nn.weighted_cross_entropy_with_logits(B, A, 3.0)
    np.testing.assert_allclose(loss.eval(), sigmoid_entropy(A, B, 3), rtol=1e-5)


@pytest.mark.parametrize("order", [1, -1], ids=["sign first", "call first"])
def test_ambiguous_call_warns_in_a_program_that_looks_like_0_x(graph, order):
    calls = [lambda: tf.concat(1, [A, B]), lambda: tf.nn.log_poisson_loss(A, B)]
    with pytest.warns(KnownDifferenceWarning, match=r"\(targets, log_input\).*concat.*--emulate 0.12") as caught:
        for call in calls[::order]:
            call()
    assert [warning.filename for warning in caught if warning.category is KnownDifferenceWarning] == [__file__]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tf.concat(1, [A], concat_dim=0), "multiple values"),
        (lambda: tf.concat(concat_dim=0, axis=1, values=[A]), "both 'concat_dim'"),
        (lambda: tf.split(0, 2, A, "name", 3), "at most 4"),
        (lambda: tf.nn.sigmoid_cross_entropy_with_logits(B, logits=A), "multiple values"),
    ],
)
def test_contradictory_call_is_refused(graph, call, message):
    with pytest.raises(TypeError, match=message):
        call()


def test_zeros_initializer_is_still_a_class(sess):
    class Twos(tf.zeros_initializer):
        def __call__(self, *args, **kwargs):
            return super().__call__(*args, **kwargs) + 2

    zeros = copy.deepcopy(pickle.loads(pickle.dumps(tf.zeros_initializer(tf.int32))))
    assert isinstance(zeros, tf.zeros_initializer) and not isinstance(zeros, Twos)
    assert zeros([1]).eval().dtype == np.int32
    assert Twos()([1]).eval() == [2]


def test_summary_writer_takes_a_graph_def_by_position(sess, tmp_path):
    summary = tf.scalar_summary("loss", 0.5)
    writer = tf.train.SummaryWriter(str(tmp_path), sess.graph_def)
    writer.add_summary(summary.eval(), 7)
    writer.close()
    events = list(tf.train.summary_iterator(str(next(tmp_path.iterdir()))))
    assert any(event.graph_def for event in events)
    assert (events[-1].step, events[-1].summary.value[0].tag) == (7, "loss")
