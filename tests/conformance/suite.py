"""Tables of calls, and three seeded models.

Each line of `calls/TABLE.txt` is one Python expression, which probe.py evaluates. A call that a release refuses has no
answer for that release.
"""

import functools
from pathlib import Path

from tests.conformance import probe
from tests.oracles.suites import Scenarios, Script

HERE = Path(__file__).parent

#: The releases that answer a table besides 1.15.
EARLIER_ORACLES = {
    **dict.fromkeys(["arrays", "images", "layers", "math", "nn", "random", "training"], ("0.12", "1.4")),
    "releases": ("1.4", "1.12"),
}


def lines_of(path):
    lines = path.read_text("utf-8").splitlines()
    return [line.strip() for line in lines if line.strip() and not line.startswith("#")]


def _table(path, oracle):
    functions = {call: functools.partial(probe.answer, call=call) for call in lines_of(path)}
    return Scenarios(HERE, path.stem, oracle, functions, may_fail=True)


TABLES = [
    _table(path, oracle)
    for path in sorted(HERE.glob("calls/*.txt"))
    for oracle in (*EARLIER_ORACLES.get(path.stem, ()), "1.15")
]
SEEDED_MODELS = Script(HERE, "programs/seeded_models.py")
SUITES = [*TABLES, SEEDED_MODELS]
