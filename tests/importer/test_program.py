"""`tf1compat run` against `python` itself, on programs that need no TensorFlow."""

import os
import signal
import subprocess
import sys
import zipfile

import pytest

FACTS = """
    import os, sys, pickle
    class Local: pass
    pickle.dumps(Local())
    print(sys.argv[1:], os.path.abspath(sys.argv[0]), os.path.abspath(sys.path[0]), os.path.abspath(__file__))
    print(__name__, __package__, vars(sys.modules["__main__"]) is globals(), sys.stdin.read())
"""


@pytest.fixture
def both(tmp_path):
    def both(*arguments, stdin="typed"):
        runs = [
            subprocess.run(
                [sys.executable, *prefix, *arguments], cwd=tmp_path, input=stdin, capture_output=True, text=True
            )
            for prefix in (["-m", "tf1compat", "run"], [])
        ]
        return [(run.returncode, run.stdout, run.stderr.replace(f"{tmp_path}{os.sep}", "")) for run in runs]

    return both


@pytest.mark.parametrize(
    "arguments",
    [
        ["my code/script.py", "--strict", "-m", "--", "-h", ""],
        ["-m", "package.module", "--emulate", "x"],
        ["-m", "package"],
        ["package"],
        ["app.zip", "a"],
    ],
)
def test_a_program_finds_what_it_finds_under_python(both, write, tmp_path, arguments):
    for name in ("my code/script.py", "package/module.py", "package/__main__.py"):
        source = write(name, FACTS)
    write("package/__init__.py", "")
    with zipfile.ZipFile(tmp_path / "app.zip", "w") as archive:
        archive.write(source, "__main__.py")
    ours, pythons = both(*arguments)
    assert ours == pythons and "typed" in ours[1]


@pytest.mark.parametrize(
    "source",
    [
        "raise SystemExit(3)",
        "raise SystemExit('gave up')",
        "raise SystemExit",
        "import helper",
        "import no_such_module",
        "x = = 1",
        "import atexit; word = 'last'; atexit.register(lambda: print(word))",
        "import sys; sys.excepthook = lambda *_: print('hooked'); 1 / 0",
    ],
)
def test_a_program_ends_as_under_python(both, write, source):
    write("helper.py", "def fail():\n    raise ValueError('deep')\nfail()")
    write("script.py", source + "\n")
    ours, pythons = both("script.py")
    assert ours == pythons


def test_a_program_on_stdin(both):
    ours, pythons = both("-", "a", stdin="import sys; print(sys.argv)")
    assert ours == pythons


def test_ctrl_c(write):
    script = write("script.py", "import time\nprint('ready', flush=True)\ntime.sleep(60)")
    command = [sys.executable, "-m", "tf1compat", "run", str(script)]
    options = dict(stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    # A test run that was started in the background ignores the signal, and its children would too.
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **options) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        lines = child.stderr.read().splitlines()
    assert child.returncode == (-signal.SIGINT if sys.version_info >= (3, 8) else 1)
    assert "script.py" in lines[1] and lines[-1] == "KeyboardInterrupt" and lines.count(lines[0]) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere.py"], "cannot open nowhere.py: No such file"),
        (["-m", "no.such"], "no module named no.such"),
        (["."], "has no __main__.py"),
        ([], "name the script"),
        (["--emulate", "2.0", "script.py"], "cannot emulate TensorFlow '2.0'"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, message):
    run = cli("run", *arguments)
    assert run.status == 2 and message in run.stderr and len(run.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    ("tensorflow", "message"),
    [("raise ImportError('absent')", "cannot import TensorFlow (absent)"), ("__version__ = '2.3.0'", "2.3.0 is not")],
)
def test_an_unusable_tensorflow_gets_one_line(both, write, tensorflow, message):
    write("tensorflow.py", tensorflow)
    write("script.py", "import tensorflow")
    status, _, stderr = both("script.py")[0]
    assert status == 2 and message in stderr and len(stderr.splitlines()) == 1


def test_a_file_that_modern_code_loads_by_its_path_keeps_todays_meaning(cli, write):
    write("half.py", "value = 1 / 2\n")
    write("loader.py", "import runpy\n\ndef load():\n    return runpy.run_path('half.py')['value']\n")
    script = write("script.py", "import loader, runpy\nprint([runpy.run_path('half.py')['value'], loader.load()])\n")
    assert cli("run", "--python2", "--modern", "loader", script).answer == [0, 0.5]
