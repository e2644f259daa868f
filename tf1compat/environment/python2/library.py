"""Parts of Python 2's standard library that have no exact successor."""

import io
import pickle
from typing import Any, Iterable, Optional


def setdefaultencoding(encoding: str) -> None:
    """There is nothing to set: Python 3 never converts between bytes and text by itself."""


def join(words: Iterable[str], sep: str = " ") -> str:
    return sep.join(words)


def StringIO(initial: Any = None) -> Any:
    """Started empty it holds bytes, as for an encoded image, and takes text too."""
    if initial is None:
        return _Buffer()
    return io.StringIO(initial) if isinstance(initial, str) else io.BytesIO(initial)


class _Buffer(io.BytesIO):
    _holds_text = False

    def write(self, data: Any) -> int:
        self._holds_text = isinstance(data, str)
        return super().write(data.encode() if self._holds_text else data)

    def getvalue(self) -> Any:
        return super().getvalue().decode() if self._holds_text else super().getvalue()


# Python 2 pickled to files opened as text, and its strings, NumPy's data among them, are bytes of any value.
def dump(obj: Any, file: Any, protocol: Optional[int] = None) -> None:
    pickle.dump(obj, getattr(file, "buffer", file), protocol)


def load(file: Any, encoding: str = "latin1") -> Any:
    return pickle.load(getattr(file, "buffer", file), encoding=encoding)


def loads(data: bytes, encoding: str = "latin1") -> Any:
    return pickle.loads(data, encoding=encoding)
