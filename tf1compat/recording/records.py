"""Reading the records of a recording file, and refusing one that is damaged or past the limits of the format."""

import gzip
import json
import re
import zlib
from typing import Any, Dict, Iterator, List, Tuple

import numpy as np

from tf1compat.errors import UsageError
from tf1compat.recording.recorder import archive
from tf1compat.recording.recorder.archive import Entry

Fields = Dict[str, Any]

_CHUNK = 2**22
# A form is a type, a tuple of alternatives, a list with the form of every item, or a dict with that of every value.
_TEXT_OR_NONE = (str, type(None))
_FORMS: Dict[str, Fields] = {
    "step": {
        **{"line": _TEXT_OR_NONE, "in_full": bool, "error": _TEXT_OR_NONE, "variables": [[(str, [int])]]},
        **{"draws": {str: str}, "seeds": [[int]], "uncontrolled": [str], "origins": {str: str}, "own_seeds": [[int]]},
    },
    "stage": {"stage": str},
    "end": {
        **{"steps": int, "complete": bool, "unseen": [str], "seed": int, "seeds": {str: [[int]]}, "python": str},
        **{"tensorflow": str, "emulated": _TEXT_OR_NONE, "arguments": ([str], type(None)), "process": _TEXT_OR_NONE},
        **{"started": (float, int), "saved_in": [str], "found_checkpoint": bool},
    },
}
#: What stands for the fields that format 1 lacks.
_ADDED_IN_2: Fields = {
    **{"origins": {}, "own_seeds": [], "process": None},
    **{"started": 0, "saved_in": [], "found_checkpoint": False},
}


def version_of(path: str) -> int:
    try:
        with open(path, "rb") as file:
            found = re.fullmatch(archive.SIGNATURE.replace(b"%d", rb"([1-9]\d*)"), file.readline(64))
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if found is None:
        raise UsageError(f"{path} is not a tf1compat recording; `tf1compat record -o FILE SCRIPT` makes one")
    if int(found[1]) > archive.VERSION:
        raise UsageError(
            f"{path} is a version {int(found[1])} recording, and this tf1compat reads up to version "
            f"{archive.VERSION}: install a newer tf1compat"
        )
    return int(found[1])


def read(path: str, with_arrays: bool = True) -> Iterator[Tuple[Fields, List[Entry]]]:
    """Yield the fields and the arrays of each record. Arrays that are not wanted are still checked."""
    missing = _ADDED_IN_2 if version_of(path) == 1 else {}
    try:
        with open(path, "rb") as file:
            file.readline()
            with gzip.GzipFile(fileobj=file) as stream:
                yield from _records(stream, missing, with_arrays)
    except RecursionError:
        raise damaged(path, "a record is nested too deeply") from None
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError, MemoryError, OverflowError) as error:
        raise damaged(path, error) from None


def damaged(path: str, reason: object) -> UsageError:
    return UsageError(f"{path} is truncated or damaged ({str(reason)[:200]}): record it again")


def _records(stream: gzip.GzipFile, missing: Fields, with_arrays: bool) -> Iterator[Tuple[Fields, List[Entry]]]:
    latest: Dict[Tuple[str, str], Any] = {}
    for line in iter(lambda: stream.readline(archive.LONGEST_LINE + 1), b""):
        archive.check_limits(len(line))
        fields, entries = {**missing, **json.loads(line)}, []
        _check_fields(fields)
        for array in fields["arrays"]:
            slot = archive.slot(array["role"], array["name"])
            if "bytes" in array:
                latest[slot] = None  # So that both need not be in memory.
                latest[slot] = _array(stream, array, with_arrays)
            entries.append(Entry(array["role"], array["name"], latest[slot]))
        yield fields, entries


def _check_fields(fields: Fields) -> None:
    forms = {"arrays": [dict], **_FORMS.get(fields.get("record", ""), {"record": ()})}
    if not all(name in fields and _fits(fields[name], form) for name, form in forms.items()):
        raise ValueError("a record is incomplete")
    for array in fields["arrays"]:
        forms = {"role": str, "name": str, **({"dtype": str, "shape": [int], "bytes": int} if len(array) > 2 else {})}
        if not all(_fits(array.get(name), form) for name, form in forms.items()):
            raise ValueError("an array is not described")
    archive.check_limits(0, fields["arrays"])
    seeds = fields["seeds"].values() if fields["record"] == "end" else ()
    if any(len(pair) != 2 or max(map(abs, pair)) >= 2**63 for pairs in seeds for pair in pairs):
        raise ValueError("a seed is not two numbers")
    if fields["record"] == "end" and not 0 <= fields["seed"] < 2**32:
        raise ValueError("its seed is out of range")
    if fields["record"] == "step":
        _check_names(fields)


def _check_names(step: Fields) -> None:
    variables = {name for name, _, _ in step["variables"]}
    for array in step["arrays"]:
        is_of_variable = array["role"] in ("initial", "probe", "before", "after", "sample", "gradient")
        if is_of_variable and array["name"] not in variables:
            raise ValueError("an array belongs to no variable")
    if not step["error"] and step["draws"].keys() != {it["name"] for it in step["arrays"] if it["role"] == "draw"}:
        raise ValueError("a random value is missing")


def _fits(value: Any, form: Any) -> bool:
    if isinstance(form, tuple):
        return any(_fits(value, alternative) for alternative in form)
    if isinstance(form, list):
        return type(value) is list and all(_fits(item, form[0]) for item in value)
    if isinstance(form, dict):
        return type(value) is dict and all(_fits(item, form[str]) for item in value.values())
    return type(value) is form


def _array(stream: gzip.GzipFile, array: Fields, is_wanted: bool) -> Any:
    dtype, shape, size = array["dtype"], array["shape"], array["bytes"]
    if min([size, *shape]) < 0:
        raise ValueError("a size is negative")
    if dtype == archive.TEXT:
        return np.array([str.encode(item, "latin-1") for item in json.loads(stream.read(size))], object).reshape(shape)
    if not re.fullmatch(r"[<>|][biufc]\d{1,2}", dtype):
        raise ValueError(f"unknown dtype {dtype}")
    if np.broadcast_to(np.zeros((), dtype), shape).nbytes != size:
        raise ValueError("an array's size does not fit its shape")
    if is_wanted:
        return np.frombuffer(stream.read(size), dtype).reshape(shape)
    while size:
        read = len(stream.read(min(size, _CHUNK)))
        if not read:
            raise EOFError("an array is cut short")
        size -= read
    return None
