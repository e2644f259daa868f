import json

import pytest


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
        ("train.py", 9, "missing-name"),
        ("train.py", 9, "missing-name"),
        ("train.py", 10, "refused-keyword"),
    ]
    assert places(report["guarded"]) == [("train.py", 8, "missing-name"), ("train.py", 12, "missing-name")]
    assert not (tmp_path / "ran").exists()


def test_the_command_that_it_gives_works(check, cli, write):
    write("old code/helper.py", "import cPickle\ndef half(n):\n    print 'halving'\n    return n / 2\n")
    source = """
        import tensorflow as tf, helper
        print(tf.Session().run(tf.concat(0, [[helper.half(5)], [1]])).tolist())
    """
    write("old code/train.py", source)
    report = check("old code")
    assert report["commands"] == ["tf1compat run 'old code/train.py'"]
    assert places(report["evidence"]) == [("old code/train.py", 2, "call"), ("old code/helper.py", 3, "syntax")]
    assert cli("run", "old code/train.py").answer == [2, 1]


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
    assert "tf1compat run a.ipynb" in run.stdout


def test_keywords_of_0x_are_not_refused(check, write):
    source = "import tensorflow as tf\ntf.concat(concat_dim=0, values=[])\ntf.nn.relu(0, inplace=True)"
    assert places(check(write("a.py", source).name)["blockers"]) == [("a.py", 3, "refused-keyword")]


@pytest.mark.parametrize(("path", "message"), [("nowhere", "no such file"), (".", "no .py file or notebook")])
def test_bad_input(cli, path, message):
    run = cli("check", path)
    assert run.status == 2 and message in run.stderr


def test_a_script_of_another_time_is_marked(check, write):
    for name in ("train.py", "sample.py"):
        write(name, "import tensorflow as tf\nprint(tf.layers)")
    write("old.py", "import tensorflow as tf\nprint(tf.pack)")
    report = check(".")
    assert report["version"] == "1.15"
    assert report["commands"][0] == "tf1compat run old.py  # runs as TensorFlow 0.12"
