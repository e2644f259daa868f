"""Calls of NumPy, SciPy and other libraries under `run`, against what they gave on the old versions."""

import pytest

from tests.old_libs.suite import LIBRARY_PROBES
from tests.oracles.comparison import assert_agrees

# Real TensorFlow 1.15 brings libraries of a version between the stored ones and those that need wrappers.
pytestmark = pytest.mark.tf2_only


@pytest.mark.parametrize(
    "module", ["numpy_probes", "scipy_probes", "file_probes", pytest.param("data_probes", marks=pytest.mark.pypi)]
)
def test_calls_give_what_they_gave(cli, module):
    probes = LIBRARY_PROBES[module]
    assert not any(str(answer).startswith("raises") for answer in probes.answers.values())
    assert_agrees(cli("run", *probes.command).answer, probes.answers)


def test_python_2_code_indexes_by_lists_and_patches_load(cli, write):
    source = """
        import numpy as np
        load = np.load
        np.load = lambda *arguments, **options: load(*arguments, allow_pickle=True, **options)
        np.save("grid.npy", np.arange(6).reshape(2, 3))
        print np.load("grid.npy")[zip((0, 1), (1, 2))].tolist()
    """
    assert cli("run", write("script.py", source)).answer == [1, 5]


def test_modern_code_keeps_the_new_behaviour(cli, write):
    probe = """
        import numpy as np

        def probe():
            return [type(round(np.float64(2.5))).__name__, np.eye(2)[[[0], [1]]].ndim, len(np.unique([np.nan] * 2))]
    """
    write("modern.py", probe)
    write("old.py", probe)
    script = write("script.py", "import json, old, modern; print(json.dumps([old.probe(), modern.probe()]))")
    assert cli("run", "--modern", "modern", script).answer == [["float64", 1, 2], ["int", 3, 1]]


def test_a_threshold_of_nan_prints_everything(cli, write):
    source = "import numpy as np; np.set_printoptions(threshold=np.nan); print(str(np.ones(2000)).count('1'))"
    assert cli("run", write("script.py", source)).answer == 2000


@pytest.mark.pypi
def test_numba_compiles_wrapped_functions(cli, write):
    source = """
        import numba, numpy as np
        from numpy import mean

        @numba.njit
        def total(values, position):
            return np.sum(np.array([values[position]])) + mean(values) + np.floor(2.5)

        print(total(np.array([1.0, 3.0]), 0))
    """
    assert cli("run", write("script.py", source)).answer == 5


@pytest.mark.parametrize(("options", "is_quiet"), [([], True), (["--verbose"], False)])
def test_deprecation_notices_are_shown_only_on_request(cli, write, options, is_quiet):
    run = cli("run", *options, write("script.py", "import numpy as np; print(float(np.ones(1)))"))
    assert (run.answer, "DeprecationWarning" not in run.stderr) == (1, is_quiet)


def test_pylab_passes_on_the_old_numpy(cli, write):
    source = """
        import json
        from pylab import *
        print(json.dumps([np.float is float, shape([[1], [2, 3]]), min(5, 0), callable(plot)]))
    """
    assert cli("run", write("script.py", source)).answer == [True, [2], 0, True]


@pytest.mark.parametrize("options", [[], ["--no-run-cache"]])
def test_a_fed_list_may_mix_numbers_and_arrays_of_one_element(cli, write, options):
    source = """
        import numpy as np, tensorflow as tf
        targets, others = tf.placeholder(tf.float32, [None]), tf.placeholder(tf.int32)
        feeds = {targets: [np.ones(1), 2.0, np.full((1, 1), 3)], others.name: [1, 2]}
        print(tf.Session().run(targets * tf.to_float(others[1]), feeds).tolist())
    """
    assert cli("run", *options, write("script.py", source)).answer == [2, 4, 6]
