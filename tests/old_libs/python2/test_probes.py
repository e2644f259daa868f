"""Snippets of Python 2, against what real Python 2.7 gave for them.

To add some, edit a file in `probes/`. Then store the answers, on Python 2.7 with TensorFlow 1.15 and SciPy:

    python2.7 tests/old_libs/python2/probes/answer.py --store tests/old_libs/python2/probes/*.txt
"""

from pathlib import Path

import pytest

PROBES = Path(__file__).with_name("probes")


def answers(text):
    lines = text.splitlines()
    return [(question, answer) for question, answer in zip(lines, lines[1:]) if question.startswith("? ")]


@pytest.mark.parametrize("path", sorted(PROBES.glob("*.txt")), ids=lambda path: path.stem)
def test_gives_what_python2_gave(cli, path):
    run = cli("run", "--python2", PROBES / "answer.py", path)
    assert run.status == 0, run.stderr
    assert answers(run.stdout) == answers(path.read_text("utf-8"))
