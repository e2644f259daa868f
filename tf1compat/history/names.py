"""Which old releases had which names."""

import functools
import gzip
import re
from pathlib import Path
from typing import Dict, List, Optional, Tuple

from tf1compat.versions import RELEASES, Version

#: The first and the last release that had a name.
Span = Tuple[Version, Version]


def versions_of(path: str) -> Optional[Span]:
    """The span of a dotted path below `tensorflow`, or None if no release had it.

    An attribute of a class or function, such as "GraphKeys.LOSSES", gets the span of its owner.
    """
    module = ""
    span: Optional[Span] = (Version.parse(RELEASES[0]), Version.parse(RELEASES[-1]))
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
    """Every name that the module at this path ever had."""
    spans: Dict[str, Span] = {}
    for row in _rows().get(module, ()):
        first, last, names = row.split("\t")
        spans.update(dict.fromkeys(names.split(), (Version.parse(first), Version.parse(last))))
    return spans


def modules() -> List[str]:
    return list(_rows())


@functools.lru_cache(maxsize=None)
def _rows() -> Dict[str, List[str]]:
    rows: Dict[str, List[str]] = {}
    for line in gzip.decompress(Path(__file__).with_name("names.tsv.gz").read_bytes()).decode().splitlines()[1:]:
        module, _, row = line.partition("\t")
        rows.setdefault(module, []).append(row)
    return rows
