"""Python 2 and the old names of other libraries, and the search for what a port has left."""

from pathlib import Path

import pytest

from tf1compat.importer.program import Program
from tf1compat.port import leftovers, libraries
from tf1compat.port.project import find_project
from tf1compat.port.python2 import translation

SCRIPT = Path("script.py")


@pytest.mark.parametrize(
    ("old", "printed"),
    [
        ("print 7 / 2, 7 / 2.0, -7 / 2", "3 3.5 -4"),
        ("def half(n):\n    return n / 2\nprint half(7), half(7.0)", "3 3.5"),
        ("from __future__ import division\nprint 7 / 2", "3.5"),
        ("print round(2.5), range(2) + [5], map(abs, [-1])[0]", "3.0 [0, 1, 5] 1"),
        ("d = {1: 2}\nprint d.has_key(1), d.keys()[0], [v for _, v in d.iteritems()]", "True 1 [2]"),
        ("try:\n    raise ValueError, 'no'\nexcept ValueError, e:\n    print e", "no"),
    ],
)
def test_python_2_keeps_its_meaning(old, printed, tmp_path, monkeypatch, capsys):
    (tmp_path / translation.HELPER_FILE).write_bytes(translation.helper_source())
    monkeypatch.syspath_prepend(tmp_path)
    exec(translation.translate(old.encode() + b"\n", tmp_path / SCRIPT, is_in_package=False).source, {})
    assert capsys.readouterr().out == printed + "\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a = np.zeros(3, np.float)", "a = np.zeros(3, float)"),
        ("a = np.Inf, np.product(b)", "a = np.inf, np.prod(b)"),
        ("from scipy.misc import imread, imsave", "from scipy_misc import imread, imsave"),
        ("import scipy.misc\nscipy.misc.imread(path)", "import scipy.misc\nimport scipy_misc\nscipy_misc.imread(path)"),
        ("a = np.load(path).item()", "a = np.load(path, allow_pickle=True).item()"),
        ("\na = np.array(rows)", "\na = np.array(rows, dtype=object)"),
        ("from scipy.sparse.linalg.eigen.arpack import eigsh", "from scipy.sparse.linalg import eigsh"),
        (
            "from sklearn.cross_validation import train_test_split",
            "from sklearn.model_selection import train_test_split",
        ),
        ("from skimage.color import rgb2grey", "from skimage.color import rgb2gray as rgb2grey"),
        (
            "import networkx as nx\na = nx.adjacency_matrix(graph)",
            "import networkx as nx\nimport scipy.sparse\na = scipy.sparse.csr_matrix(nx.adjacency_matrix(graph))",
        ),
        ("a = np.asfarray(b), np.asscalar(-c)", "a = np.asarray(b, float), (-c).item()"),
        ("\n\na = np.argsort(-b, 0)", '\n\na = np.argsort(np.asarray(-b, "longdouble"), 0)'),
        ("\n\na = (-b).argsort()", '\n\na = (-b).astype("longdouble").argsort()'),
        ("import pandas\na = b.as_matrix()", "import pandas\na = b.to_numpy(copy=True)"),
        ("a = np.argsort(b), rotation.as_matrix(), tf.train.ExponentialMovingAverage(0.9)", None),
        ("a = np.array(rows)", None),
        ("a = np.load(path)", None),
        ("a = np.float32, options.float, 'np.float'", None),
    ],
)
def test_the_names_of_other_libraries(old, new):
    start = "import numpy as np\n"
    respelled = libraries.with_new_names(f"{start}{old}\n".encode(), libraries.Seen(ragged={3}, tied={4}))
    assert respelled.decode() == f"{start}{new or old}\n"


@pytest.mark.parametrize(
    ("after", "remark"),
    [
        ("tf.placeholder(tf.float32)", "tf.placeholder does not exist"),
        ("tf.compat.v1.log(1.0)", "is not part of TensorFlow 2"),
        ("tf.reduce_sum(1, keep_dims=True)", "no longer has the argument keep_dims"),
        ("def f(sess): sess.run(1)", "still runs a graph"),
        ("def f(y): y.eval()", "needs a session"),
        ("print(loss)", "loss is not defined"),
        ("tf.reduce_sum(1, keepdims=True)", None),
        ("def f(pool, frame): pool.run(1), frame.eval('a')", None),
        ("print(never_defined)", None),
    ],
)
def test_what_is_left_is_found(keras_3, after, remark):
    start = "import tensorflow as tf\n"
    found = leftovers.find_leftovers({SCRIPT: b"loss = never_defined\n"}, {SCRIPT: (start + after).encode()})
    assert [(leftover.line, remark in leftover.text) for leftover in found] == ([(2, True)] if remark else [])


def test_a_gradient_for_every_op_of_a_type_is_not_lost_in_silence(keras_3):
    function = b"def gradient(op, upstream): pass\n"
    for name, count in ((b"Floor", 1), (b"MyFloor", 0)):
        before = b"import tensorflow as tf\n@tf.RegisterGradient('%s')\n" % name + function
        assert len(leftovers.find_leftovers({SCRIPT: before}, {SCRIPT: function})) == count


def test_data_beside_the_script_s_folder_is_part_of_the_project(tmp_path, monkeypatch):
    for name in "src", "data":
        (tmp_path / name).mkdir()
    (tmp_path / "src/main.py").write_text("open('../data/' + input())\n")
    monkeypatch.chdir(tmp_path / "src")
    project = find_project([Program("main.py", ())])
    assert (project.root, project.working_directory.name) == (tmp_path, "src")
