"""Every way of running a program finds its version and dialect, says what it chose, and yields to the flags."""

import pytest

from tests.support.processes import run_module

OLD = """
import json
import tensorflow as tf
x = tf.mul(tf.placeholder(tf.float32, name='x'), 3.0)
for step in xrange(1):
    tf.Session().run(x, {'x:0': 2.0})
print(json.dumps([tf.__version__, 7 / 2]))
"""
ANNOUNCEMENT = (
    "tf1compat: running as TensorFlow 0.12 (script.py:3: tensorflow.mul existed up to 0.12) "
    "and Python 2 (script.py:4: only Python 2 has xrange); override with --emulate or --python3"
)


def own_lines(run):
    return [line for line in run.stderr.splitlines() if line.startswith("tf1compat:") or "DifferenceWarning" in line]


@pytest.mark.tf2_only
@pytest.mark.parametrize("command", [["run"], ["run", "-m"], ["verify"], ["record", "-o", "run.rec"]], ids=" ".join)
def test_one_line_says_what_was_chosen(cli, write, command):
    write("script.py", OLD)
    run = cli(*command, "script" if "-m" in command else "script.py")
    assert run.answer == ["0.12.1", 3]
    assert own_lines(run)[0] == ANNOUNCEMENT and "DifferenceWarning" not in run.stderr


def test_flags_and_the_variable_override_it(cli, write):
    write("script.py", OLD.replace("xrange", "range") + "len(map(str, []))")
    run = cli("run", "--emulate", "1.15", "--python3", "script.py")
    assert run.stdout == '["1.15.5", 3.5]\n' and "running as" not in run.stderr
    assert own_lines(run)[-1].endswith("If the program is Python 2, run it with --python2.")
    assert cli("run", "script.py", env={"TF1COMPAT_EMULATE": "1.15"}).answer == ["1.15.5", 3]


def test_an_ordinary_program_is_quiet(cli, write):
    source = """
        import numpy as np, tensorflow as tf
        pixels = np.uint8([0, 100, 255]) / 255
        pattern = pixels is not 'None' and '\\d'
        steps = int(55000 / 128) + 8 / 2 + 1.0 / 3
        print(steps)
    """
    run = cli("run", write("script.py", source))
    assert (run.status, run.stderr) == (0, "")


@pytest.mark.parametrize(
    "division", ["n / 2", "n /= 2", "sizes[0] /= 2", "np.array([7, 8]) / 2", "np.int64(7) / 2", "tf.constant(7) / 2"]
)
def test_a_division_that_depends_on_the_dialect_is_pointed_out_once(cli, write, division):
    source = f"""
        import warnings, numpy as np, tensorflow as tf
        warnings.filterwarnings("ignore")
        n, sizes = 7, [7]
        {division}
        print(9 / 2)
    """
    run = cli("run", write("script.py", source))
    (line,) = own_lines(run)
    assert run.answer == 4.5 and "script.py:4" in line and "--python2" in line


@pytest.mark.parametrize(
    ("first_line", "flags"), [("from __future__ import division", []), ("f'{1}'", []), ("", ["--python3"])]
)
def test_a_division_is_not_pointed_out_once_its_meaning_is_known(cli, write, first_line, flags):
    run = cli("run", *flags, write("script.py", f"{first_line}\nprint(7 / 2)"))
    assert (run.answer, run.stderr) == (3.5, "")


def test_a_positional_call_in_doubt_is_pointed_out_once(cli, write):
    call = "tf.nn.weighted_cross_entropy_with_logits([1.0], [0.0], 2)\n"
    script = write("script.py", f"import tensorflow as tf\n{call}{call}")
    (line,) = own_lines(cli("run", script))
    assert "script.py:2" in line and "--emulate 0.12" in line
    assert own_lines(cli("run", "--emulate", "1.15", script)) == []
    assert cli("run", "--strict", script).status == 2


def test_a_use_of_0x_that_the_source_hid_is_pointed_out(cli, write):
    script = write("script.py", "import tensorflow as tf\naxis = 0\ntf.concat(axis, [[1], [2]])")
    (line,) = own_lines(cli("run", script))
    assert "script.py:3" in line and "--emulate 0.12" in line


def test_a_feature_test_finds_what_the_version_had(cli, write):
    source = """
        import json, tensorflow as tf
        try:
            writer = tf.train.SummaryWriter and "old"
        except AttributeError:
            writer = "new"
        print(json.dumps([writer, "concat_v2" in dir(tf), hasattr(tf, "pack")]))
    """
    script = write("script.py", source)
    assert cli("run", script).answer == ["new", False, False]
    assert cli("run", "--emulate", "0.12", script).answer == ["old", True, True]


def test_python_36_keeps_its_names_and_its_generators(cli, write):
    source = """
        import argparse, json
        def pairs(items):
            while True:
                yield next(items), next(items)
        options = argparse.Namespace(async=7)
        print(json.dumps([vars(options), options.async / 2, list(pairs(iter(range(3))))]))
    """
    assert cli("run", write("script.py", source)).answer == [{"async": 7}, 3.5, [[0, 1]]]


def test_install_in_the_first_line_finds_both(write, tmp_path):
    write("script.py", "import tf1compat; tf1compat.install()" + OLD)
    run = run_module("runpy", "script", cwd=tmp_path)
    assert run.answer == ["0.12.1", 3] and run.stdout.count("\n") == 1


def test_install_later_does_not_run_anything_twice(write, tmp_path):
    write(
        "script.py",
        "print('once')\nimport tf1compat; tf1compat.install()" + OLD.replace("in xrange(1)", "in [1] + range(1)"),
    )
    run = run_module("runpy", "script", cwd=tmp_path)
    assert run.stdout == "once\n" and "Call install() in its first line" in run.stderr


def test_pytest_finds_both(write, tmp_path):
    write("model.py", "import tensorflow as tf\ndef half(n):\n    tf.pack([])\n    print 'halving'\n    return n / 2")
    write(
        "test_model.py", "import model\ndef test():\n    assert (model.half(7), model.tf.VERSION) == (9 / 3, '0.12.1')"
    )
    run = run_module("pytest", "--tf1compat", "-q", cwd=tmp_path)
    assert run.status == 0 and "running as TensorFlow 0.12 (model.py:3" in run.stderr


def test_a_child_script_is_read_by_its_own_evidence(cli, write):
    write("child.py", "import sys\nprint 7 / int(sys.argv[1])")
    launcher = write("launch.py", "import subprocess, sys\nsubprocess.run([sys.executable, '-u', 'child.py', '2'])")
    run = cli("run", launcher)
    assert run.answer == 3 and len(own_lines(run)) == 1


def test_a_spawned_worker_keeps_python2(cli, write):
    source = """
        import multiprocessing
        def half(n):
            return n / 2
        if __name__ == "__main__":
            print multiprocessing.get_context("spawn").Pool(1).map(half, [7])
    """
    assert cli("run", write("script.py", source)).answer == [3]
