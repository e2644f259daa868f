"""Regenerate stored answers on real old TensorFlow, Python and NumPy. `git diff` then shows what has changed.

An oracle that --python does not give is installed in .oracles/ when it is first needed. That takes `uv` and the
oracle's Python on the PATH: python2.7, python3.6 or python3.7, which pyenv and conda-forge provide.
"""

import argparse
import os
import shutil
import subprocess
from pathlib import Path

from tests.oracles import interpreters
from tests.oracles.interpreters import ORACLES, OracleError
from tests.oracles.suites import ROOT, all_suites


def oracle_and_python(text):
    oracle, _, python = text.partition("=")
    if oracle not in ORACLES or not shutil.which(python):
        raise argparse.ArgumentTypeError(f"{text} is not an oracle's name, '=' and an interpreter")
    return oracle, os.path.abspath(shutil.which(python))


def select(paths, oracles):
    """Return the suites of these oracles whose answers lie at or below one of the paths."""
    suites, selected = [suite for suite in all_suites() if suite.oracle in oracles], []
    for path in paths:
        below = [suite for suite in suites if path.resolve() in (suite.stored_at, *suite.stored_at.parents)]
        if not below:
            raise OracleError(f"no suite.py declares such answers at {path}; --list shows those that there are")
        selected += [suite for suite in below if suite not in selected]
    return selected


def regenerate(suites, given_pythons):
    pythons = {}
    for oracle in sorted({suite.oracle for suite in suites}):
        pythons[oracle] = given_pythons.get(oracle) or interpreters.make(oracle)
        interpreters.check(oracle, pythons[oracle])
    for suite in suites:
        suite.regenerate(pythons[suite.oracle])
        print("wrote", suite.stored_at.relative_to(ROOT), flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.oracles", description=__doc__)
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="a file of answers or a folder above it (default: all)")
    add("--oracle", action="append", choices=ORACLES, help="only this oracle's answers; may be repeated")
    add("--python", action="append", type=oracle_and_python, metavar="ORACLE=PYTHON", help="use this interpreter")
    add("--list", action="store_true", help="only list the answers that would be written")
    options = parser.parse_args()
    try:
        suites = select(options.paths or [ROOT / "tests"], options.oracle or ORACLES)
        if options.list:
            print("\n".join(str(suite.stored_at.relative_to(ROOT)) for suite in suites))
        else:
            regenerate(suites, dict(options.python or []))
    except (OracleError, subprocess.CalledProcessError) as error:
        parser.exit(1, f"error: {error}\n")


if __name__ == "__main__":
    main()
