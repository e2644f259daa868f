"""What old programs expect of the process-wide runtime."""

import pytest

pytestmark = pytest.mark.tf2_only


def test_building_a_graph_leaves_the_devices_to_the_first_session(cli, write):
    source = """
        import json, sys, tensorflow as tf
        from tensorflow.python.framework import function
        real = sys.modules["tensorflow"]
        context = sys.modules["tensorflow.python.eager.context"].context()
        started = []

        def after(step, result=None):
            started.extend([step] if context._initialized else [])
            return result

        numbers = after("map", tf.data.Dataset.range(8).map(lambda n: n + 3).shuffle(1).batch(2))
        batch = after("one shot", numbers.make_one_shot_iterator().get_next())
        after("initializable", numbers.prefetch(1).make_initializable_iterator())
        after("generator", tf.data.Dataset.from_generator(lambda: iter([1]), tf.int32).make_one_shot_iterator())
        doubled = after("Defun", function.Defun(tf.int64)(lambda n: 2 * n)(batch))
        square = tf.function(lambda n: n * n)
        squared = after("function", square(doubled))
        x = tf.ones([2, 3, 4])
        _, state = tf.nn.dynamic_rnn(tf.nn.rnn_cell.GRUCell(2), x, dtype=x.dtype)
        loss = after("layers", tf.reduce_sum(tf.layers.dense(state, 2)))
        after("training", [tf.train.AdamOptimizer().minimize(loss), tf.train.Saver(), tf.keras.layers.Dense(2)(x)])
        in_session = tf.Session().run(squared).tolist()
        after("session")
        with real.init_scope(), sys.modules["tensorflow.python.eager.context"].eager_mode():
            eagerly = square(real.constant([5, 6], tf.int64)).numpy().tolist()
        print(json.dumps([started, in_session, eagerly]))
    """
    assert cli("run", write("script.py", source)).answer == [[], [36, 64], [25, 36]]


@pytest.mark.parametrize(("flags", "enabled"), [([], False), (["--fast"], True)])
def test_tf32_needs_the_flag(cli, write, flags, enabled):
    source = """
        import json, sys, tensorflow
        print(json.dumps(sys.modules["tensorflow"].config.experimental.tensor_float_32_execution_enabled()))
    """
    assert cli("run", *flags, write("script.py", source)).answer is enabled
