"""The cached path against TensorFlow's own, in two sessions on one graph."""

import collections
import gc
import threading
import weakref

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tf1compat.v1 as tf
from tf1compat._tf.behaviour import tf1_graph
from tf1compat.session.handlers import RunCall
from tf1compat.speed import run_cache

Pair = collections.namedtuple("Pair", "first second")


class CachedSession(tf.Session):
    handler = staticmethod(run_cache.run_through_cache)
    stock_runs = 0

    def run(self, fetches, feed_dict=None, options=None, run_metadata=None):
        return self.handler(RunCall(self, fetches, feed_dict, options, run_metadata), self._stock_run)

    def _stock_run(self, call):
        self.stock_runs += 1
        return tf.Session.run(*call)


def described(value):
    """Everything about a result that a program could tell apart."""
    if isinstance(value, dict):
        return type(value), [(key, described(it)) for key, it in value.items()]
    if isinstance(value, (list, tuple)):
        return type(value), [described(it) for it in value]
    if isinstance(value, (np.ndarray, np.generic)):
        content = value.tolist() if value.dtype == object else value.tobytes()
        return type(value), value.dtype, value.shape, content, value.flags.writeable
    return value


def outcome(session, *arguments):
    try:
        return described(session.run(*arguments))
    except tf.errors.OpError as error:
        return type(error), error.op, error.message.splitlines()[0]
    except Exception as error:
        return type(error), str(error)


class Model:
    def __init__(self):
        self.x = tf.placeholder(tf.float32, [None, 2], name="x")
        self.n = tf.placeholder_with_default(np.int32(3), [], name="n")
        self.text = tf.placeholder_with_default("a", None)
        self.sparse = tf.sparse_placeholder(tf.float32)
        self.w = tf.Variable([[1.0], [2.0]])
        self.count = tf.Variable(0, use_resource=True)
        self.y = tf.matmul(self.x, self.w, name="y")
        self.step = tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_mean(self.y))
        self.draw = tf.random_normal([2], seed=1)
        self.pure = [
            *(self.y, "y:0", "y", self.x, self.n * 2, tf.identity(self.text), self.count, self.draw, self.w),
            *(tf.identity(self.x), self.n, tf.SparseTensor([[0]], [self.n], [1]), "missing:0", None, 3),
        ]
        self.init = tf.global_variables_initializer()


def nested(leaves):
    def containers(inner):
        mappings = st.dictionaries(st.sampled_from("bca"), inner, max_size=3)
        lists = st.lists(inner, max_size=3)
        return (
            lists | lists.map(tuple) | st.builds(Pair, inner, inner) | mappings | mappings.map(collections.OrderedDict)
        )

    return st.recursive(leaves, containers, max_leaves=4)


ROWS = [np.ones((1, 2), "f4"), np.arange(6.0).reshape(2, 3).T, [[1, 2]], np.ones((4, 2), "f4")[::2], np.ones((0, 2))]
BAD_ROWS = [np.ones(2), [[1], [2, 3]], "text", None, 1.0]


def test_random_runs_give_the_same_results_and_errors():
    with tf1_graph():
        model = Model()
        stock, cached = tf.Session(), CachedSession()
    stock.run(model.init), cached.run(model.init)
    feeds = st.fixed_dictionaries(
        {},
        optional={
            "x": st.sampled_from(ROWS * 4 + BAD_ROWS),
            "n": st.sampled_from([1, True, 2.7, np.int64(5), 2**40, [1]]),
            "text": st.sampled_from(["b", [b"c", b"d"]]),
            "sparse": st.just(tf.SparseTensorValue([[0, 1]], [2.0], [1, 2])),
        },
    )
    runs = []

    @settings(max_examples=150, derandomize=True, deadline=None, database=None)
    @given(nested(st.sampled_from(model.pure[:10] * 4 + model.pure[10:])), feeds, st.booleans())
    def compare(fetches, feed, trains):
        feed_dict = {getattr(model, name): value for name, value in {"x": ROWS[0], **feed}.items()}
        for call in [(fetches, feed_dict)] * 2 + [(model.step, feed_dict)] * trains:
            assert outcome(cached, *call) == outcome(stock, *call)
            runs.append(call)

    compare()
    assert 0 < cached.stock_runs < 0.8 * len(runs)


def test_a_training_loop_never_takes_the_stock_path(graph):
    model = Model()
    with CachedSession() as session:
        model.init.run()
        for _ in range(3):
            session.run({"step": model.step, "y": [model.y]}, {"x:0": [[1, 2]], (model.n, (model.text,)): (1, ("b",))})
        np.testing.assert_allclose(model.w.eval(), [[0.7], [1.4]], rtol=1e-6)
    assert session.stock_runs == 0


def test_monitored_session_takes_the_cached_path(graph):
    step = tf.assign_add(tf.train.get_or_create_global_step(), 1)
    session = CachedSession()

    class Creator(tf.train.SessionCreator):
        def create_session(self):
            session.run(tf.global_variables_initializer())
            return session

    with tf.train.MonitoredSession(Creator(), [tf.train.StopAtStepHook(3)]) as monitored:
        assert [monitored.run(step) for _ in iter(monitored.should_stop, True)][:3] == [1, 2, 3]
    assert session.stock_runs == 0


@pytest.mark.parametrize("use_resource", [False, True])
def test_no_result_shares_memory_with_a_variable(graph, use_resource):
    variable = tf.Variable(tf.ones([64]), use_resource=use_resource)
    with CachedSession() as session:
        session.run(variable.initializer)
        before = session.run(variable)
        session.run(tf.assign_add(variable, tf.ones([64])).op)
        assert set(before) == {1}
        before[:] = 9
        assert set(session.run(variable)) == {2}


@pytest.mark.parametrize(
    "change",
    [
        lambda x, y, session: x.set_shape([3]),
        lambda x, y, session: x.graph.prevent_feeding(x),
        lambda x, y, session: x.graph.prevent_fetching(y.op),
        lambda x, y, session: session.close(),
    ],
)
def test_a_run_that_stops_being_valid_raises_as_usual(graph, change):
    x = tf.placeholder(tf.float32, [None])
    y = x * 2
    stock, cached = tf.Session(), CachedSession()
    assert cached.run(y, {x: [1, 2]}).tolist() == [2, 4]
    change(x, y, stock), change(x, y, cached)
    result = outcome(cached, y, {x: [1, 2]})
    assert issubclass(result[0], Exception)
    assert result == outcome(stock, y, {x: [1, 2]})


def test_a_dead_tensor_raises_as_usual(graph):
    with tf1_graph() as saved:
        outer, inner = tf.placeholder(tf.bool, name="outer"), tf.placeholder(tf.bool, name="inner")
        x = tf.placeholder_with_default([1.0], [None])
        result = tf.cond(outer, lambda: tf.identity(tf.cond(inner, lambda: x, lambda: -x), name="nested"), lambda: x)
        total = tf.while_loop(lambda value: value[0] < 3, lambda value: value + 1, [result])
    total, nested = tf.import_graph_def(saved.as_graph_def(), None, [total.name, "cond/nested:0"], name="")
    session = CachedSession()
    assert session.run(total, {"outer:0": False, "inner:0": True}) == [3] and session.stock_runs == 0
    assert session.run(nested, {"outer:0": True, "inner:0": False}) == [-1]
    with pytest.raises(tf.errors.InvalidArgumentError):
        session.run(nested, {"outer:0": False, "inner:0": False})


def test_errors_of_the_runtime_name_their_op(graph):
    x = tf.placeholder(tf.float32)
    checked = tf.check_numerics(x, "not finite")
    stock, cached = tf.Session(), CachedSession()
    for feed in ({}, {x: np.nan}):
        assert outcome(cached, checked, feed) == outcome(stock, checked, feed)
    assert outcome(cached, checked, {x: np.nan})[:2] == (tf.errors.InvalidArgumentError, checked.op)
    assert cached.stock_runs == 0


def test_draws_continue_through_eviction_and_growth(graph, monkeypatch):
    monkeypatch.setattr(run_cache, "CAPACITY", 2)
    draw = tf.random_uniform([], seed=4)
    stock, cached = tf.Session(), CachedSession()
    for _ in range(2):
        for fetch in [draw, *(draw + it for it in range(4))]:
            assert cached.run(fetch) == stock.run(fetch)
    held = vars(cached)["_tf1compat_run_cache"]
    assert len(held._callables) == 2 and len(held._entries) <= 2


def test_draws_inside_a_function_continue_too(graph, monkeypatch):
    monkeypatch.setattr(run_cache, "CAPACITY", 1)
    draw = tf.function(lambda: tf.random_uniform([], seed=4), autograph=False)()
    other = tf.constant(1)
    stock, cached = tf.Session(), CachedSession()
    for fetch in (draw, other, draw, draw):
        assert cached.run(fetch) == stock.run(fetch)


def test_threads_share_a_session(graph, monkeypatch):
    monkeypatch.setattr(run_cache, "CAPACITY", 3)
    x = tf.placeholder(tf.int32, [])
    multiples = [x * factor for factor in range(6)]
    session, results = CachedSession(), {}

    def work(value):
        results[value] = [session.run(it, {x: value}) for it in multiples * 5]

    threads = [threading.Thread(target=work, args=(value,)) for value in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == {value: [value * factor for factor in range(6)] * 5 for value in range(4)}


def test_a_dropped_session_is_freed_at_once(graph):
    session = CachedSession()
    session.run(tf.constant(1))
    alive = weakref.ref(session)
    gc.disable()
    try:
        del session
        assert alive() is None
    finally:
        gc.enable()


def test_two_py_funcs_can_wait_for_each_other(graph):
    barrier = threading.Barrier(2, timeout=20)
    waits = [tf.py_func(lambda: np.int64(barrier.wait()), [], tf.int64) for _ in range(2)]
    assert sorted(CachedSession().run(waits)) == [0, 1]


@pytest.mark.parametrize(("flags", "is_cached"), [([], True), (["--no-run-cache"], False)])
def test_run_caches_unless_told_not_to(cli, write, flags, is_cached):
    source = """
        import json, tensorflow as tf
        session = tf.Session()
        print(json.dumps([int(session.run(tf.constant(2))), hasattr(session, "_tf1compat_run_cache")]))
    """
    assert cli("run", *flags, write("script.py", source)).answer == [2, is_cached]
