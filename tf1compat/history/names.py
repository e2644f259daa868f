"""Which old releases had which names."""

import functools
import re
from typing import Dict, List, Optional, Tuple

from tf1compat.history import read_rows
from tf1compat.versions import VERSIONS, Version

#: The first and the last release that had a name.
Span = Tuple[Version, Version]


def versions_of(path: str) -> Optional[Span]:
    """Return the span of a dotted path below `tensorflow`, or None if no release had it.

    An attribute of a class or function, such as "GraphKeys.LOSSES", gets the span of its owner.
    """
    module = ""
    span: Optional[Span] = (VERSIONS[0], VERSIONS[-1])
    for name in re.sub(r"^compat\.v1\.", "", path).split("."):
        if module not in _rows() or name.startswith("__"):
            break
        span = names_in(module).get(name)
        if span is None:
            break
        module = f"{module}.{name}".lstrip(".")
    return span


@functools.lru_cache(maxsize=None)
def names_in(module: str) -> Dict[str, Span]:
    """Return every name that the module at this path ever had."""
    spans: Dict[str, Span] = {}
    for first, last, names in _rows().get(module, ()):
        spans.update(dict.fromkeys(names.split(), (Version.parse(first), Version.parse(last))))
    return spans


def as_text(span: Span) -> str:
    first, last = span
    return str(first) if first == last else f"{first} to {last}"


def modules() -> List[str]:
    return list(_rows())


@functools.lru_cache(maxsize=None)
def _rows() -> Dict[str, List[List[str]]]:
    rows: Dict[str, List[List[str]]] = {}
    for module, *columns in read_rows("names.tsv.gz"):
        rows.setdefault(module, []).append(columns)
    return rows
