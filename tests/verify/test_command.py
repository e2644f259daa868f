import json
from pathlib import Path

import pytest

EXAMPLES = sorted((Path(__file__).parents[2] / "legacy_examples").glob("*.py"))

TRAINING = """
    import sys
    import tensorflow as tf

    @tf.RegisterGradient("Slope")
    def slope(op, gradient):
        return gradient * (float(sys.argv[1]) if tf.executing_eagerly() else 1.0)

    w = tf.Variable([0.3, 1.6], name="w")
    with tf.get_default_graph().gradient_override_map({"Round": "Slope"}):
        loss = tf.reduce_sum(tf.square(tf.round(w) - 0.5))
    step = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
    with tf.Session() as session:
        session.run(w.initializer)
        for index in range(50):
            session.run(step)
    print("finished")
    exec(" ".join(sys.argv[2:]))
"""


@pytest.fixture
def verify(cli, write, tmp_path):
    """Runs the command on the training script; returns the process and the JSON report."""
    write("my scripts/train.py", TRAINING)

    def verify(*options, arguments=("1",)):
        finished = cli("verify", "--json", "report.json", *options, "my scripts/train.py", *arguments)
        return finished, json.loads((tmp_path / "report.json").read_text())

    return verify


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_legacy_example(cli, tmp_path, example):
    finished = cli("verify", "--runs", "1", "--stop", "--json", "report.json", example)
    assert finished.status == 0, finished.stderr
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["claims"]["gradients"]["agree"]
    assert report["skipped"] == []
    assert report["custom_gradients"]
    assert all(it["checked"] and it["file"] == str(example) for it in report["custom_gradients"])


def test_agreement_when_the_script_changes_folder_and_exits(verify):
    finished, report = verify(arguments=["1", "import os; os.chdir('my scripts'); sys.exit()"])
    assert (finished.status, finished.stdout) == (0, "finished\n")
    assert "my scripts/train.py:15  GradientDescent  3 of 50" in finished.stderr
    assert (report["format"], report["verdict"], report["differences"]) == (1, "agree", [])


def test_a_difference_and_stopping_early(verify):
    finished, report = verify("--stop", arguments=["1.01"])
    assert (finished.status, finished.stdout, report["script"]["stopped"]) == (1, "", True)
    assert "the gradient of Round (Round), made at my scripts/train.py:10" in finished.stderr
    assert "gradients, w: off by 1%" in finished.stderr
    (difference,) = report["differences"]
    assert (difference["first_op"]["name"], difference["first_op"]["line"]) == ("Round", 10)


def test_a_crash_is_shown_and_is_no_pass_even_within_the_tolerance(verify):
    finished, report = verify("--rtol", "0.05", arguments=["1.01", "1 / 0"])
    assert (finished.status, report["verdict"], report["script"]["exit_status"]) == (2, "script failed", 1)
    assert "ZeroDivisionError" in finished.stderr
    assert report["claims"]["gradients"]["agree"] == 1


def test_nothing_to_check(cli, write):
    finished = cli("verify", write("empty.py", "print('hello')"))
    assert finished.status == 2
    assert "NOTHING CHECKED: the script made no Session.run call" in finished.stderr


@pytest.mark.parametrize(
    ("options", "complaint"),
    [(["--runs", "0"], "at least 1"), (["--rtol", "nan"], "above 0"), (["--json", "no/such.json"], "cannot write")],
)
def test_bad_options_are_refused_before_the_script_runs(cli, write, options, complaint):
    finished = cli("verify", *options, write("empty.py", "print('hello')"))
    assert (finished.status, finished.stdout) == (2, "")
    assert complaint in finished.stderr
