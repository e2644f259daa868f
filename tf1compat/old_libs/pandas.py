"""pandas as it was in 0.24."""

import functools
from typing import Any, Iterable, Optional

from tf1compat import targets
from tf1compat.aliases import Function
from tf1compat.old_libs.tables import LibraryTable, wrapping
from tf1compat.signatures import OldSignature


def _as_matrix(table: Any, columns: Optional[Iterable[str]] = None) -> object:
    return (table if columns is None else table[list(columns)]).to_numpy(copy=True)  # A view is read-only.


def _replace(real: Function, strings: object, pat: object, repl: object, *args: Any, **kwargs: Any) -> object:
    """Read the pattern as a regular expression, unless it is a single character."""
    is_character = isinstance(pat, str) and len(pat) == 1 and not callable(repl)
    return OldSignature(defaults={"regex": not is_character})(real, strings, pat, repl, *args, **kwargs)


def _append(table: Any, other: Any, ignore_index: bool = False, **options: Any) -> object:
    rows = list(other) if isinstance(other, (list, tuple)) else [other]
    if table.ndim == 2 and not all(getattr(row, "ndim", 0) == 2 for row in rows):
        rows = [type(table)(rows).infer_objects()]
    return targets.load("pandas:concat")([table, *rows], ignore_index=ignore_index, **options)


class _Mixed:
    """`table.ix`, which takes a number as a position unless the labels of that axis are numbers."""

    def __init__(self, table: Any) -> None:
        self._table = table

    def __getitem__(self, key: Any) -> object:
        return self._table.loc[self._labels(key)]

    def __setitem__(self, key: Any, value: object) -> None:
        self._table.loc[self._labels(key)] = value

    def _labels(self, key: Any) -> object:
        parts = tuple(map(_as_labels, key if isinstance(key, tuple) else (key,), self._table.axes))
        return parts if isinstance(key, tuple) else parts[0]


def _as_labels(key: Any, axis: Any) -> object:
    ends = [end for end in (key.start, key.stop) if end is not None] if isinstance(key, slice) else key
    is_position = targets.load("numpy:asarray")(ends).dtype.kind == "i" and axis.dtype.kind not in "iuf"
    return axis[key] if is_position else key


def _set_value(table: Any, *place_and_value: Any) -> object:
    *place, value = place_and_value
    table.at[tuple(place) if len(place) > 1 else place[0]] = value
    return table


def _read_table(real: Function, *args: Any, **kwargs: Any) -> object:
    if kwargs.pop("delim_whitespace", False):
        kwargs["sep"] = r"\s+"
    is_warned = kwargs.pop("warn_bad_lines", True)
    if not kwargs.pop("error_bad_lines", True):
        kwargs["on_bad_lines"] = "warn" if is_warned else "skip"
    is_squeezed = kwargs.pop("squeeze", False)
    table = real(*args[:1], **OldSignature("sep delimiter header names index_col usecols").keywords(args[1:], kwargs))
    return table.squeeze("columns") if is_squeezed else table


def rolling_mean(table: Any, window: int, min_periods: Optional[int] = None, center: bool = False) -> object:
    if hasattr(table, "rolling"):
        return table.rolling(window, min_periods, center).mean()
    return targets.load("pandas:Series")(table).rolling(window, min_periods, center).mean().to_numpy(copy=True)


_OF_BOTH = {
    "append": lambda table: functools.partial(_append, table),
    "as_matrix": lambda table: functools.partial(_as_matrix, table),
    "get_value": lambda table: lambda *place: table.at[place if len(place) > 1 else place[0]],
    "get_values": lambda table: functools.partial(_as_matrix, table),
    "iteritems": lambda table: table.items,
    "ix": _Mixed,
    "set_value": lambda table: functools.partial(_set_value, table),
}
#: Methods whose later parameters can now be given only by name.
_ORDERS = {
    "DataFrame.drop": "_ _ axis index columns level inplace errors",
    "DataFrame.dropna": "_ axis how thresh subset inplace",
    "DataFrame.pivot": "_ index columns values",
    "DataFrame.sort_values": "_ _ axis ascending inplace kind na_position",
}

TABLES = [
    LibraryTable(
        only_if_missing=True,
        names={"pandas.rolling_mean": rolling_mean},
        attributes={f"pandas:{cls}.{name}": get for cls in ("DataFrame", "Series") for name, get in _OF_BOTH.items()},
    ),
    LibraryTable(methods={f"pandas:{name}": OldSignature(order) for name, order in _ORDERS.items()}, since="2.0"),
    wrapping("pandas", "read_csv read_table", _read_table, since="2.0"),
    wrapping("pandas", "concat", OldSignature("_ axis join"), since="2.0"),
    LibraryTable(methods={"pandas:Series.str.replace": _replace}, since="2.0"),
    wrapping("pandas", "get_dummies", OldSignature(defaults={"dtype": "uint8"}), since="2.0"),
]
