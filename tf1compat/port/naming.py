"""Legal, distinct Python names, made from whatever the user's graph called things."""

import builtins
import keyword
import os
import re
from typing import Iterable, Set

from tf1compat.locations import Location

# The user's `input`, `filter` or `sum` is harmless, but the generated code and its reader rely on these.
_RESERVED = {*keyword.kwlist, "self", "tf", "np", *(name for name in dir(builtins) if name not in ("input", "filter"))}
_SHORT_SCOPES = {
    **{"batch_normalization": "bn", "BatchNorm": "bn", "fully_connected": "fc", "conv2d": "conv"},
    **{"conv2d_transpose": "deconv", "Conv2d_transpose": "deconv", "bidirectional_rnn": "", "multi_rnn_cell": ""},
    **{"basic_lstm_cell": "lstm", "lstm_cell": "lstm", "gru_cell": "gru", "basic_rnn_cell": "cell"},
}


def identifier(hint: str) -> str:
    """A name in snake case; one that is a name already stays as it is."""
    if hint.isidentifier() and hint.isascii() and not re.search("[a-z][A-Z]", hint):
        return hint.lstrip("_") if hint.strip("_") and hint != "__call__" else hint
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z][a-z])", "_", hint)
    name = re.sub(r"[^0-9a-zA-Z]+", "_", words).strip("_")[-60:].lower() or "value"
    return f"v_{name}" if name[0].isdigit() else name


def shortened(path: str) -> str:
    """A variable's path with the libraries' long default scopes cut short, and without repeated scopes."""
    for long, short in _SHORT_SCOPES.items():
        path = re.sub(rf"(?<![^/]){long}(?=(_\d+)?(/|$))", short, path)
    return "/".join(dict.fromkeys(filter(None, path.split("/"))))


class Names:
    """The names in use in one namespace."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken: Set[str] = {*_RESERVED, *taken}

    def new(self, hint: str) -> str:
        base = name = identifier(hint)
        number = 1
        while name in self.taken:
            name = f"{base}_" if base in _RESERVED and number == 1 else f"{base}_{number + 1}"
            number += 1
        self.taken.add(name)
        return name


def plain_text(text: str) -> str:
    """`text` for a comment or docstring, with nothing in it that could end one."""
    return re.sub(r'["\\]', "?", "".join(it if it.isprintable() else "?" for it in text))


def place(location: Location, folder: str) -> str:
    """A line of the user's, relative to the script's folder."""
    file = os.path.relpath(location.file, folder)
    return plain_text(
        f"{os.path.basename(file) if file.startswith('..') else file}:{location.line}".replace(os.sep, "/")
    )
