"""NumPy 1's arithmetic. The expected values follow from its rule that a scalar with a Python number is widened."""

import sys

import numpy as np
import pytest

from tf1compat.errors import InstallationError
from tf1compat.old_libs.numpy import arithmetic

EVERYWHERE = """
    import concurrent.futures, json, multiprocessing, threading
    import numpy as np
    import tensorflow as tf

    def probe(*unused):
        return str([np.uint8(200) * 2, (0.0 + np.float32(1)).itemsize, (np.ones(1, "f4") * np.sqrt(2)).itemsize])

    class Worker(threading.Thread):
        def run(self):
            answers["subclass"] = probe()

    answers = {"main": probe()}
    worker = Worker()
    worker.start()
    worker.join()
    answers["pool"] = concurrent.futures.ThreadPoolExecutor(1).submit(probe).result()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        answers["fork"] = pool.apply(probe)
    generated = tf.data.Dataset.from_generator(lambda: iter([probe()]), tf.string).prefetch(1)
    with tf.Session() as session:
        answers["py_func"] = session.run(tf.py_func(probe, [], tf.string)).decode()
        answers["generator"] = session.run(generated.make_one_shot_iterator().get_next()).decode()
    print(json.dumps(answers))
"""


def test_the_old_rules_hold_in_every_thread(cli, write):
    places = ["main", "subclass", "pool", "fork", "py_func", "generator"]
    assert cli("run", write("script.py", EVERYWHERE)).answer == dict.fromkeys(places, "[400, 8, 4]")


@pytest.mark.skipif(sys.version_info < (3, 12), reason="only Python 3.12 can reach a running thread")
def test_the_old_rules_reach_a_thread_that_is_running(cli, write):
    source = """
        import concurrent.futures
        pool = concurrent.futures.ThreadPoolExecutor(1)
        pool.submit(int).result()
        import numpy as np
        print(pool.submit(lambda: np.uint8(200) * 2).result())
    """
    assert cli("run", write("script.py", source)).answer == 400


def test_a_numpy_without_the_old_rules_is_refused_with_the_way_out(monkeypatch):
    monkeypatch.setattr(np, "__version__", "2.4.0")
    with pytest.raises(InstallationError, match=r'(?s)NumPy 2\.4\.0.*pip install "numpy==2\.1\.\*".*--any-numpy'):
        arithmetic.restore_old_rules()


@pytest.mark.parametrize(("options", "goes_on"), [([], False), (["--any-numpy"], True)])
def test_only_the_flag_lets_a_program_go_on_without_the_old_rules(cli, write, options, goes_on):
    source = """
        import importlib
        importlib.import_module("numpy").__version__ = "2.4.0"
        import numpy
        print("went on")
    """
    run = cli("run", *options, write("script.py", source))
    assert [run.status == 0, "went on" in run.stdout, "--any-numpy" not in run.stderr] == [goes_on] * 3


def test_a_tensorflow_that_crashes_on_numpy_1_is_refused(monkeypatch):
    from tf1compat._tf import loading, tf

    monkeypatch.setattr(tf, "__version__", "2.22.1")
    monkeypatch.setattr(np, "__version__", "1.26.4")
    with pytest.raises(InstallationError, match=r'built for NumPy 2.*pip install "numpy==2\.1\.\*"'):
        loading.load_tensorflow()
