"""Showing the progress of long work."""

import sys
from typing import Any, Optional

#: Work that ends sooner than this many seconds shows nothing.
_DELAY = 5


def progress_bar(doing: str, total: Optional[int] = None, unit: str = "step") -> Any:
    """Return a tqdm bar, which is shown only on a terminal and vanishes at its end."""
    from tqdm import tqdm

    class Bar(tqdm):
        monitor_interval = 0  # It would start a thread in the user's program.

    return Bar(
        desc=f"tf1compat: {doing}", total=total, unit=unit, file=sys.stderr, disable=None, leave=False, delay=_DELAY
    )
