"""The two commands, and the version 1 files that real old TensorFlow recorded."""

import json
import os
import signal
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


@pytest.mark.parametrize("name", ["mlp-1.15", "convnet-1.15", "lstm-1.15", "mlp-0.12"])
def test_unseeded_models_match_real_tensorflow(cli, name):
    if IS_TF1 and name.endswith("0.12"):
        pytest.skip("real 1.15 does not emulate 0.12's dropout")
    model, version = name.split("-")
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


@pytest.mark.parametrize("ending, status", [("sys.exit(7)", 7), ("os.kill(os.getpid(), 9)", -signal.SIGKILL)])
def test_a_failed_or_killed_run_keeps_the_earlier_file(cli, write, ending, status):
    earlier = write("run.rec", "tf1compat recording 1\nearlier")
    assert cli("record", "-o", earlier, write("script.py", COUNTER), ending).status == status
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
