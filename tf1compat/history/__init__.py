"""What each old release had, as surveyed in the releases themselves by `tools/`. It does not import TensorFlow."""

import functools
import gzip
from pathlib import Path
from typing import Dict, List


@functools.lru_cache(maxsize=None)
def rows_by_path(file_name: str) -> Dict[str, List[List[str]]]:
    """Read a file of tab-separated values in this folder, and group the rows below its header by their first column."""
    content = Path(__file__).with_name(file_name).read_bytes()
    rows: Dict[str, List[List[str]]] = {}
    for line in (gzip.decompress(content) if file_name.endswith(".gz") else content).decode().splitlines()[1:]:
        path, *columns = line.split("\t")
        rows.setdefault(path, []).append(columns)
    return rows
