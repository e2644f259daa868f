from pathlib import Path

import pytest

from tf1compat.source.origins import origin_of
from tf1compat.source.programs import ProgramSource


@pytest.fixture
def origin(write, tmp_path, monkeypatch):
    """Writes a script and other files, and gives the origin that `run` would find for the script."""
    monkeypatch.chdir(tmp_path)

    def origin(source, files=(), script="train.py", arguments=()):
        for name, text in {script: source, **dict(files)}.items():
            write(name, text)
        return origin_of(ProgramSource([Path(script)], [Path(script).resolve().parent], arguments))

    return origin
