import json
import subprocess
import sys

import numpy as np
import pytest

from tests.support.processes import run_module
from tf1compat._tf import tf
from tf1compat.errors import UsageError
from tf1compat.testing.stored import StoredValues


@pytest.fixture
def run_pytest(tmp_path):
    """Only our plugin is loaded, which saves the time that the others take."""
    options = "-p", "tf1compat.testing.plugin", "-p", "no:cacheprovider"
    env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return lambda *arguments: run_module("pytest", *options, *arguments, cwd=tmp_path, env=env)


def test_an_old_suite_runs_unchanged(write, run_pytest):
    write("conftest.py", "import tensorflow as tf\nSHARED = tf.placeholder(tf.float32)")
    write(
        "test_old.py",
        """
        import pytest
        import tensorflow as tf
        from tf1compat.testing import assert_equivalent, eager_mode

        class SquareTest(tf.test.TestCase):
            def testSquare(self):
                with self.test_session():
                    self.assertAllEqual(tf.square([2, 3]).eval(), [4, 9])

        def test_version():
            assert tf.__version__ == "1.4.1"

        def test_port():
            tf2 = tf.compat.v2
            models = []

            def port(x):
                models[:] = models or [tf2.keras.layers.Dense(2)]
                return models[0](x)

            assert len(assert_equivalent(lambda x: tf.layers.dense(x, 2), port, [[[1.0, 2.0]]]).comparisons) == 4
            assert not tf.executing_eagerly()

        def test_a_port_whose_variable_is_in_a_graph():
            weight = tf.compat.v2.Variable(1.0)
            with pytest.raises(ValueError, match="eager_mode"):
                assert_equivalent(tf.identity, lambda x: x * weight, [1.0])
            with eager_mode():
                weight = tf.Variable(1.0)
            assert_equivalent(lambda x: x * tf.get_variable("w", []), lambda x: x * weight, [1.0])

        def test_modes(tf1compat_mode):
            weight = tf.Variable(3.0)
            assert tf1compat_mode.run(lambda x: x * weight, [2.0]) == (6, [3, 2])
        """,
    )
    done = run_pytest("--tf1compat", "--tf1compat-emulate", "1.4")
    assert done.status == 0, done.stdout
    assert "emulating TensorFlow 1.4" in done.stdout


def test_a_python_2_suite(write, run_pytest):
    write("test_prints.py", "def test_it():\n    print 'old'\n    assert 7 / 2 == 3")
    write("test_either.py", "def test_it():\n    assert 7 / 2 == 3")
    assert "2 passed" in run_pytest("--tf1compat").stdout
    assert "1 failed, 1 passed" in run_pytest("--tf1compat-python3").stdout
    assert "1 passed" in run_pytest("--tf1compat-python2", "test_either.py").stdout


def test_a_wrong_version_is_a_usage_error(run_pytest):
    done = run_pytest("--tf1compat-emulate=2.3")
    assert done.status == 4 and "cannot emulate TensorFlow '2.3'" in done.stderr


def test_the_installed_plugin_loads_nothing_until_it_is_used(write, tmp_path):
    write(
        "test_plain.py",
        """
        import sys

        def test_modules(pytestconfig):
            assert pytestconfig.option.tf1compat is False
            assert "tensorflow" not in sys.modules
            ours = {name for name in sys.modules if name.startswith("tf1compat")}
            assert ours == {"tf1compat", "tf1compat.testing", "tf1compat.testing.plugin"}
        """,
    )
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_each_mode_is_what_it_says(tf1compat_mode):
    eager = []

    def function(x, n):
        eager.append(tf.executing_eagerly())
        return {"cube": x**3, "rest": (n, None)}

    outputs, gradients = tf1compat_mode.run(function, [2.0, 5])
    assert outputs == {"cube": 8, "rest": (5, None)}
    assert gradients == [12, None]
    assert eager[-1] == (tf1compat_mode.name == "eager")


def test_a_function_may_make_variables_in_each_mode(tf1compat_mode):
    assert tf1compat_mode.run(lambda x: x * tf.Variable(3.0), [2.0]) == (6, [3, 2])


def test_values_are_stored_then_checked(write, run_pytest, tmp_path):
    source = "def test_it(tf1compat_values):\n    tf1compat_values.check('loss', [1.0, {}])\n    assert {}"
    write("test_values.py", source.format(2.0, True))
    assert "--tf1compat-store" in run_pytest().stdout
    assert run_pytest("--tf1compat-store").status == 0
    write("test_values.py", source.format(2.02, False))
    assert run_pytest("--tf1compat-store").status == 1
    assert "it is 2.02, expected 2.0" in run_pytest().stdout
    assert (tmp_path / "stored_values/test_values/test_it.json").exists()


class TestStoredValues:
    @pytest.fixture
    def path(self, tmp_path):
        values = StoredValues(tmp_path / "values.json", storing=True)
        values.check("all", self.sample())
        values.save()
        return tmp_path / "values.json"

    @staticmethod
    def sample():
        return {
            "f": np.float32([[0.1, np.nan, -np.inf]]),
            "z": 1 + 2j,
            "s": np.array([b"\xff", b"a"], object),
            "b": True,
        }

    def test_every_dtype_comes_back_exactly(self, path):
        StoredValues(path, storing=False).check("all", self.sample(), rtol=0, atol=0)

    @pytest.mark.parametrize("change", [{"z": 1 - 2j}, {"b": False}, {"b": None}, {"new": 1}, {"s": b"a"}])
    def test_any_change_fails(self, path, change):
        with pytest.raises(AssertionError, match="differ"):
            StoredValues(path, storing=False).check("all", {**self.sample(), **change})

    def test_an_unknown_name_fails(self, path):
        with pytest.raises(AssertionError, match="no value named 'other'"):
            StoredValues(path, storing=False).check("other", 1)

    @pytest.mark.parametrize("text", ["", "[]", json.dumps({"format": "tf1compat stored values", "version": 2})])
    def test_a_foreign_or_newer_file_is_refused(self, path, text):
        path.write_text(text)
        with pytest.raises(UsageError, match="cannot read"):
            StoredValues(path, storing=False).check("all", 1)

    def test_a_graph_tensor_is_refused(self, path, graph):
        with pytest.raises(UsageError, match=r"Session\.run"):
            StoredValues(path, storing=True).check("x", tf.constant(1))
