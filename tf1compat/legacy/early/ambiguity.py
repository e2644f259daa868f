"""Calls that 0.x and 1.x read differently, and the warning for a 0.x program that makes one under 1.x rules."""

import functools
from typing import Any, Callable, Dict, Optional

from tf1compat import locations, versions
from tf1compat.errors import KnownDifferenceWarning

VERSION_1 = versions.Change("1.0", "labels come before logits, and the names of 0.x are gone")

#: Whether the user left the version to be found from the source. Then any use of 0.x shows that it was found wrongly.
version_is_a_guess = False

# Either can come first, so both are kept until they meet.
_sign_of_0x: Optional[str] = None
_guesses: Dict[str, Optional[locations.Location]] = {}


def saw_0x(spelling: str) -> None:
    """Note that the program used something that only 0.x had."""
    global _sign_of_0x
    if _sign_of_0x is None and VERSION_1.happened:
        _sign_of_0x = spelling
        if version_is_a_guess:
            message = (
                f"only TensorFlow 0.x had {spelling}, but the program is running as {versions.current()}, whose "
                "initializers, seeds and integer division differ. If it was written for 0.x, give --emulate 0.12."
            )
            locations.warn(KnownDifferenceWarning(message))
        _warn()


def only_0x(function: Callable[..., Any]) -> Callable[..., Any]:
    """Decorates a function that 1.0 removed."""

    @functools.wraps(function)
    def noted(*args: Any, **kwargs: Any) -> Any:
        saw_0x(function.__name__)
        return function(*args, **kwargs)

    return noted


def means_0x(reading_of_1x: str) -> bool:
    """Settle a call that both versions accept by the emulated version. The argument says what 1.x makes of it."""
    if not VERSION_1.happened:
        return True
    _guesses.setdefault(reading_of_1x, locations.caller())
    _warn()
    return False


def forget() -> None:
    global _sign_of_0x
    _sign_of_0x = None
    _guesses.clear()


def _warn() -> None:
    while _sign_of_0x and _guesses:
        reading, location = _guesses.popitem()
        message = (
            f"{reading}, as in TensorFlow {versions.current()}. But this program also uses {_sign_of_0x} of 0.x, "
            "which read that call differently. If it was written for 0.x, run it with --emulate 0.12."
        )
        locations.warn(KnownDifferenceWarning(message), location)


versions.on_select(forget)
