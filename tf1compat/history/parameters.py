"""How the parameters of public functions differed between releases: their positions, and their keywords."""

import functools
from typing import Dict, List, NamedTuple, Optional

from tf1compat.history import rows_by_path
from tf1compat.history.names import Span
from tf1compat.versions import Change, Version


class EarlierOrder(NamedTuple):
    """The parameters of a function before it gained an optional one in the middle."""

    path: str
    #: The first release with another order, or None if that came with TensorFlow 2.
    until: Optional[Version]
    #: The parameters before that, with "_" for those that are still in their place.
    parameters: List[str]

    @property
    def kept(self) -> int:
        """How many parameters are still in their place."""
        return self.parameters.count("_")

    @property
    def change(self) -> Optional[Change]:
        return self.until and Change(str(self.until), f"a new parameter comes before {self.parameters[self.kept]}")


@functools.lru_cache(maxsize=None)
def earlier_orders() -> List[EarlierOrder]:
    """Return all the earlier orders. Those of one function come oldest first."""
    return [
        EarlierOrder(path, Version.parse(until) if until else None, names.split(","))
        for path, rows in rows_by_path("positions.tsv").items()
        for until, names in rows
    ]


def versions_with(path: str, keyword: str) -> Optional[Span]:
    """Return the releases whose function at `path` below `tensorflow` took `keyword`, or None if all or none did."""
    return changing_keywords(path).get(keyword)


def changing_keywords(path: str) -> Dict[str, Span]:
    """Return the releases that took each keyword of the function at `path`, leaving out those that all took."""
    rows = rows_by_path("keywords.tsv.gz").get(path, ())
    return {keyword: (Version.parse(first), Version.parse(last)) for keyword, first, last in rows}
