"""The public functions that gained an optional parameter in the middle, which moved the later ones."""

import functools
from typing import List, NamedTuple, Optional

from tf1compat.history import read_rows
from tf1compat.versions import Change, Version


class EarlierOrder(NamedTuple):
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
    rows = read_rows("positions.tsv")
    return [
        EarlierOrder(path, Version.parse(until) if until else None, names.split(",")) for path, until, names in rows
    ]
