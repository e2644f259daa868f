"""What the user can ask of a verification."""

from typing import NamedTuple, Optional


class Options(NamedTuple):
    #: How many calls of each kind of run to check.
    runs: int = 3
    #: How many kinds of run to check. A script that adds ops on each step has no end of them.
    kinds: int = 100
    rtol: Optional[float] = None
    #: Whether to end the script once it only repeats what has been checked.
    stop: bool = False
