"""The files of `tf.gfile`, for programs that read images and graphs without saying "rb"."""

from typing import Union

from tf1compat import changes
from tf1compat._tf import tf
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable


def reading_bytes(file_class: type) -> type:
    """Read bytes before 1.1, and also from a file that is not valid text."""

    class File(file_class):
        def read(self, n: int = -1) -> Union[str, bytes]:
            try:
                content = super().read(n)
            except UnicodeDecodeError as error:  # On Python 2 every release returned the bytes.
                return error.object
            return content if changes.GFILE_READS_TEXT.happened else tf.compat.as_bytes(content)

    File.__name__ = File.__qualname__ = file_class.__name__
    return File


register(NameTable(under="gfile", subclasses=dict.fromkeys(("FastGFile", "GFile", "Open"), reading_bytes), on_tf1=True))
