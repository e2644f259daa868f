"""Values that a test stores in one environment and checks in the others."""

import json
from pathlib import Path
from typing import Any, Dict, Optional, Set

import numpy as np

from tf1compat.aliases import Nested
from tf1compat.errors import UsageError
from tf1compat.files import atomic_path
from tf1compat.testing.report import Report, assert_agrees
from tf1compat.testing.values import compare_all, leaves

_FORMAT = "tf1compat stored values"
_VERSION = 1
_ADVICE = "run this test with --tf1compat-store in the environment that has the right numbers"


class StoredValues:
    """The values of one test, in the file at `path`."""

    def __init__(self, path: Path, storing: bool) -> None:
        self._path, self._storing = path, storing
        self._values: Dict[str, Any] = {}
        self._names: Set[str] = set()

    def check(self, name: str, value: Nested, *, rtol: Optional[float] = None, atol: Optional[float] = None) -> None:
        """Assert that `value` (arrays, numbers or text, in any nesting) is what was stored under `name`."""
        __tracebackhide__ = True
        if name in self._names:
            raise UsageError(f"this test has already checked a value named {name!r}")
        self._names.add(name)
        encoded = {path: _encode(path, leaf) for path, leaf in leaves(value, name).items() if leaf is not None}
        if self._storing:
            self._values[name] = encoded
        actual = {path: _decode(array) for path, array in encoded.items()}
        report = Report(f"this run against {self._path}")
        compare_all(report, actual, actual if self._storing else self._load(name), rtol, atol)
        assert_agrees(report)

    def save(self) -> None:
        """Write the file, if any value was stored."""
        if self._values:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_path(self._path) as partial:
                content = {"format": _FORMAT, "version": _VERSION, "values": self._values}
                partial.write_text(json.dumps(content) + "\n", encoding="utf-8")

    def _load(self, name: str) -> Dict[str, np.ndarray]:
        __tracebackhide__ = True
        if not self._path.exists():
            raise AssertionError(f"there is no {self._path}: {_ADVICE}")
        try:
            content = json.loads(self._path.read_bytes())
            if (content["format"], content["version"]) != (_FORMAT, _VERSION):
                raise ValueError(f"it is {content['format']}, version {content['version']}")
            if name not in content["values"]:
                raise AssertionError(f"{self._path} has no value named {name!r}: {_ADVICE}")
            return {path: _decode(array) for path, array in content["values"][name].items()}
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise UsageError(f"cannot read {self._path} as {_FORMAT}, version {_VERSION} ({error})") from None


def _encode(path: str, leaf: object) -> Dict[str, Any]:
    """Return an array, a number or a text in the form that the file has."""
    if hasattr(leaf, "op") and hasattr(leaf, "graph") and not hasattr(leaf, "numpy"):
        raise UsageError(f"{path} belongs to a graph: check what Session.run gives for it")
    array = np.asarray(leaf)
    elements = array.ravel().tolist()
    if array.dtype.kind in "OSU":
        if not all(isinstance(text, (bytes, str)) for text in elements):
            raise UsageError(f"cannot store {path}: it is not an array, a number or text")
        elements = [text.decode("utf-8", "surrogateescape") if isinstance(text, bytes) else text for text in elements]
        return {"dtype": "object", "shape": array.shape, "elements": elements}
    if array.dtype.kind == "c":
        elements = list(map(str, elements))
    return {"dtype": array.dtype.name, "shape": array.shape, "elements": elements}


def _decode(stored: Dict[str, Any]) -> np.ndarray:
    dtype = np.dtype(stored["dtype"])
    elements = list(map(complex, stored["elements"])) if dtype.kind == "c" else stored["elements"]
    return np.array(elements, dtype).reshape(stored["shape"])
