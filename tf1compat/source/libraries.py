"""Telling an installed library that was written for TensorFlow 1 from a modern one."""

import functools
import importlib.util
import re
import sys
from pathlib import Path
from typing import Optional

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet

from tf1compat import locations
from tf1compat.source import releases

if sys.version_info >= (3, 10):
    from importlib import metadata
else:
    import importlib_metadata as metadata

_DISTRIBUTIONS = ("tensorflow", "tensorflow-cpu", "tensorflow-gpu")
_TF1_RELEASES = ["0.12.1", *(f"1.{minor}.{patch}" for minor in range(16) for patch in range(6))]

# Spellings that work only before TensorFlow 2.0, or only since, or that nobody needed before it.
_TF1_SPELLING = re.compile(
    rb"\b(?:tf|tensorflow)\.(?:Session|InteractiveSession|placeholder|get_variable|variable_scope|contrib|layers"
    rb"|get_default_graph|get_collection|GraphKeys|ConfigProto|global_variables\w*|trainable_variables"
    rb"|random_(?:normal|uniform)|truncated_normal|train\.(?:\w+Optimizer|Saver)|assign|py_func|log|to_float)\b"
)
_TF2_SPELLING = re.compile(
    rb"\b(?:tf|tensorflow)\.(?:compat\.v[12]|function(?!\.Defun)|Module|GradientTape|TensorSpec|config|experimental"
    rb"|keras|executing_eagerly)\b"
)


@functools.lru_cache(maxsize=None)
def written_for_tf1(package: str, root: Path) -> bool:
    """Return whether the top-level package or module at `root` is old, by its metadata and then by its source.

    With no evidence either way it counts as old, like the program that imports it.
    """
    if root.parent.name == releases.FOLDER:
        return True
    distribution = _distribution_of(package, root.parent)
    if distribution is None:
        return _source_is_old(root)
    declared = distribution.metadata
    # No TensorFlow 1 was ever built for a Python after 3.7.
    pythons = SpecifierSet(",".join(declared.get_all("Requires-Python") or ()))
    if not any(pythons.filter(["2.7.18", "3.5.10", "3.6.15", "3.7.17"])):
        return False
    if any(_excludes_tf1(line) for line in declared.get_all("Requires-Dist") or ()):
        return False
    return _source_is_old(root)


def too_new_or_missing(package: str) -> Optional[str]:
    """Return the complaint about one of the `OLD_LIBRARIES` that old code cannot use as it is installed."""
    if package not in releases.OLD_LIBRARIES:
        return None
    spec = getattr(sys.modules.get(package), "__spec__", None) or importlib.util.find_spec(package)
    if spec is None:
        return releases.complaint_about(package, None)
    root = locations.installed_root(spec.origin or "")
    distribution = root and _distribution_of(package, root.parent)
    return releases.complaint_about(package, distribution.version) if distribution else None


def _distribution_of(package: str, folder: Path) -> Optional[metadata.Distribution]:
    """Return the distribution that installed `package` in `folder`. It may have another name, as pillow has for PIL."""
    namesake = next(iter(metadata.distributions(name=package, path=[str(folder)])), None)
    if namesake is None and package in locations.distributions_in(folder):
        return metadata.PathDistribution(locations.distributions_in(folder)[package])
    return namesake


def _excludes_tf1(line: str) -> bool:
    try:
        requirement = Requirement(line)
    except InvalidRequirement:  # Old metadata is often looser than today's rules.
        return False
    return requirement.name in _DISTRIBUTIONS and not any(requirement.specifier.filter(_TF1_RELEASES))


def _source_is_old(root: Path) -> bool:
    """Compare the counts of old and modern spellings. Parsing a whole library would take too long."""
    old = modern = 0
    for file in root.rglob("*.py") if root.is_dir() else [root]:
        source = file.read_bytes()
        if b"tensorflow" in source:
            old += len(_TF1_SPELLING.findall(source))
            modern += len(_TF2_SPELLING.findall(source))
    return old >= modern
