"""`tf.gfile`'s files, for programs that read images and graphs without saying "rb"."""

from typing import Any

from tf1compat._tf import tf
from tf1compat.versions import Change

_READS_TEXT = Change("1.1", "GFile.read returns text unless the mode has a b")


def reading_bytes(file_class: Any) -> Any:
    class File(file_class):
        def read(self, n: int = -1) -> Any:
            try:
                content = super().read(n)
            except UnicodeDecodeError as error:  # On Python 2 every release returned the bytes.
                return error.object
            return content if _READS_TEXT.happened else tf.compat.as_bytes(content)

    File.__name__ = File.__qualname__ = file_class.__name__
    return File
