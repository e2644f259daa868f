"""Calls that 0.x and 1.x read differently, and the warning for a 0.x program that makes one under 1.x rules."""

import functools
import numbers
from typing import Any, Dict, Optional

from tf1compat import changes, locations, versions
from tf1compat._tf import tf, v1
from tf1compat.aliases import Decorator, Function, TensorLike
from tf1compat.errors import KnownDifferenceWarning
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, origin_of_caller

#: Whether the user left the version to be found from the source. Then any use of 0.x shows that it was found wrongly.
version_is_a_guess = False

# A warning needs a sign of 0.x and an ambiguous call. Either can come first, so both are kept.
_sign_of_0x: Optional[str] = None
_ambiguous_calls: Dict[str, Optional[locations.Location]] = {}


def is_one_integer(value: TensorLike) -> bool:
    """Return whether `value` is one integer, which can be an axis or a size but cannot be joined or split."""
    if tf.is_tensor(value):
        return value.dtype.is_integer and tf.TensorShape(value.shape).rank == 0
    return isinstance(value, (numbers.Integral, v1.Dimension))


def saw_0x(spelling: str) -> None:
    """Note that the program used something that only 0.x had."""
    global _sign_of_0x
    if _sign_of_0x is None and changes.VERSION_1.happened:
        _sign_of_0x = spelling
        if version_is_a_guess:
            message = (
                f"only TensorFlow 0.x had {spelling}, but the program is running as {versions.current()}, whose "
                "initializers, seeds and integer division differ. If it was written for 0.x, give --emulate 0.12."
            )
            locations.warn(KnownDifferenceWarning(message))
        _warn()


def provides_0x(*paths: str) -> Decorator:
    """Put a function that 1.0 removed at these paths, also on real 1.15. A call of it is a sign of 0.x."""
    origin = origin_of_caller()

    def decorate(function: Function) -> Function:
        @functools.wraps(function)
        def noted(*args: Any, **kwargs: Any) -> Any:
            saw_0x(function.__name__)
            return function(*args, **kwargs)

        register(NameTable(names=dict.fromkeys(paths, noted), on_tf1=True, origin=origin))
        return noted

    return decorate


def means_0x(reading_of_1x: str) -> bool:
    """Return whether an ambiguous call is read as in 0.x. If not, note what 1.x makes of it, for a warning."""
    if not changes.VERSION_1.happened:
        return True
    _ambiguous_calls.setdefault(reading_of_1x, locations.caller())
    _warn()
    return False


def forget() -> None:
    """Drop the signs of 0.x and the ambiguous calls that were seen so far."""
    global _sign_of_0x
    _sign_of_0x = None
    _ambiguous_calls.clear()


def _warn() -> None:
    while _sign_of_0x and _ambiguous_calls:
        reading, location = _ambiguous_calls.popitem()
        message = (
            f"{reading}, as in TensorFlow {versions.current()}. But this program also uses {_sign_of_0x} of 0.x, "
            "which read that call differently. If it was written for 0.x, run it with --emulate 0.12."
        )
        locations.warn(KnownDifferenceWarning(message), location)


versions.on_select(forget)
