"""pandas as it was in 0.24."""

import functools
from typing import Any, Iterable, Optional

from tf1compat.aliases import Function
from tf1compat.old_libs.tables import LibraryTable, wrapping
from tf1compat.signatures import OldSignature


def _as_matrix(table: Any, columns: Optional[Iterable[str]] = None) -> object:
    return (table if columns is None else table[list(columns)]).to_numpy(copy=True)  # A view is read-only.


def _replace(real: Function, strings: object, pat: object, repl: object, *args: Any, **kwargs: Any) -> object:
    """Read the pattern as a regular expression, unless it is a single character."""
    is_character = isinstance(pat, str) and len(pat) == 1 and not callable(repl)
    return OldSignature(defaults={"regex": not is_character})(real, strings, pat, repl, *args, **kwargs)


TABLES = [
    LibraryTable(
        attributes={
            "pandas:DataFrame.as_matrix": lambda table: functools.partial(_as_matrix, table),
            "pandas:DataFrame.iteritems": lambda table: table.items,
            "pandas:Series.as_matrix": lambda series: functools.partial(_as_matrix, series),
            "pandas:Series.iteritems": lambda series: series.items,
        }
    ),
    LibraryTable(methods={"pandas:Series.str.replace": _replace}, since="2.0"),
    wrapping("pandas", "get_dummies", OldSignature(defaults={"dtype": "uint8"}), since="2.0"),
]
