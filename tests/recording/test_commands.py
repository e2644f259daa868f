"""The two commands, and the files that real old TensorFlow recorded."""

import json
import os
import sys
from pathlib import Path

import pytest

from tf1compat._tf import IS_TF1

HERE = Path(__file__).parent
MODELS = HERE / "programs" / "models.py"
MLP = HERE / "recorded" / "mlp-1.15.rec"

COUNTER = """
    import os, sys
    import tensorflow as tf

    total = tf.Variable(tf.random_normal([]))
    add = tf.assign_add(total, tf.random_normal([]))
    with tf.Session() as sess:
        sess.run(total.initializer)
        os.chdir(os.sep)
        for step in range(1, 6):
            sess.run(add)
            print("step", step, flush=True)
            if step == 3 and sys.argv[1:]:
                exec(sys.argv[1])
    """


@pytest.mark.parametrize("name", ["mlp-1.15", "convnet-1.15", "lstm-1.15", "mlp-0.12", "mlp-1.15-py2"])
def test_unseeded_models_match_real_tensorflow(cli, name):
    if IS_TF1 and name.endswith("0.12"):
        pytest.skip("real 1.15 does not emulate 0.12's dropout")
    model, version = name.split("-")[:2]
    done = cli("compare", HERE / "recorded" / f"{name}.rec", MODELS, model, 20)
    assert done.status == 0, done.stdout + done.stderr
    assert f"emulating {version}" in done.stdout and "agree over 20 steps" in done.stdout


@pytest.mark.parametrize("model", ["mlp", "convnet", "lstm"])
def test_a_gradient_changed_by_one_percent_is_caught(cli, tmp_path, model):
    recording = HERE / "recorded" / f"{model}-1.15.rec"
    done = cli("compare", "--json", "out.json", recording, "--rtol", "1e-3", MODELS, model, 2, 1.01)
    assert done.status == 1, done.stdout + done.stderr
    first = json.loads((tmp_path / "out.json").read_text())["differences"][0]
    assert first["step"] == 1 and first["value"].startswith("gradient of") and "models.py:" in first["line"]
    assert first["error"] == pytest.approx(0.01, rel=0.01)
    assert "DIFFER: first at step 1" in done.stdout


def test_recording_here_then_comparing_with_a_plot(cli, write, tmp_path):
    script = write("a script.py", COUNTER)
    recorded = cli("record", "-o", "a run.rec", "--steps", 4, script)
    assert recorded.status == 0 and "step 5" in recorded.stdout and "recorded 4 steps" in recorded.stderr
    done = cli("compare", "a run.rec", "--plot", "curves.svg", script)
    assert done.status == 0 and "step 4" not in done.stdout, done.stdout + done.stderr
    assert "fetch AssignAdd:0, recorded" in (tmp_path / "curves.svg").read_text()


def test_recording_in_another_interpreter(cli, write):
    script = write(
        "script.py", COUNTER.replace("tensorflow as tf", "tensorflow.compat.v1 as tf; tf.disable_v2_behavior()")
    )
    recorded = cli("record", "--python", sys.executable, "-o", "run.rec", "--steps", 2, "--stop", script)
    assert recorded.status == 0 and recorded.stdout == "step 1\n", recorded.stderr
    assert cli("compare", "run.rec", script).status == 0


FULL_DISK = "import resource, signal; signal.signal(signal.SIGXFSZ, signal.SIG_IGN); resource.setrlimit(1, (900, 900))"


@pytest.mark.parametrize(
    "ending, status",
    [("sys.exit(7)", 7), ("os.kill(os.getpid(), 9)", -9), ("os.kill(os.getpid(), 15)", -15), (FULL_DISK, 2)],
)
def test_a_failed_or_killed_run_keeps_the_earlier_file_and_leaves_nothing(cli, write, tmp_path, ending, status):
    earlier = write("run.rec", "tf1compat recording 1\nearlier")
    done = cli("record", "-o", earlier, write("script.py", COUNTER), ending)
    assert done.status == status and "Traceback" not in done.stderr
    assert sorted(os.listdir(tmp_path)) == ["run.rec", "script.py"]
    assert earlier.read_text() == "tf1compat recording 1\nearlier"


def test_a_script_that_fails_cannot_be_compared(cli, write):
    done = cli("compare", MLP, write("script.py", "raise SystemExit(1)"))
    assert done.status == 2 and "failed with exit status 1" in done.stdout


@pytest.mark.parametrize(
    "arguments, complaint",
    [
        (["record", "-o", "script.py", "script.py"], "will not replace script.py"),
        (["record", "-o", "no/run.rec", "script.py"], "cannot write"),
        (["record", "-o", "run.rec", "script.py"], "nothing to record"),
        (["record", "-o", "run.rec", "--steps", "0", "script.py"], "not a whole number"),
        (["record", "-o", "run.rec", "--python", "no/python", "script.py"], "cannot run no/python"),
        (["record", "-o", "run.rec", "--python", "true", "script.py"], "not Python 3.6"),
        (["record", "-o", "run.rec", "--python", sys.executable, "other.py"], "cannot open other.py"),
        (["record", "-o", "run.rec", "--python", sys.executable, "--emulate", "1.4", "script.py"], "do not apply"),
        (["compare", "script.py", "other.py"], "not a tf1compat recording"),
        (["compare", MLP], "name the script"),
        (["compare", MLP, "--json", MLP, "script.py"], "a file of its own"),
        (["compare", MLP, "--plot", "curves.doc", "script.py"], "cannot plot"),
        (["compare", MLP, "--rtol", "nan", "script.py"], "invalid tolerance"),
    ],
)
def test_bad_input_is_explained(cli, write, tmp_path, arguments, complaint):
    write("script.py", "pass")
    done = cli(*arguments)
    assert done.status == 2 and complaint in done.stderr and "Traceback" not in done.stderr
    assert os.listdir(tmp_path) == ["script.py"]


IN_CHILDREN = """
    import multiprocessing, os, subprocess, sys
    import numpy as np
    import tensorflow.compat.v1 as tf

    def train():
        tf.disable_v2_behavior()
        weight = tf.Variable(tf.random_normal([2]))
        step = tf.assign_add(weight, np.random.rand(2) * float(os.environ["RATE"]))
        with tf.Session() as sess:
            sess.run(weight.initializer)
            sess.run(step)

    if sys.argv[1] == "child":
        train()
    elif __name__ == "__main__" and sys.argv[1] == "subprocess":
        subprocess.check_call([sys.executable, __file__, "child"])
    elif __name__ == "__main__":
        child = multiprocessing.get_context(sys.argv[1]).Process(target=train)
        child.start()
        child.join()
    """


@pytest.mark.slow
@pytest.mark.parametrize("way, python", [("fork", []), ("spawn", []), ("subprocess", ["--python", sys.executable])])
def test_child_processes_are_followed(cli, write, way, python):
    script = write("script.py", IN_CHILDREN)
    assert cli("record", *python, "-o", "run.rec", script, way, env={"RATE": "1"}).status == 0
    done = [cli("compare", "run.rec", script, way, env={"RATE": rate}) for rate in ("1", "1.01")]
    assert [it.status for it in done] == [0, 1], done


@pytest.mark.slow
@pytest.mark.parametrize("data", ["time.time() % 1e-3", "int(os.listdir('data')[0]) + int(os.environ['LATER'])"])
def test_a_second_run_finds_data_that_does_not_repeat(cli, write, data):
    for name in "12":
        write(f"data/{name}", "")
    text = f"import os, time, tensorflow as tf; x = tf.placeholder(tf.float64); tf.Session().run(2 * x, {{x: {data}}})"
    script = write("script.py", text)
    assert cli("record", "-o", "run.rec", script, env={"LATER": "0"}).status == 0
    done = cli("compare", "run.rec", script, env={"LATER": "5"})
    assert done.status == 3 and "NOT REPEATABLE" in done.stdout, done


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


@pytest.mark.parametrize("python", [[], pytest.param(["--python", sys.executable], marks=pytest.mark.slow)])
def test_a_notebook(cli, write, python):
    def cells(factor):
        start = "%matplotlib inline\nimport tensorflow.compat.v1 as tf\ntf.disable_v2_behavior()"
        return notebook(start, f"x = tf.random_normal([2]) * {factor}\n%time tf.Session().run(x)")

    assert cli("record", *python, "-o", "run.rec", write("a b.ipynb", cells(2))).status == 0
    assert [cli(*command, "a b.ipynb").status for command in (["verify"], ["compare", "run.rec"])] == [0, 0]
    done = cli("compare", "run.rec", write("a b.ipynb", cells(3)))
    assert done.status == 1 and "a b.ipynb[cell 2]:2" in done.stdout


def test_a_notebook_in_python_2(cli, write):
    cells = notebook("print 1 / 2", "from __future__ import division", "if True:\n  print 1 / 2")
    assert cli("run", write("old.ipynb", cells)).stdout == "0\n0.5\n"
