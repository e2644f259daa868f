"""setup.py declares every library that the package imports."""

import ast
import sys
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent

#: The distributions that are not named as they are imported.
DISTRIBUTIONS = {"absl": "absl-py", "PIL": "pillow", "google": "protobuf"}
#: These are imported only on behalf of a program that uses them, and that needed them under old TensorFlow too.
THE_PROGRAMS_OWN = {"networkx", "numba", "scipy", "sklearn", "yaml"}


def declared():
    setup = ast.parse((ROOT / "setup.py").read_bytes())
    options = {node.arg: node.value for node in ast.walk(setup) if isinstance(node, ast.keyword)}
    required, extras = ast.literal_eval(options["install_requires"]), ast.literal_eval(options["extras_require"])
    return {Requirement(line).name for line in required + extras["plot"]}


def imported():
    """Yield the top-level name of each absolute import. A port's templates run in the user's project, not here."""
    for path in ROOT.glob("tf1compat/**/*.py"):
        if "templates" in path.relative_to(ROOT).parts:
            continue
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


@pytest.mark.skipif(sys.version_info < (3, 10), reason="needs the list of the standard library's modules")
def test_each_imported_library_is_declared():
    libraries = set(imported()) - sys.stdlib_module_names - THE_PROGRAMS_OWN - {"tf1compat"}
    assert "numpy" in libraries
    assert {DISTRIBUTIONS.get(name, name.replace("_", "-")) for name in libraries} - declared() == set()
