"""Each program is rewritten without being run. Its port must give the old answers, with the flag and without."""

import re
from pathlib import Path

import pytest

from tests.oracles.comparison import assert_agrees, within
from tests.port.suite import HERE, ORACLES, PROGRAMS, SUITES
from tests.support.processes import run_module
from tf1compat.port import libraries
from tf1compat.port.python2 import translation
from tf1compat.port.rewrite.program import rewrite

OLD_API = re.compile(r"compat\.v1|tf1compat|tf_keras|raw_ops|tensorflow\.python|\bSession\(|\bplaceholder\(|\.contrib")


@pytest.mark.slow
@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_the_port_gives_the_old_answers(keras_3, path, tmp_path):
    script, source = Path(path.name), path.read_bytes()
    if path.stem.startswith("python2"):
        source = translation.translate(source, path, is_in_package=False).source
        (tmp_path / translation.HELPER_FILE).write_bytes(translation.helper_source())
    source = libraries.with_new_names(source, libraries.Seen(is_version_0=ORACLES.get(path.stem) == "0.12"))
    rewritten = rewrite(
        {script: source, Path("common.py"): (HERE / "programs/common.py").read_bytes()}, [script], [Path()]
    )
    assert rewritten.problems == []
    for name, text in rewritten.files.items():
        assert OLD_API.findall(text.decode()) == [], name
        (tmp_path / name).write_bytes(text)

    for suite in [suite for suite in SUITES if suite.path == path]:
        folder = tmp_path / suite.name
        folder.mkdir()
        for name in tmp_path.glob("*.py"):
            (folder / name.name).symlink_to(name)
        finished = run_module(path.stem, *suite.command[1:], cwd=folder, env={"TF_USE_LEGACY_KERAS": "0"})
        assert_agrees(finished.answer, suite.answers, within(2e-3, 1e-5))
