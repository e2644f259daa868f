"""Writing the recording file, one record at a time. The manual's reference page describes the format."""

import hashlib
import json
import zlib
from typing import IO, Any, Dict, List, NamedTuple, Sequence, Tuple

import numpy as np

from tf1compat.session.arguments import fetched_array

VERSION = 2
SIGNATURE = b"tf1compat recording %d\n"
#: Finds a recording of any version.
MARK = rb"\Atf1compat recording \d+\n"
TEXT = "text"
#: The limits, in bytes, for a record's line of JSON, for an array of numbers and for one of text.
LONGEST_LINE, LARGEST_ARRAY, LARGEST_TEXT = 2**24, 2**31, 2**28

_SAMPLE_SIZE = 128
# Trained weights hardly shrink, and trying takes longer than all else. So a large array is tried on this many bytes.
_TRIAL = 2**14


class Entry(NamedTuple):
    """An array of a step. `role` is what it was to the step, and `name` tells it from others in that role."""

    role: str
    name: str
    value: np.ndarray


class TooLarge(ValueError):
    """A record is past the limits of the format."""


class ArchiveWriter:
    """Writes records, without the file's first line. Each is whole gzip members, so records can be joined as bytes."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._digests: Dict[Tuple[str, str], tuple] = {}

    def write(self, fields: Dict[str, Any], entries: Sequence[Entry] = ()) -> None:
        described, payloads = [], []
        for role, name, value in entries:
            dtype, payload = _encode(value)
            description: Dict[str, Any] = {"role": role, "name": name}
            fingerprint = digest(value)
            if self._digests.get(slot(role, name)) != fingerprint:
                self._digests[slot(role, name)] = fingerprint
                description.update(dtype=dtype, shape=value.shape, bytes=payload.size)
                payloads.append(payload)
            described.append(description)
        line = json.dumps(dict(fields, arrays=described)).encode() + b"\n"
        check_limits(len(line), described)
        self._write_members([np.frombuffer(line, np.uint8), *payloads])

    def _write_members(self, pieces: List[np.ndarray]) -> None:
        level, member = 1, _gzip_member(1)
        for piece in pieces:
            wanted = 1 if piece.size < _TRIAL or len(zlib.compress(piece[-_TRIAL:].data, 1)) < 0.8 * _TRIAL else 0
            if wanted != level:
                write_all(self._file, member.flush())
                level, member = wanted, _gzip_member(wanted)
            write_all(self._file, member.compress(piece.data))
        write_all(self._file, member.flush())


def check_limits(line_length: int, arrays: Sequence[Dict[str, Any]] = ()) -> None:
    if line_length > LONGEST_LINE:
        raise TooLarge(f"a record's description is longer than {LONGEST_LINE >> 20} MiB")
    for array in arrays:
        limit = LARGEST_TEXT if array.get("dtype") == TEXT else LARGEST_ARRAY
        if array.get("bytes", 0) > limit:
            raise TooLarge(f"an array is larger than {limit >> 20} MiB")


def write_all(file: IO[bytes], data: bytes) -> None:
    """Write to a file without a buffer, which a forked child would write out a second time."""
    while data:
        data = data[file.write(data) or len(data) :]


def storable(value: object) -> np.ndarray:
    """Return a copy of a fed or fetched value, in a dtype that a recording can hold."""
    array = fetched_array(value)
    if array.dtype.kind in "OSU":
        items = [bytes(item) if isinstance(item, (bytes, bytearray)) else item.encode("utf-8") for item in array.flat]
        return np.array(items, object).reshape(array.shape)
    return np.array(array, np.float32 if array.dtype.name == "bfloat16" else None)


def sample_of(value: np.ndarray) -> np.ndarray:
    """Return a few elements that are spread evenly over an array, and the same ones each time."""
    count = min(value.size, _SAMPLE_SIZE)
    return value.reshape(-1)[np.arange(count) * (value.size - 1) // max(count - 1, 1)]


def digest(value: np.ndarray) -> tuple:
    """Return what two arrays share only if they are the same."""
    dtype, payload = _encode(value)
    return dtype, value.shape, hashlib.sha1(payload.data).hexdigest()


def slot(role: str, name: str) -> Tuple[str, str]:
    """Return the key under which an array is remembered. One that equals the last with its key is not stored."""
    return ("variable" if role in ("initial", "before", "after") else role), name


def _gzip_member(level: int) -> Any:
    return zlib.compressobj(level, zlib.DEFLATED, 16 + zlib.MAX_WBITS)


def _encode(value: np.ndarray) -> Tuple[str, np.ndarray]:
    """Return the name of the dtype, and the bytes as a vector."""
    if value.dtype.kind == "O":
        return TEXT, np.frombuffer(json.dumps([item.decode("latin-1") for item in value.flat]).encode(), np.uint8)
    return value.dtype.str, np.ascontiguousarray(value).reshape(-1).view(np.uint8)
