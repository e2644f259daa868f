"""No command replaces a file that is not its own kind of output."""

import os
import subprocess
import sys

import pytest

from tf1compat.files import atomic_path

SCRIPT = """
    import sys, tensorflow as tf
    x = tf.placeholder(tf.float32)
    print(tf.Session().run(2 * x, {x: 1.0}))
    for name in sys.argv[1:]:
        open(name, "w").write("the script's own")
"""
COMMANDS = {
    "run.rec": ["record", "-o"],
    "verified.json": ["verify", "--json"],
    "compared.json": ["compare", "run.rec", "--json"],
    "curves.png": ["compare", "run.rec", "--plot"],
    "curves.svg": ["compare", "run.rec", "--plot"],
    "curves.pdf": ["compare", "run.rec", "--plot"],
}


@pytest.mark.slow
@pytest.mark.tf2_only
def test_each_output_replaces_its_own_kind_alone(cli, write, tmp_path):
    write("script.py", SCRIPT)
    for name, command in COMMANDS.items():
        assert [cli(*command, name, "script.py").status for _ in range(2)] == [0, 0]
        foreign = write(f"foreign-{name}", '{"format": 1, "version": 1}')
        refusal = cli(*command, foreign.name, "script.py")
        assert refusal.status == 2 and "will not replace" in refusal.stderr and refusal.stdout == ""
        assert foreign.read_text() == '{"format": 1, "version": 1}'
    assert cli("verify", "--json", "compared.json", "script.py").status == 2


@pytest.mark.parametrize("command", [["record", "-o"], ["verify", "--json"]], ids=" ".join)
def test_the_script_is_not_replaced(cli, write, command):
    script = write("script.py", SCRIPT)
    before = script.read_bytes()
    assert cli(*command, "script.py", "script.py").status == 2
    assert script.read_bytes() == before


def test_a_file_that_the_script_writes_is_kept_and_so_is_the_output(cli, write, tmp_path):
    write("script.py", SCRIPT)
    run = cli("record", "-o", "result.rec", "script.py", "result.rec")
    (spare,) = tmp_path.glob("result-*.rec")
    assert run.status == 2 and spare.name in run.stderr
    assert (tmp_path / "result.rec").read_text() == "the script's own"
    assert cli("compare", spare, "script.py", "other.txt").status == 0


@pytest.mark.parametrize("signal, is_left", [(15, False), (9, True)])
def test_a_scratch_folder_does_not_outlast_a_signal_for_long(tmp_path, signal, is_left):
    code = f"import os, sys, tf1compat.files as f\nwith f.atomic_path(sys.argv[1]): os.kill(os.getpid(), {signal})"
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "out"]).returncode == -signal
    assert bool(os.listdir(tmp_path)) == is_left
    with atomic_path(tmp_path / "out") as partial:
        partial.touch()
    assert os.listdir(tmp_path) == ["out"]
