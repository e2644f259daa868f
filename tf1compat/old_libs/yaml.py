"""PyYAML as it was before version 6."""

from typing import Optional

from tf1compat.aliases import Function
from tf1compat.old_libs.tables import wrapping


def _load(real: Function, stream: object, Loader: Optional[type] = None) -> object:
    """Make the loader optional. The default reads Python's tuples and the like, but calls nothing that a file names."""
    import yaml

    return real(stream, Loader or yaml.FullLoader)


TABLES = [wrapping("yaml", "load load_all", _load, since="6.0")]
