import functools
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support.processes import run_module

PROGRAMS = Path(__file__).with_name("programs")
EXAMPLES = Path(__file__).parents[2] / "legacy_examples"


class Ported(NamedTuple):
    folder: Path
    summary: dict

    @property
    def source(self):
        return (self.folder / "model.py").read_text("utf-8")


@pytest.fixture(scope="session")
def ported(tmp_path_factory):
    """Ports a script, once, and requires its generated test to pass. Both stages are forked, which saves imports."""

    @functools.lru_cache(maxsize=None)
    def port(script):
        folder = tmp_path_factory.mktemp(script.stem)
        summary = run_module("tests.port.drafting", script, folder, cwd=tmp_path_factory.mktemp("work")).answer
        result = Ported(folder, summary)
        test = run_module("tf1compat.port.templates.finish", cwd=folder)
        assert test.status == 0, result.source + test.stdout + test.stderr
        return result

    return port
