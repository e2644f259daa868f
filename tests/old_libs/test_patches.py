"""What modern code sees of the classes that are patched for old code, and what a pickle says of us."""

import pickle

import numpy as np
import pytest

MODERN = """
    import inspect, threading, unittest, h5py, numpy as np, scipy.sparse

    def examples(file):
        dataset = file.require_dataset("numbers", (2,), "f4")
        return [{}, np.eye(2), np.float32(1), np.random.RandomState(0), threading.Thread(), unittest.TestCase(),
                scipy.sparse.eye(2).tocsr(), dataset, dataset.attrs]

    def unreadable(owner):
        names = []
        for name in dir(owner):
            try:
                getattr(owner, name)
            except Exception:
                names.append(name)
        return names

    def survey():
        with h5py.File("data.h5", "a") as file:
            owners = [owner for example in examples(file) for owner in (example, type(example))]
            return [unreadable(owner) for owner in owners], sorted(vars(dict)), hasattr(unittest.TestCase, "assert_")
"""


def test_modern_code_can_read_all_that_dir_lists(cli, write):
    """NumPy and h5py list a few attributes that raise, so it compares with the libraries before they are patched."""
    write("modern.py", MODERN)
    source = """
        import json, modern, tf1compat.patching
        before = modern.survey()
        classes = {patch.owner.__name__ for patch in tf1compat.patching.applied if isinstance(patch.owner, type)}
        assert classes == {"SourceFileLoader"}
        import h5py, numpy, scipy.sparse, unittest
        unittest.TestCase().assertItemsEqual([1], [1]), scipy.sparse.eye(2).A, numpy.eye(2).ptp()
        owners = {patch.owner for patch in tf1compat.patching.applied}
        print(json.dumps([modern.survey() == before, before[0][:2], dict in owners, unittest.TestCase in owners]))
    """
    assert cli("run", "--modern", "modern", write("script.py", source)).answer == [True, [[], []], False, True]


def test_a_restored_attribute_hides_no_other_fallback_or_error(cli, write):
    source = """
        import json, unittest

        class Settings:
            def __getattr__(self, name):
                return name

        class Mixed(unittest.TestCase, Settings): pass

        class Broken(unittest.TestCase):
            size = property(lambda self: None.rows)

        try:
            Broken().size
        except AttributeError as error:
            print(json.dumps([Mixed().depth, "rows" in str(error)]))
    """
    assert cli("run", write("script.py", source)).answer == ["depth", True]


def test_pickles_of_release_0_1_load(cli, write):
    source = """
        import json, pickle, random, numpy as np, scipy.misc
        pickles = {
            b"ctf1compat.environment.modules\\n_unpickle\\n(Vnumpy\\ntR.": np,
            b"ctf1compat.environment.arrays\\narray\\n.": np.array,
            b"ctf1compat.environment.arrays\\nasscalar\\n.": np.asscalar,
            b"ctf1compat.environment.images\\nimresize\\n.": scipy.misc.imresize,
            b"ctf1compat.environment.standard\\nsample\\n.": random.sample,
        }
        print(json.dumps([pickle.loads(data) == value for data, value in pickles.items()]))
    """
    assert cli("run", write("script.py", source)).answer == [True] * 5


def test_python_2_functions_in_pickles_of_release_0_1_keep_their_meaning():
    assert pickle.loads(b"ctf1compat.environment.python2.runtime\n_round\n.")(2.5) == 3
    assert pickle.loads(b"ctf1compat.environment.python2.division\ndivide\n.")(7, 2) == 3


@pytest.mark.tf2_only
def test_the_results_of_wrapped_functions_pickle_without_naming_tf1compat(cli, write, tmp_path):
    source = """
        import pickle, h5py, numpy as np, scipy.stats
        with h5py.File("data.h5", "w") as file:
            file.attrs["empty"] = []
            results = file.attrs["empty"], scipy.stats.mode(["a", "b", "b"]), np.array([[1], [2, 3]])
        with open("results.pickle", "wb") as file:
            pickle.dump(results, file)
    """
    assert cli("run", write("script.py", source)).status == 0
    data = (tmp_path / "results.pickle").read_bytes()
    empty, mode, _ = pickle.loads(data)
    assert b"tf1compat" not in data and type(empty) is np.ndarray and list(mode.mode) == ["b"]
