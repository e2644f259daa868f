"""Writing the files of a port, and running their test."""

import inspect
import json
import subprocess
import sys
from pathlib import Path
from typing import Dict

import numpy as np

from tf1compat._tf import tf
from tf1compat._tf.behaviour import eager_mode
from tf1compat.importer.children import plain_environment
from tf1compat.numerics import closeness
from tf1compat.port import library
from tf1compat.port.module import CONSTANTS_FILE, Module
from tf1compat.port.reference import Reference

_RUFF = (sys.executable, "-m", "ruff")
_RUFF_OPTIONS = ("--isolated", "--no-cache", "--quiet", "--line-length=120")


def write(folder: Path, module: Module, reference: Reference) -> None:
    used = list(library.names_in(module.source))
    sources = {"model": module.source, **{name: library.excerpt(name, used) for name in library.FILES}}
    sources.update({name: library.template(name) for name in ("checkpoints", "test_model")})
    sources["closeness"] = inspect.getsource(closeness)
    for name, source in sources.items():
        if source:
            (folder / f"{name}.py").write_text(source, "utf-8")
    _format(folder)
    if module.constants:
        np.savez_compressed(folder / CONSTANTS_FILE, **module.constants)
    old_names = module.legacy_names()
    (folder / "legacy_names.json").write_text(json.dumps(old_names, indent=1) + "\n", "utf-8")

    expected = folder / "expected"
    expected.mkdir()
    (expected / "cases.json").write_text(json.dumps(reference.cases, indent=1) + "\n", "utf-8")
    np.savez_compressed(expected / "arrays.npz", **reference.arrays)
    _save_legacy(expected / "legacy_weights", {old_names[name]: it for name, it in reference.weights.items()})


def _format(folder: Path) -> None:
    for command in (("check", "--select=F401,I", "--fix-only"), ("format",)):
        subprocess.run([*_RUFF, *command, *_RUFF_OPTIONS, "."], cwd=folder, env=plain_environment(), check=True)


def _save_legacy(prefix: Path, weights: Dict[str, np.ndarray]) -> None:
    """Write a checkpoint as `tf.train.Saver` does. The format needs at least one entry."""
    weights = weights or {"empty": np.zeros(0)}
    with eager_mode():
        tensors = [tf.constant(it) for it in weights.values()]
        tf.raw_ops.SaveV2(
            prefix=str(prefix), tensor_names=list(weights), shape_and_slices=[""] * len(weights), tensors=tensors
        )
