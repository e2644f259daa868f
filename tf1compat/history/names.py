"""Which old releases had which names, in their modules and in their registries of gradients."""

import functools
import json
import re
from pathlib import Path
from typing import Dict, List, Optional, Tuple

from tf1compat.history import rows_by_path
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
        if module not in rows_by_path("names.tsv.gz") or name.startswith("__"):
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
    for first, last, names in rows_by_path("names.tsv.gz").get(module, ()):
        spans.update(dict.fromkeys(names.split(), (Version.parse(first), Version.parse(last))))
    return spans


def as_text(span: Span) -> str:
    first, last = span
    return str(first) if first == last else f"{first} to {last}"


def modules() -> List[str]:
    return list(rows_by_path("names.tsv.gz"))


@functools.lru_cache(maxsize=None)
def taken_since(name: str) -> Optional[Version]:
    """Return the first release whose registry of gradients had `name`, or None if none up to 1.15 had it."""
    added = json.loads(Path(__file__).with_name("gradients.json").read_bytes())
    return next((Version.parse(version) for version, names in added.items() if name in names), None)
