"""Small old programs, each of which stands for one kind of fault.

A program's first line names its oracle, as in `# oracle: 1.4`. A release before 1.15 is passed to `tf1compat run` as
--emulate, unless the line goes on with ", no flags".
"""

from pathlib import Path

from tests.oracles.suites import Script

HERE = Path(__file__).parent


class Case(Script):
    def __init__(self, path):
        heading = path.read_text("utf-8").splitlines()[0].partition("oracle:")[2].strip()
        oracle, _, no_flags = heading.replace(" on Python 2.7", "-py2").partition(", ")
        super().__init__(HERE, path, oracle)
        self.flags = [] if no_flags or oracle.startswith("1.15") else ["--emulate", oracle]


SUITES = [Case(path) for path in sorted(HERE.glob("programs/*.py"))]
