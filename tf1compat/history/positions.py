"""The public functions that gained an optional parameter in the middle, which moved the later ones."""

import functools
from pathlib import Path
from typing import List, NamedTuple, Optional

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
        return self.until and Change(str(self.until), f"{self.parameters[self.kept]} is further back in the parameters")


@functools.lru_cache(maxsize=None)
def earlier_orders() -> List[EarlierOrder]:
    """The orders of one function come oldest first."""
    lines = Path(__file__).with_name("positions.tsv").read_text("utf-8").splitlines()[1:]
    rows = (line.split("\t") for line in lines)
    return [
        EarlierOrder(path, Version.parse(until) if until else None, names.split(",")) for path, until, names in rows
    ]
