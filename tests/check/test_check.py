import json

import pytest

from tf1compat.check import dating, sources
from tf1compat.check.uses import uses_in


@pytest.fixture
def check(cli):
    def check(*arguments):
        run = cli("check", "--json", *arguments)
        report = json.loads(run.stdout)
        assert run.status == (1 if report["blockers"] else 0), run.stderr
        return report

    return check


def places(findings):
    return [(it["file"], it["line"], it["kind"]) for it in findings]


def test_lists_every_blocker_and_runs_nothing(check, write, tmp_path):
    write("folder.py/notes.txt", "a folder with a script's name")
    write("yaml.py", "open('ran', 'w')")
    write("venv/pyvenv.cfg", "")
    write("venv/foreign.py", "import no_such_package")
    write("broken.py", "x = 1\ny = = 2\n")
    (tmp_path / "binary.py").write_bytes(b"\xff\xfe\x00")
    write("empty.ipynb", "")
    write(
        "train.py",
        """
        import tensorflow as tf, yaml, numpy as np
        import no_such_package
        from tensorflow.python.ops import no_such_ops
        nn = tf.nn
        open("ran", "w")

        def model(x, np=None):
            return nn.no_such_relu(tf.pack([x, np.anything]))
        np.float, np.no_such_float, tf.GraphKeys.NO_SUCH_KEY, tf.float32.size
        tf.Session(no_such_keyword=1)
        try:
            tf.no_such_function
        except AttributeError:
            pass
        """,
    )
    report = check(".")
    assert places(report["blockers"]) == [
        ("binary.py", 1, "unreadable"),
        ("broken.py", 2, "syntax"),
        ("empty.ipynb", 1, "unreadable"),
        ("train.py", 2, "missing-package"),
        ("train.py", 3, "missing-name"),
        ("train.py", 8, "missing-name"),
        ("train.py", 9, "missing-name"),
        ("train.py", 9, "missing-name"),
        ("train.py", 10, "refused-keyword"),
    ]
    assert places(report["guarded"]) == [("train.py", 12, "missing-name")]
    assert not (tmp_path / "ran").exists()


def test_the_command_that_it_gives_works(check, cli, write):
    write("old code/helper.py", "import cPickle\ndef half(n):\n    print 'halving'\n    return n / 2\n")
    source = """
        import tensorflow as tf, helper
        print(tf.Session().run(tf.concat(0, [[helper.half(5)], [1]])).tolist())
    """
    write("old code/train.py", source)
    report = check("old code")
    assert report["commands"] == ["tf1compat run --emulate 0.12 --python2 'old code/train.py'"]
    assert places(report["evidence"]) == [("old code/train.py", 2, "call")]
    assert cli("run", "--emulate", "0.12", "--python2", "old code/train.py").answer == [2, 1]


def test_finds_custom_gradients_in_notebooks(cli, write):
    cells = [
        ("markdown", "# Title"),
        ("code", "%matplotlib inline\nimport tensorflow as tf\n!ls\nfrom tensorflow.python.framework import function"),
        ("code", "%%bash\nls -l *"),
        ("code", "@tf.RegisterGradient('Flip')\ndef flip(op, g): return -g\n@tf.custom_gradient\ndef f(x): pass"),
        ("code", "with g.gradient_override_map({'Relu': name}):\n  function.Defun(grad_func=f)\n  function.Defun()"),
    ]
    write("a.ipynb", json.dumps({"cells": [{"cell_type": kind, "source": [text]} for kind, text in cells]}))
    run = cli("check", "a.ipynb")
    assert run.status == 0
    assert run.stdout.splitlines()[:5] == [
        "Custom gradients:",
        "  a.ipynb:cell 4:1: RegisterGradient('Flip')",
        "  a.ipynb:cell 4:3: tf.custom_gradient",
        "  a.ipynb:cell 5:1: gradient_override_map({'Relu': name})",
        "  a.ipynb:cell 5:2: Defun with grad_func",
    ]
    assert "tf1compat.install()" in run.stdout


def test_shell_lines_of_a_notebook_are_passed_over(write):
    cell = "! pip install x\n!python a.py \\\n  --size 3x\n!{command}\nx = (1\n     != 2)"
    units, faults = sources.read(write("a.ipynb", json.dumps({"cells": [{"cell_type": "code", "source": cell}]})))
    assert not faults and units[0].tree.body[-1].lineno == 5


def test_keywords_of_0x_are_not_refused(check, write):
    source = "import tensorflow as tf\ntf.concat(concat_dim=0, values=[])\ntf.nn.relu(0, inplace=True)"
    assert places(check(write("a.py", source).name)["blockers"]) == [("a.py", 3, "refused-keyword")]


@pytest.mark.parametrize(("path", "message"), [("nowhere", "no such file"), (".", "no .py file or notebook")])
def test_bad_input(cli, path, message):
    run = cli("check", path)
    assert run.status == 2 and message in run.stderr


def test_a_huge_file_is_refused_unread(tmp_path):
    path = tmp_path / "table.py"
    path.write_bytes(b"#" * (sources.LARGEST_SCRIPT + 1))
    assert "larger than 5 MiB" in sources.read(path)[1][0].message


def uses_of(write, source):
    units, faults = sources.read(write("script.py", source))
    assert not faults
    return uses_in("script.py", units)


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("def f():\n    tf.a\nimport tensorflow as tf", True),
        ("from ops import *\ntf.a", True),
        ("import tensorflow as tf\nclass A:\n    def tf(self): pass\n    def f(self): tf.a", True),
        ("import tensorflow as tf\nif 1: print tf.a,\ntry: pass\nexcept E, e: pass", True),
        ("import tensorflow as tf\nprint >> out, `tf.a`", True),
        ("import tensorflow as tf\ndef f():\n    tf = []\n    tf.a", False),
        ("import tensorflow as tf\n[tf.a for tf in []]", False),
        ("import tensorflow as tf\ntf.a = 1", False),
        ("import tensorflow as tf\nfrom . import tf\ntf.a", False),
    ],
)
def test_aliases_are_followed_through_scopes(write, source, found):
    assert ("tensorflow.a" in [use.path for use in uses_of(write, source)]) == found


@pytest.mark.parametrize(
    ("source", "requirement", "version"),
    [
        ("tf.Session()", "", "1.15"),
        ("tf.pack([])", "", "0.12"),
        ("tf.nn.softmax_cross_entropy_with_logits(a, b)", "", "0.12"),
        ("tf.concat([a, b], 1), tf.layers.dense, tf.flags.FLAGS._parse_flags()", "", "1.4"),
        ("tf.concat(concat_dim=1, values=a)", "", "0.12"),
        ("tf.get_variable('BasicLSTMCell/Linear/Matrix')", "", "0.12"),
        ("tf.get_variable('basic_lstm_cell/weights'), tf.get_variable('weights')", "", "1.1"),
        ("tf.Session()", "numpy\r\ntensorflow-gpu==1.8.0", "1.8"),
        ("if tf.__version__ < '1': tf.pack", "", "1.15"),
    ],
)
def test_dating(write, tmp_path, source, requirement, version):
    write("requirements.txt", requirement)
    assert str(dating.date(uses_of(write, f"import tensorflow as tf\n{source}"), [tmp_path])[0]) == version
