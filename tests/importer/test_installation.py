"""These start real processes, since what they check happens before TensorFlow is imported."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.processes import run_module


def python(*arguments, **environment):
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("TF_", "TF2_"))}
    run = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, env={**clean, **environment}
    )
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout.splitlines()[-1]), run.stderr


def test_help_imports_no_tensorflow():
    source = """
import contextlib, json, sys, tf1compat.cli
with contextlib.suppress(SystemExit):
    tf1compat.cli.main(["--help"])
print(json.dumps(sorted({"tensorflow", "numpy"} & set(sys.modules))))
"""
    assert python("-c", source)[0] == []


@pytest.mark.tf2_only
def test_a_core_script_starts_quietly_and_without_keras(write):
    source = """
        import json, os, sys
        loaded_early = "tensorflow" in sys.modules
        import tensorflow as tf
        counter = tf.Variable(1)
        with tf.Session() as session:
            session.run(tf.initialize_all_variables())
            value = session.run(tf.to_float(counter))
        heavy = {"keras.src.layers", "tf_keras", "tf_slim", "tensorflow_estimator.python"} & set(sys.modules)
        contrib = [name.split(".")[4:] for name in sys.modules if name.startswith("tf1compat.legacy.api.contrib.")]
        heavy |= {".".join(path) for path in contrib if len(path) > 1 or path[0] in ("crf", "image", "nn")}
        print(json.dumps([loaded_early, float(value), counter.dtype.name, sorted(heavy)]))
    """
    answer, stderr = python("-m", "tf1compat", "run", write("script.py", source))
    assert answer == [False, 1, "int32_ref", []]
    assert stderr == ""


def test_check_can_be_the_first_to_import_tensorflow(write):
    script = write("script.py", "import numpy, tensorflow as tf\ntf.Session()")
    done = subprocess.run([sys.executable, "-m", "tf1compat", "check", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_children_inherit_the_emulation(write):
    write("site/sitecustomize.py", "import os; os.environ['CUSTOMIZED'] = str(os.getpid())")
    source = """
        import json, multiprocessing, os, subprocess, sys

        def facts():
            import tensorflow as tf
            return [tf.__version__, tf.executing_eagerly(), os.environ["CUSTOMIZED"] == str(os.getpid())]

        if __name__ == "__main__" and sys.argv[1:]:
            print(json.dumps(facts()))
        elif __name__ == "__main__":
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                spawned = pool.apply(facts)
            print(json.dumps([spawned, json.loads(subprocess.check_output([sys.executable, __file__, "child"]))]))
    """
    script = write("script.py", source)
    answer, _ = python("-m", "tf1compat", "run", "--emulate", "1.4", script, PYTHONPATH=str(script.parent / "site"))
    assert answer == [["1.4.1", False, True]] * 2


def test_install_is_idempotent_and_keeps_its_options(write, tmp_path):
    source = """
        import builtins, json, tf1compat
        tf1compat.install()
        import tensorflow as tf
        versions, hook, graph = [tf.__version__], builtins.__import__, tf.get_default_graph()
        tf1compat.install(emulate="0.12")
        tf1compat.load_ipython_extension(None)
        import tensorflow as again
        print(json.dumps([*versions, tf.__version__, again is tf, builtins.__import__ == hook,
                          tf.get_default_graph() is graph, tf.executing_eagerly()]))
    """
    write("first_line.py", source)
    run = run_module("first_line", cwd=tmp_path, env={"TF1COMPAT_EMULATE": "1.8"})
    assert run.answer == ["1.8.0", "0.12.1", True, True, True, False]


@pytest.mark.tf2_only
def test_importing_v1_switches_nothing(write, tmp_path):
    source = """
        import json, tensorflow, tf1compat.v1 as tf
        print(json.dumps([float(tf.log(1.0)), tensorflow.executing_eagerly(), hasattr(tensorflow, "log"),
                          type(tensorflow.zeros([2]).shape[0]).__name__]))
    """
    write("modern.py", source)
    assert run_module("modern", cwd=tmp_path).answer == [0, True, False, "int"]


def test_real_1_15_says_that_it_cannot_build_older_ops(cli, write):
    from tf1compat._tf import IS_TF1

    run = cli("run", "--emulate", "1.4", write("script.py", "import tensorflow"))
    assert ("stay those of 1.15" in run.stderr) == IS_TF1
