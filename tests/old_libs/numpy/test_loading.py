"""`np.load` as old code sees it: pickled data loads unasked, and pickled code does not."""

import collections
import io
import pickle
import warnings
from pathlib import Path

import numpy as np
import pytest

from tests.old_libs.numpy.suite import WEIGHT_FILES
from tf1compat.errors import UsageError
from tf1compat.old_libs.modules import PYTHON3

PYTHON2_FILES = WEIGHT_FILES.stored_at
load = PYTHON3.module("numpy").load


class Marker:
    """Unpickling it creates a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


class Reduced:
    """Pickles as the given call and state."""

    def __init__(self, *reduced):
        self.reduced = reduced

    def __reduce__(self):
        return self.reduced


def assert_is_the_weights(weights):
    kernel, bias = weights["conv"]
    assert (kernel.dtype, kernel.tolist(), bias.tolist()) == ("f4", [[0, 3], [1, 4], [2, 5]], [200, -1])
    assert weights["ordered"] == collections.OrderedDict(rate=0.1, byte=200)
    assert [type(value) for value in weights["ordered"].values()] == [np.float64, np.uint8]
    assert weights["others"][:4] == ({1}, {2}, 1j, None)
    assert [array.tolist() for array in weights["others"][4:]] == [[True], ["ab"], []]


@pytest.mark.parametrize("name", ["weights.npy", "weights.npz", "weights.pkl"])
@pytest.mark.parametrize("source", [str, Path, lambda path: io.BytesIO(path.read_bytes())])
def test_weights_from_python_2_load_quietly(name, source):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        loaded = load(source(PYTHON2_FILES / name))
        assert_is_the_weights((dict(loaded)["weights"] if name.endswith("z") else loaded).item())


def test_the_encoding_is_the_programs_choice():
    weights = load(PYTHON2_FILES / "weights.npy", encoding="bytes").item()
    assert weights[b"conv"][1].tolist() == [200, -1]


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_weights_load_in_every_protocol(protocol):
    weights = np.load(PYTHON2_FILES / "weights.npy", allow_pickle=True, encoding="latin1").item()
    assert_is_the_weights(load(io.BytesIO(pickle.dumps(weights, protocol))))


def test_arrays_saved_one_after_another_load_in_turn(tmp_path):
    with open(tmp_path / "several", "wb+") as file:
        for value in ({"a": 1}, [2], {"b": np.str_("")}):
            np.save(file, value)
        file.seek(0)
        assert [load(file).tolist() for _ in range(3)] == [{"a": 1}, [2], {"b": ""}]


@pytest.mark.parametrize(
    ("save", "read"),
    [
        (np.save, lambda loaded: loaded),
        (np.savez, lambda loaded: loaded["arr_0"]),
        (lambda file, value: pickle.dump(value, file), lambda loaded: loaded),
    ],
)
def test_code_runs_only_if_the_program_allows_it(tmp_path, save, read):
    marker, path = tmp_path / "marker", tmp_path / "my weights"
    with open(path, "wb") as file:
        save(file, {"w": np.ones(1), "code": Marker(marker)})
    with pytest.raises(UsageError, match=r"my weights holds a pickle with _?io\.open.*allow_pickle=True"):
        read(load(path))
    assert not marker.exists()
    read(load(path, allow_pickle=True))
    assert marker.exists()


def test_a_program_that_forbids_pickles_gets_none():
    with pytest.raises(ValueError, match="allow_pickle=False"):
        load(PYTHON2_FILES / "weights.npy", allow_pickle=False)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (np.zeros(1, "i4,O"), "structured or irregular dtype.*allow_pickle=True"),
        (Reduced(np.dtype, ("O8", 0, 1), (3, "|", None, None, None, -1, -1, 0)), "irregular dtype"),
        (Reduced(np.ndarray, ((1,), "O")), "is damaged"),
        (Reduced(*np.empty(0).__reduce__()[:2], (1, (3,), np.dtype("O"), False, [1])), "as many objects"),
    ],
)
def test_a_state_that_numpy_would_trust_is_checked(value, message):
    with pytest.raises(UsageError, match=message):
        load(io.BytesIO(pickle.dumps(value, 2)))


@pytest.mark.parametrize("content", [b"<html>Not found</html>", (PYTHON2_FILES / "weights.npy").read_bytes()[:300]])
def test_a_damaged_file_is_named(tmp_path, content):
    (tmp_path / "vgg.npy").write_bytes(content)
    with pytest.raises(UsageError, match=r"vgg\.npy is damaged"):
        load(tmp_path / "vgg.npy")


@pytest.mark.parametrize("tag", ["python/object/apply:builtins.open", "python/object/new:io.FileIO"])
def test_yaml_without_a_loader_runs_no_code(tmp_path, tag):
    yaml = pytest.importorskip("yaml", "6.0")
    old_yaml, marker = PYTHON3.module("yaml"), tmp_path / "marker"
    assert list(old_yaml.load_all("size: !!python/tuple [1, 2]")) == [{"size": (1, 2)}]
    with pytest.raises(yaml.YAMLError):
        old_yaml.load(f"!!{tag} ['{marker}', w]")
    assert not marker.exists()
