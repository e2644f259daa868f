"""The keywords that a public function took in only some of the releases that had it."""

import functools
from typing import Dict, List, Optional

from tf1compat.history import read_rows
from tf1compat.history.names import Span
from tf1compat.versions import Version


def versions_with(path: str, keyword: str) -> Optional[Span]:
    """Return the releases whose function at `path` below `tensorflow` took `keyword`, or None if all or none did."""
    return changing_keywords(path).get(keyword)


def changing_keywords(path: str) -> Dict[str, Span]:
    """Return the releases that took each keyword of the function at `path`, leaving out those that all took."""
    return {keyword: (Version.parse(first), Version.parse(last)) for keyword, first, last in _rows().get(path, ())}


@functools.lru_cache(maxsize=None)
def _rows() -> Dict[str, List[List[str]]]:
    rows: Dict[str, List[List[str]]] = {}
    for path, *columns in read_rows("keywords.tsv.gz"):
        rows.setdefault(path, []).append(columns)
    return rows
