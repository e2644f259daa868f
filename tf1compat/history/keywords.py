"""The keywords that a public function took in only some of the releases that had it."""

import functools
import gzip
from pathlib import Path
from typing import Dict, Optional, Tuple

from tf1compat.history.names import Span
from tf1compat.versions import Version


def versions_with(path: str, keyword: str) -> Optional[Span]:
    """The releases whose function at `path` below `tensorflow` took `keyword`; None if all or none of them did."""
    span = _rows().get((path, keyword))
    return span and (Version.parse(span[0]), Version.parse(span[1]))


@functools.lru_cache(maxsize=None)
def _rows() -> Dict[Tuple[str, str], Tuple[str, str]]:
    lines = gzip.decompress(Path(__file__).with_name("keywords.tsv.gz").read_bytes()).decode().splitlines()[1:]
    return {(path, keyword): (first, last) for path, keyword, first, last in map(str.split, lines)}
