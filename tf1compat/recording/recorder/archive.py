"""Reading and writing the recording file, one record at a time. The manual's reference page describes the format."""

import gzip
import hashlib
import json
import re
import zlib
from typing import IO, Any, Dict, Iterator, List, NamedTuple, Tuple

import numpy as np

from tf1compat.errors import UsageError
from tf1compat.session.arguments import fetched_array

VERSION = 1
_SIGNATURE = b"tf1compat recording %d\n"
#: Finds a recording of any version.
MARK = rb"\Atf1compat recording \d+\n"
_TEXT = "text"


class Entry(NamedTuple):
    """An array of a step. `role` is what it was to the step, and `name` tells it from others in that role."""

    role: str
    name: str
    value: np.ndarray


Record = Tuple[Dict[str, Any], List[Entry]]


class ArchiveWriter:
    def __init__(self, file: IO[bytes]) -> None:
        file.write(_SIGNATURE % VERSION)
        self._stream = gzip.GzipFile("", "wb", 1, file, mtime=0)
        self._digests: Dict[Tuple[str, str], tuple] = {}

    def write(self, fields: Dict[str, Any], entries: List[Entry]) -> None:
        described, payloads = [], []
        for role, name, value in entries:
            dtype, payload = _encode(value)
            description: Dict[str, Any] = {"role": role, "name": name}
            digest = dtype, value.shape, hashlib.sha1(payload).digest()
            if self._digests.get(_slot(role, name)) != digest:
                self._digests[_slot(role, name)] = digest
                description.update(dtype=dtype, shape=value.shape, bytes=len(payload))
                payloads.append(payload)
            described.append(description)
        self._stream.write(json.dumps(dict(fields, arrays=described)).encode() + b"\n")
        for payload in payloads:
            self._stream.write(payload)

    def close(self) -> None:
        self._stream.close()


def read(path: str) -> Iterator[Record]:
    try:
        with open(path, "rb") as file:
            _check_signature(path, file.readline(64))
            with gzip.GzipFile(fileobj=file) as stream:
                yield from _records(stream)
    except UsageError:
        raise
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError, MemoryError, OverflowError) as error:
        if getattr(error, "strerror", None):
            raise UsageError(f"cannot read {path}: {error.strerror}") from None  # type: ignore[union-attr]
        raise damaged(path, error) from None


def storable(value: object) -> np.ndarray:
    """Return a copy of a fed or fetched value, in a dtype that a recording can hold."""
    array = fetched_array(value)
    if array.dtype.kind in "OSU":
        items = [item.encode() if isinstance(item, str) else bytes(item) for item in array.flat]
        return np.array(items, object).reshape(array.shape)
    return np.array(array, np.float32 if array.dtype.name == "bfloat16" else None)


def damaged(path: str, reason: object) -> UsageError:
    return UsageError(f"{path} is truncated or damaged ({reason}): record it again")


def _check_signature(path: str, line: bytes) -> None:
    match = re.fullmatch(_SIGNATURE.replace(b"%d", rb"([1-9]\d*)"), line)
    if match is None:
        raise UsageError(f"{path} is not a tf1compat recording; `tf1compat record -o FILE SCRIPT` makes one")
    if int(match.group(1)) > VERSION:
        raise UsageError(
            f"{path} is a version {int(match.group(1))} recording, and this tf1compat reads up to version {VERSION}: "
            "install a newer tf1compat"
        )


def _records(stream: gzip.GzipFile) -> Iterator[Record]:
    latest: Dict[Tuple[str, str], np.ndarray] = {}
    for line in stream:
        fields, entries = json.loads(line.decode()), []
        for array in fields["arrays"]:
            slot = _slot(array["role"], array["name"])
            if "bytes" in array:
                latest[slot] = _decode(array["dtype"], stream.read(array["bytes"])).reshape(array["shape"])
            entries.append(Entry(array["role"], array["name"], latest[slot]))
        yield fields, entries


def _slot(role: str, name: str) -> Tuple[str, str]:
    """Return the key under which an array is remembered. One that equals the last with its key is not stored."""
    return ("variable" if role in ("initial", "before", "after") else role), name


def _encode(value: np.ndarray) -> Tuple[str, bytes]:
    if value.dtype.kind == "O":
        return _TEXT, json.dumps([item.decode("latin-1") for item in value.flat]).encode()
    return value.dtype.str, value.tobytes()


def _decode(dtype: str, payload: bytes) -> np.ndarray:
    if dtype == _TEXT:
        return np.array([str.encode(item, "latin-1") for item in json.loads(payload.decode())], object)
    if np.dtype(dtype).kind not in "biufc":
        raise ValueError(f"unknown dtype {dtype}")
    return np.frombuffer(payload, dtype)
