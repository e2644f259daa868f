"""The hashes of 64-bit CPython 2.7, which were the same in every run and decided the order of dicts and sets."""

import functools
import math
import numbers
from typing import List, Optional

from tf1compat.old_libs.python2 import is_python2
from tf1compat.source.python2.text import Text, as_bytes, is_unicode

#: Hashes are C longs. They are computed here without a sign.
WORD = 2**64 - 1

_MULTIPLIER = 1000003
# It came from None's address. The low bits, which place it in a small table, were the same in every run of a build.
_HASH_OF_NONE = 8769394893534


def hash_(value: object) -> int:
    """Return what Python 2's `hash` gave."""
    native = hash(value)  # It also refuses what is unhashable.
    old = old_hash(value)
    if old is None:
        return native
    return old - 2**64 if old >= 2**63 else old


def old_hash(value: object) -> Optional[int]:
    """Return the hash that a value had in Python 2, or None if it came from an address or is not known."""
    if type(value) is str:
        return _hash_string(value)
    method = type(value).__hash__
    if is_python2(getattr(method, "__globals__", {})):
        return _hash_integer(method(value))
    if isinstance(value, (str, bytes)):
        return _hash_string(value)
    if isinstance(value, (int, numbers.Integral)) or _is_numpy_bool(value):
        return _hash_integer(int(value))  # type: ignore[call-overload]
    if isinstance(value, (float, numbers.Real)):
        return _hash_float(float(value))
    if isinstance(value, numbers.Complex):
        return _finish(_hash_float(float(value.real)) + _MULTIPLIER * _hash_float(float(value.imag)))
    if isinstance(value, (tuple, frozenset)):
        parts = [old_hash(part) for part in value]
        known = [part for part in parts if part is not None]
        if len(known) < len(parts):
            return None
        return _hash_tuple(known) if isinstance(value, tuple) else _hash_frozenset(known)
    return _HASH_OF_NONE if value is None else None


def _is_numpy_bool(value: object) -> bool:
    return type(value).__module__ == "numpy" and type(value).__name__ in ("bool", "bool_")


def _finish(number: int) -> int:
    """Cut a number to a word. A hash is never -1, which stood for an error."""
    number &= WORD
    return WORD - 1 if number == WORD else number


@functools.lru_cache(maxsize=2**16)
def _hash_string(string: Text) -> int:
    is_wide = isinstance(string, str) and is_unicode(string)
    codes = list(map(ord, string)) if is_wide else memoryview(as_bytes(string))  # type: ignore[arg-type]
    if not codes:
        return 0
    number = codes[0] << 7
    for code in codes:
        number = (number * _MULTIPLIER ^ code) & WORD
    return _finish(number ^ len(codes))


def _hash_integer(number: int) -> int:
    folded = abs(number) % WORD or (WORD if number else 0)
    return _finish(-folded if number < 0 else folded)


def _hash_float(number: float) -> int:
    if math.isnan(number):
        return 0
    if math.isinf(number):
        return _finish(314159 if number > 0 else -271828)
    if number.is_integer():
        return _hash_integer(int(number))
    mantissa, exponent = math.frexp(number)
    fraction, high = math.modf(mantissa * 2**31)
    return _finish(int(high) + int(fraction * 2**31) + (exponent << 15))


def _hash_tuple(hashes: List[int]) -> int:
    number, multiplier = 0x345678, _MULTIPLIER
    for remaining, part in zip(reversed(range(len(hashes))), hashes):
        number = (number ^ part) * multiplier & WORD
        multiplier += 82520 + 2 * remaining
    return _finish(number + 97531)


def _hash_frozenset(hashes: List[int]) -> int:
    number = 1927868237 * (len(hashes) + 1)
    for part in hashes:
        number ^= (part ^ part << 16 ^ 89869747) * 3644798167
    number = (number * 69069 + 907133923) & WORD
    return 590923713 if number == WORD else number
