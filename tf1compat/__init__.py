"""Run TensorFlow 0.x and 1.x code on today's TensorFlow, prove its numbers, and port it.

Importing this package does not import TensorFlow: each public name loads on first use.
"""

import importlib
from typing import Any, List

__version__ = "0.1.0"

_HOMES = {
    "install": "tf1compat.importer.in_process",
    "load_ipython_extension": "tf1compat.importer.in_process",
    "Defun": "tf1compat.gradients.defun",
    "RegisterGradient": "tf1compat.gradients.registration",
    "gradient_override_map": "tf1compat.gradients.overrides",
    "custom_gradient": "tf1compat.gradients.methods",
    "py_func": "tf1compat.gradients.py_func",
    "with_gradient": "tf1compat.gradients.chains",
    "change_gradient": "tf1compat.gradients.chains",
    "standard_gradient": "tf1compat.gradients.chains",
    "Tf1compatError": "tf1compat.errors",
    "Tf1compatWarning": "tf1compat.errors",
    "GradientError": "tf1compat.errors",
    "UnsupportedError": "tf1compat.errors",
    "IneffectiveOverrideWarning": "tf1compat.errors",
    "KnownDifferenceWarning": "tf1compat.errors",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tf1compat' has no attribute {name!r}")
    value = globals()[name] = getattr(importlib.import_module(_HOMES[name]), name)
    return value


def __dir__() -> List[str]:
    return sorted({*globals(), *_HOMES})
