"""What the user can ask of a verification."""

from typing import NamedTuple, Optional


class VerifyOptions(NamedTuple):
    #: How many calls to check of each signature, which is one set of fetches and feed keys in one session.
    runs: int = 3
    #: How many signatures to check. A script that adds ops on each step has no end of them.
    signatures: int = 100
    #: Replaces the default for each floating dtype.
    rtol: Optional[float] = None
    #: Whether to end the script once it only repeats what has been checked.
    stop: bool = False
