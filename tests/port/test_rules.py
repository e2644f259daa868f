"""For each rule of the rewriter, what it must change and what it must leave as it is."""

import textwrap
from pathlib import Path

import pytest

from tf1compat.port.rewrite.program import rewrite

SCRIPT = Path("script.py")
START = """\
import numpy as np
import tensorflow as tf
from tensorflow.contrib import slim
x = tf.placeholder(tf.float32, [None, 3])
w = tf.Variable(tf.ones([3, 3]))
sess = tf.Session()
"""
RUN = "print(sess.run(y, {x: data}))\n"
TRAIN = "loss = tf.reduce_sum(tf.matmul(x, w))\n{}\nsess.run(train, {{x: data}})\n"


def rewritten(code):
    return rewrite({SCRIPT: (START + textwrap.dedent(code).lstrip("\n")).encode()}, [SCRIPT], [Path()])


def ported(code):
    found = rewritten(code)
    assert found.problems == []
    return found.files[SCRIPT].decode()


def has(text, lines):
    """Return whether `text` holds `lines` one after the other, however they are indented."""
    return " ".join(lines.split()) in " ".join(text.split())


EXPRESSIONS_THAT_CHANGE = {
    # New names.
    "tf.log(x)": "tf.math.log(x)",
    "tf.mul(x, x)": "tf.multiply(x, x)",
    "tf.random_normal([2]) + x": "tf.random.normal([2]) + x",
    "tf.sparse_add(x, x, thresh=1)": "tf.sparse.add(x, x, threshold=1)",
    "tf.compat.v1.rsqrt(x)": "tf.math.rsqrt(x)",
    # New keywords and positions.
    "tf.reduce_sum(x, reduction_indices=1, keep_dims=True)": "tf.reduce_sum(x, axis=1, keepdims=True)",
    "tf.argmax(x, dimension=1)": "tf.argmax(x, axis=1)",
    "tf.transpose(x, [1, 0], 'flipped')": "tf.transpose(x, [1, 0], name='flipped')",
    "tf.nn.in_top_k(x, ids, 1)": "tf.nn.in_top_k(predictions=x, targets=ids, k=1)",
    "tf.concat(1, [x, x])": "tf.concat([x, x], 1)",
    "tf.split(1, 3, x)": "tf.split(x, 3, 1)",
    # New meanings.
    "tf.nn.dropout(x, 0.8)": "tf.nn.dropout(x, rate=1 - 0.8)",
    "tf.nn.dropout(x, keep_prob=a - b)": "tf.nn.dropout(x, rate=1 - (a - b))",
    "tf.to_float(x)": "tf.cast(x, tf.float32)",
    "tf.where(x > 0, x, -x)": "return where(x > 0, x, -x)",
    "tf.div(x, 2)": "return divide(x, 2)",
    "tf.cond(x > 0, lambda: tf.group(w.assign(x)), tf.no_op), x": "run_either(x > 0, lambda: [w.assign(x)], no_op)",
    # Members.
    "x * x.get_shape()[1].value": "x * x.shape[1]",
    "tf.cast(x, x.dtype.base_dtype)": "tf.cast(x, x.dtype)",
    "tf.assign_add(w, x)": "w.assign_add(x)",
}
EXPRESSIONS_THAT_STAY = [
    "tf.nn.relu( x )",
    "tf.math.log(tf.linalg.matmul(x, w))",
    "tf.cond(x[0, 0] > 0, lambda: x, lambda: -x)",
    "tf.reduce_sum(x, 1)",
    "tf.reduce_sum(x, axis=1, keepdims=True)",
    "tf.concat([x, x], 1)",
    "tf.concat(axis=1, values=[x, x])",
    "tf.split(x, 3, 1)",
    "tf.nn.dropout(x, rate=0.2)",
    "x * np.log(2)",
    "x * options.value",
    "x * options.get_shape(1)",
]


@pytest.mark.parametrize(("old", "new"), EXPRESSIONS_THAT_CHANGE.items())
def test_an_expression_changes(old, new):
    assert new in ported(f"y = {old}\n{RUN}")


@pytest.mark.parametrize("old", EXPRESSIONS_THAT_STAY)
def test_an_expression_stays(old):
    assert f"return {old}\n" in ported(f"y = {old}\n{RUN}")


# Each row has the old code, lines that the port must have, and a text that it must not have.
SESSIONS = [
    ("with tf.Session() as other:\n    print('in')", "print('in')", "with "),
    ("with tf.Session() as other, open(name) as file:\n    file.read()", "with open(name) as file:", "other"),
    ("sess.run(tf.global_variables_initializer())\nprint('on')", "print('on')", "initializer"),
    ("config = tf.ConfigProto()\nconfig.gpu_options.allow_growth = True\nprint('on')", "print('on')", "config"),
    (
        "def show(sess, n):\n    print(sess.run(w), n)\nshow(sess, 1)",
        "def show(n): print(to_numpy(w), n) show(1)",
        "sess",
    ),
    ("pool.run(job)\nframe.eval('a + b')", "pool.run(job) frame.eval('a + b')", "to_numpy"),
]
FEEDS = [
    ("y = 2 * x\nprint(y.eval({x: data}))", "print(evaluate_y(data))", "eval("),
    ("y = 2 * x\nfeed = {x: data}\nsess.run(y, feed)", 'feed = {"x": data}', "{x:"),
    ("k = tf.placeholder_with_default(1.0, [])\ny = k * x\n" + RUN, "k = Input([], default=1.0)", "placeholder"),
    ("y = 2 * x\nz = y + 1\nprint(sess.run(z, {y: data}))", "def evaluate_z(y): return y + 1", "2 * x print"),
    ("y = 2 * x\nfor i in range(3):\n    print(sess.run(y[i], {x: data}))", "evaluate_results(data, i=i)", "sess"),
]
LAYERS = [
    ("y = tf.layers.dense(x, 4, name='out')\n" + RUN, "out = keras.layers.Dense(4, name='out')", "tf.layers"),
    (
        "def scale(x, size):\n    return x * tf.get_variable('gain', [size])\ny = scale(x, 3)\n" + RUN,
        "class Scale(Block): def __init__(self, size):",
        "def scale",
    ),
    ("def double(x):\n    return 2 * x\ny = double(x)\n" + RUN, "def double(x): return 2 * x", "class"),
    (
        """
        def net(x, reuse):
            with tf.variable_scope('net', reuse=reuse):
                return tf.layers.dense(x, 3)
        y = net(x, False) + net(-x, True)
        print(sess.run(y, {x: data}))
        """,
        "net(x) + net(-x)",
        "reuse",
    ),
    (
        """
        class Model:
            def __init__(self):
                self.x = tf.placeholder(tf.float32, [None, 3])
                self.y = self.net(self.x, reuse=False) + self.net(-self.x, reuse=True)
            def net(self, x, reuse):
                with tf.variable_scope('net', reuse=reuse):
                    return tf.layers.dense(x, 3, name='out')
        model = Model()
        print(sess.run(model.y, {model.x: data}))
        """,
        "self.net(x) + self.net(-x)",
        "reuse",
    ),
    ("def add(v, x):\n    v += x * 2\n    return v\ny = add(w, x)\n" + RUN, "v = v + (x * 2)", "+="),
    ("v = 0\nv += x\ny = -v\n" + RUN, "v_2 = v + x return -v_2", "+="),
    ("v = w * 2\nv += x\ny = -v\n" + RUN, "v += x", "v + x"),
    ("given = {'inputs': x, 'units': 4}\ny = tf.layers.dense(**given)\n" + RUN, "Dense(units=4)", "given"),
    ("given = {'units': 4}\nprint(given)\ny = tf.layers.dense(x, **given)\n" + RUN, "dense(x, **given)", "tf.layers"),
    (
        "def inputs():\n    return tf.placeholder(tf.int32), tf.placeholder(tf.int32)\n"
        "a, b = inputs()\ny = a + b\nprint(sess.run(y, {a: 1, b: 2}))",
        "@numpy_step(a, b)",
        "class",
    ),
    ("y = slim.fully_connected(x, 4)\n" + RUN, "fully_connected(x, 4)", "slim."),
]
OPTIMIZERS = [
    (
        TRAIN.format("train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)"),
        "keras.optimizers.SGD(0.1)",
        "minimize",
    ),
    (
        TRAIN.format("train = tf.train.AdamOptimizer(beta1=0.5).minimize(loss)"),
        "Adam(beta_1=0.5, epsilon=1e-8)",
        "beta1",
    ),
    (TRAIN.format("train = tf.train.AdamOptimizer(epsilon=0.1).minimize(loss)"), "Adam(epsilon=0.1)", "1e-8"),
    (
        TRAIN.format("rate = tf.placeholder(tf.float32)\ntrain = tf.train.AdamOptimizer(rate).minimize(loss)"),
        "learning_rate = tf.reshape(rate, [])",
        "minimize",
    ),
    (
        TRAIN.format("rate = tf.placeholder(tf.float32, [])\ntrain = tf.train.AdamOptimizer(rate).minimize(loss)"),
        "learning_rate = rate",
        "reshape",
    ),
    # Keras's own compute other numbers.
    (TRAIN.format("train = tf.train.RMSPropOptimizer(0.1).minimize(loss)"), "= RMSProp(0.1)", "keras.optimizers"),
    (TRAIN.format("train = tf.train.AdamOptimizer().minimize(loss + tf.gather(w, 0))"), "= Adam()", "keras.optimizers"),
    (
        TRAIN.format("chosen = [w]\ntrain = tf.train.AdamOptimizer().minimize(loss, var_list=chosen)"),
        "zip(tape.gradient(loss, chosen), chosen)",
        "watched_variables",
    ),
]
GRADIENTS = [
    (
        """
        @tf.RegisterGradient('Halve')
        def halve(op, grad):
            return grad / 2
        with tf.get_default_graph().gradient_override_map({'Sign': 'Halve'}):
            y = tf.sign(x) + tf.abs(x)
        print(sess.run(y, {x: data}))
        """,
        "with_gradient(tf.sign, halve)(x) + tf.abs(x)",
        "RegisterGradient",
    ),
    (
        "with sess.graph.gradient_override_map({'Round': 'Identity'}):\n    h = tf.round(x)\ny = tf.round(h)\n" + RUN,
        "h = with_gradient(tf.round, pass_through)(x) return tf.round(h)",
        "override",
    ),
    ("y = tf.py_func(np.sin, [x], tf.float32)\n" + RUN, "numpy_op(np.sin, [x], tf.float32)", "with_gradient"),
]
INPUT_AND_OUTPUT = [
    (
        "y = tf.data.Dataset.range(9).batch(2).make_one_shot_iterator().get_next()\nprint(sess.run(y))",
        "iterator = iter(tf.data.Dataset.range(9).batch(2))",
        "one_shot",
    ),
    (
        "saver = tf.train.Saver(max_to_keep=2)\nsaver.save(sess, path, 3)",
        "Saver(w, max_to_keep=2) saver.save(path, 3)",
        "sess",
    ),
    ("saver = tf.train.Saver({'old': w})\nsaver.restore(sess, path)", "Saver({'old': w}) saver.restore(path)", "sess"),
    ("image.save(path, 3)", "image.save(path, 3)", "Saver"),
    ("writer = tf.summary.FileWriter('logs', sess.graph)", "writer = SummaryWriter('logs')", "graph"),
    ("flags = tf.app.flags\noptions = flags.FLAGS\nprint(options.n)", "options = FLAGS", "flags.FLAGS"),
    ("tf.app.flags.DEFINE_integer('n', 1, '')", "flags.DEFINE_integer('n', 1, '')", "tf.app"),
]
KERAS = [
    ("cell = tf.keras.layers.GRU(3)", "GRU(3, recurrent_activation=hard_sigmoid, reset_after=False)", "tf.keras"),
    (
        "cell = tf.keras.layers.LSTM(3, recurrent_activation='sigmoid')",
        "LSTM(3, recurrent_activation='sigmoid')",
        "hard",
    ),
    ("step = tf.keras.optimizers.Adam(lr=0.1)", "Adam(learning_rate=0.1)", "lr="),
    ("step = schedule(lr=0.1)", "schedule(lr=0.1)", "learning_rate"),
]
IDENTITY = [
    ("rest = [v for v in tf.trainable_variables() if v != w]", "if v is not w", "!="),
    ("def f(keep):\n    return x if keep == 1.0 else keep * x\ny = f(1.0) + f(x)\n" + RUN, "is_same(keep, 1.0)", "=="),
    ("rest = [n for n in range(3) if n != 1]", "if n != 1", "is not"),
    ("names = [v.name for v in tf.trainable_variables()]", "[name_of(v) for v in", "v.name"),
    ("names = [v.name for v in people]", "[v.name for v in people]", "name_of"),
]


@pytest.mark.parametrize(
    ("old", "wanted", "unwanted"),
    [*SESSIONS, *FEEDS, *LAYERS, *OPTIMIZERS, *GRADIENTS, *INPUT_AND_OUTPUT, *KERAS, *IDENTITY],
)
def test_statements(old, wanted, unwanted):
    text = ported(old + "\n")
    assert has(text, wanted), text
    assert not has(text, unwanted), text


@pytest.mark.parametrize(
    ("old", "line", "problem"),
    [
        ("y = x\ntf.train.import_meta_graph(path)", 2, "tf.train.import_meta_graph has no rule"),
        ("print(sess.run(names[0]))", 1, "cannot tell what this run computes"),
        (
            "with sess.graph.gradient_override_map({'Sign': 'Theirs'}):\n    y = tf.sign(x)\n" + RUN,
            2,
            "which function gives",
        ),
        ("with tf.variable_scope('a', custom_getter=cast):\n    v = tf.get_variable('v', [])", 1, "custom_getter"),
        (
            "ops = [w.assign(x), w.assign(-x)]\nfor i in range(2):\n    sess.run(ops[i], {x: data})",
            3,
            "an index chooses",
        ),
        (
            "v = tf.get_variable('v', [])\nfor fold in folds:\n    sess.run(tf.global_variables_initializer())\n"
            "    sess.run(v.assign(1))",
            3,
            "drew new initial values",
        ),
    ],
)
def test_what_no_rule_fits_is_named_with_its_line(old, line, problem):
    ((_, found_line, text),) = rewritten(old + "\n").problems
    assert (found_line - START.count("\n"), problem in text) == (line, True), text


def test_each_model_that_may_be_imported_by_name_is_ported():
    script = "import importlib\nnets = importlib.import_module(name)\ny = nets.network(x)\n" + RUN
    model = "import tensorflow as tf\ndef {}(x):\n    return tf.log(x)\n"
    names = {"models/small.py": "network", "models/large.py": "network", "models/other.py": "helper"}
    sources = {Path(path): model.format(name).encode() for path, name in names.items()}
    found = rewrite({**sources, SCRIPT: (START + script).encode()}, [SCRIPT], [Path()])
    assert found.problems == []
    assert {path.stem for path, text in found.files.items() if b"tf.math.log" in text} == {"small", "large"}
    assert b"return nets.network(x)" in found.files[SCRIPT]


def test_the_main_block_of_an_imported_script_is_ported():
    tool = b"import tensorflow as tf\nif __name__ == '__main__':\n    print(tf.Session().run(tf.log(2.0)))\n"
    found = rewrite({SCRIPT: b"import tool\n", Path("tool.py"): tool}, [SCRIPT, Path("tool.py")], [Path()])
    assert b"print(to_numpy(tf.math.log(2.0)))" in found.files[Path("tool.py")]


def test_code_for_tensorflow_2_stays_as_it_is():
    source = (Path(__file__).parents[2] / "legacy_examples/eager/gradient_reversal.py").read_bytes()
    assert rewrite({SCRIPT: source}, [SCRIPT], [Path()]).files == {SCRIPT: source}


def test_lines_that_need_no_change_keep_their_bytes():
    own = "# caf\xe9\r\ndef  helper( a ,b ):\r\n\treturn a+b   # odd\r\n\r\n\r\n\r\nvalue = helper( 1,2 ) ;\r\n"
    source = ("# coding: latin-1\r\nimport tensorflow as tf\r\n" + own + "y = tf.log(2.0)\r\n").encode("latin-1")
    assert rewrite({SCRIPT: source}, [SCRIPT], [Path()]).files[SCRIPT] == source.replace(b"tf.log", b"tf.math.log")
