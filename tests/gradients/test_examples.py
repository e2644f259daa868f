"""Each program in legacy_examples/ against its plain TF2 twin."""

import builtins
import functools
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

from tests.gradients.modes import entered
from tf1compat._tf import IS_TF1
from tf1compat.legacy import namespace
from tf1compat.testing import assert_equivalent

FOLDER = Path(__file__).parents[2] / "legacy_examples"
SHAPES = {
    "binarised_net": (4, 9),
    "chain_with_variables": (4, 3),
    "gradient_reversal": (4, 2),
    "guided_backprop": (1, 8, 8, 1),
}
NAMES = sorted(path.stem for path in FOLDER.glob("*.py"))


def import_legacy(name, globals=None, locals=None, fromlist=(), level=0):
    root, _, path = name.partition(".")
    return namespace.import_path(path) if root == "tensorflow" else __import__(name, globals, locals, fromlist, level)


@functools.lru_cache(maxsize=None)
def load(name):
    """The globals of an example, which gets the old API without changing this process, and of its twin."""
    old = {"__name__": name, "__builtins__": {**vars(builtins), "__import__": import_legacy}}
    path = FOLDER / f"{name}.py"
    exec(compile(path.read_text(), str(path), "exec"), old)
    return old, runpy.run_path(str(FOLDER / "eager" / path.name))


def numbers(text):
    return [float(it) for it in re.findall(r"-?\d+\.\d*(?:e-?\d+)?", text)]


@pytest.mark.parametrize("name", NAMES)
def test_values_and_gradients_agree(name):
    if IS_TF1 and name == "method_gradient":
        pytest.skip("the twin needs TensorFlow 2")
    old, twin = load(name)
    with entered("eager"):
        eager_fn = twin["Model"]() if "Model" in twin else twin["model"]
    inputs = np.random.RandomState(0).uniform(-2, 2, SHAPES.get(name, (6,))).astype(np.float32)
    assert_equivalent(old["model"], eager_fn, [inputs])


@pytest.mark.tf2_only
@pytest.mark.parametrize("name", NAMES)
def test_the_programs_print_the_same(name, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = []
    for mode, program in zip(("session", "eager"), load(name)):
        with entered(mode):
            program["main"]()
        printed.append(numbers(capsys.readouterr().out))
    assert printed[0]
    assert printed[0] == pytest.approx(printed[1], rel=1e-3)


def test_the_nets_learn(cli):
    before, after = numbers(cli("run", FOLDER / "binarised_net.py").stdout)
    assert before < 0.6 < 0.9 < after
    labels, domains = numbers(cli("run", FOLDER / "gradient_reversal.py").stdout)
    assert domains < 0.6 < 0.95 < labels


def test_the_picture_shows_the_ring(cli, tmp_path):
    from PIL import Image

    assert cli("run", FOLDER / "guided_backprop.py").status == 0
    saliency = np.asarray(Image.open(tmp_path / "guided_backprop.png"), float)[:, 48:]
    strength = np.abs(saliency - np.median(saliency))
    near_ring = np.abs(np.hypot(*np.mgrid[-1:1:48j, -1:1:48j]) - 0.6) < 0.25
    assert strength[near_ring].mean() > 3 * strength[~near_ring].mean()
