"""Fetching a data file once."""

import hashlib
import http.client
import os
import urllib.request
from pathlib import Path
from typing import Optional, Union

from tqdm import tqdm

from tf1compat.errors import Tf1compatError
from tf1compat.files import atomic_path

__all__ = ["maybe_download"]

_TIMEOUT_SECONDS = 30
_CHUNK_BYTES = 1 << 16


class DownloadError(Tf1compatError, OSError):
    """A download failed. It is an OSError, as the failures of urllib are, because old code catches those."""


def maybe_download(
    filename: str, work_directory: Union[str, Path], source_url: str, *, sha256: Optional[str] = None
) -> str:
    """Return the path of `filename` in `work_directory`, after downloading it if it is not there."""
    path = os.path.join(work_directory, filename)
    if not os.path.exists(path):
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with atomic_path(path) as partial:
            try:
                _fetch(source_url, partial, sha256)
            except (OSError, http.client.HTTPException) as error:
                raise DownloadError(f"cannot download {source_url} ({error}). Put the file at {path}.") from None
        print("Successfully downloaded", filename, os.path.getsize(path), "bytes.")
    return path


def _fetch(url: str, path: Path, sha256: Optional[str]) -> None:
    digest = hashlib.sha256()
    with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response, path.open("wb") as file:
        size = int(response.headers.get("Content-Length", 0))
        with tqdm(desc=path.name, total=size or None, unit="B", unit_scale=True) as progress:
            for chunk in iter(lambda: response.read(_CHUNK_BYTES), b""):
                digest.update(chunk)
                progress.update(file.write(chunk))
        if file.tell() < size:
            raise OSError(f"the connection closed after {file.tell()} of {size} bytes")
    if sha256 not in (None, digest.hexdigest()):
        raise OSError(f"its SHA-256 is {digest.hexdigest()}, not {sha256}")
