"""Reading a code object in the `marshal` format of Python 2.7 to 3.7."""

import io
import struct
from typing import Any, List, NamedTuple, Optional, Tuple

_IS_REFERENCED = 0x80
_CONSTANTS = {"N": None, "T": True, "F": False, ".": Ellipsis}


class OldCode(NamedTuple):
    is_python2: bool
    argument_count: int
    keyword_only_count: int
    flags: int
    instructions: bytes
    constants: tuple
    names: Tuple[str, ...]
    local_names: Tuple[str, ...]
    free_names: Tuple[str, ...]
    cell_names: Tuple[str, ...]
    file: str
    name: str


def old_code(data: bytes) -> Optional[OldCode]:
    """Return the code that `data` holds, or None if it holds anything else, such as the code of a later Python."""
    try:
        # The string of instructions follows four numbers in Python 2, and five in Python 3.
        code = _Reader(data, is_python2=data[:1] == b"c" and data[17:18] == b"s" and data[21:22] != b"s").read()
    except (ValueError, LookupError, struct.error, RecursionError):
        return None
    return code if isinstance(code, OldCode) else None


class _Reader:
    def __init__(self, data: bytes, is_python2: bool) -> None:
        self._stream, self._is_python2 = io.BytesIO(data), is_python2
        self._earlier: List[Any] = []

    def read(self) -> Any:
        tag = self._unpack("B")
        kind, index = chr(tag & ~_IS_REFERENCED), len(self._earlier)
        is_kept = kind == "t" if self._is_python2 else tag & _IS_REFERENCED
        self._earlier += [None] * bool(is_kept)
        value = self._value(kind)
        if is_kept:
            self._earlier[index] = value
        return value

    def _value(self, kind: str) -> Any:
        if kind in _CONSTANTS:
            return _CONSTANTS[kind]
        if kind in "iIg":
            return self._unpack({"i": "<i", "I": "<q", "g": "<d"}[kind])
        if kind == "y":
            return complex(self._unpack("<d"), self._unpack("<d"))
        if kind == "l":
            count = self._unpack("<i")
            return (-1 if count < 0 else 1) * sum(self._unpack("<H") << 15 * place for place in range(abs(count)))
        if kind in "rR":
            return self._earlier[self._unpack("<i")]
        if kind in "stuaAzZ":
            text = self._stream.read(self._unpack("B" if kind in "zZ" else "<I"))
            if self._is_python2 and kind != "u":
                return text.decode("latin-1")
            return text if kind == "s" else text.decode("utf-8", "surrogatepass")
        if kind in "()>":
            items = tuple(self.read() for _ in range(self._unpack("B" if kind == ")" else "<I")))
            return frozenset(items) if kind == ">" else items
        if kind == "c":
            return self._code()
        raise ValueError(f"unknown type {kind!r}")

    def _code(self) -> OldCode:
        numbers = [self._unpack("<i") for _ in range(4 if self._is_python2 else 5)]
        instructions, *tables = (self.read() for _ in range(6))
        if not all(isinstance(table, tuple) for table in tables):
            raise ValueError("it is the code of another Python")
        file, name, _, _ = self.read(), self.read(), self._unpack("<i"), self.read()
        if self._is_python2:
            instructions, numbers[1] = instructions.encode("latin-1"), 0
        return OldCode(self._is_python2, numbers[0], numbers[1], numbers[-1], instructions, *tables, file, name)  # type: ignore[call-arg]

    def _unpack(self, form: str) -> Any:
        return struct.unpack(form, self._stream.read(struct.calcsize(form)))[0]
