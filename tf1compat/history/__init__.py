"""What each old release had, as surveyed in the releases themselves by `tools/`. It does not import TensorFlow."""

import gzip
from pathlib import Path
from typing import List


def read_rows(file_name: str) -> List[List[str]]:
    """Return the rows below the header of a file of tab-separated values in this folder."""
    content = Path(__file__).with_name(file_name).read_bytes()
    text = (gzip.decompress(content) if file_name.endswith(".gz") else content).decode()
    return [line.split("\t") for line in text.splitlines()[1:]]
