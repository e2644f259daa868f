"""Assertions that prove a port or a hand-written gradient right.

pytest imports this package on every run, for the plugin, so each name loads on first use.
"""

import importlib
from typing import TYPE_CHECKING, Any, List

if TYPE_CHECKING:
    from tf1compat.testing.calls import eager_mode
    from tf1compat.testing.equivalence import assert_equivalent, check_equivalent
    from tf1compat.testing.finite_differences import assert_gradient, check_gradient
    from tf1compat.testing.report import Report

__all__ = ["Report", "assert_equivalent", "assert_gradient", "check_equivalent", "check_gradient", "eager_mode"]

_HOMES = {
    "Report": "report",
    "eager_mode": "calls",
    "assert_equivalent": "equivalence",
    "check_equivalent": "equivalence",
    "assert_gradient": "finite_differences",
    "check_gradient": "finite_differences",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> List[str]:
    return sorted({*globals(), *__all__})
