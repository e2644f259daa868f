"""Write an old script's model as TensorFlow 2 code, with a test that proves it equal.

The script runs up to its first training or inference steps. The exit status is 0 if the test passed,
1 if it or the script failed, and 2 if the model cannot be ported.
"""

import argparse
import importlib.util
import os
import sys
import tempfile
from pathlib import Path

from tf1compat.cli.options import add_program_arguments, positive_integer, program_from, settings_from
from tf1compat.errors import UnsupportedError, UsageError

# Every port has this file, and --force replaces nothing else.
_MARK = "legacy_names.json"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="DIR", required=True, help="the folder to create")
    add("--force", action="store_true", help="replace DIR, with all that is in it, if it holds an earlier port")
    add(
        "--max-runs",
        metavar="N",
        type=positive_integer,
        default=100,
        help="stop the script after N runs of its model (default: %(default)s)",
    )
    add("--keep-failed", action="store_true", help="write DIR even if its test fails, to mend it by hand")
    add_program_arguments(parser)


def execute(options: argparse.Namespace) -> int:
    program, target = program_from(options), Path(options.output).resolve()
    # Only TensorFlow 1.15 has this package.
    if importlib.util.find_spec("tensorflow_core"):
        raise UnsupportedError("port writes TensorFlow 2 code and tests it: run it with TensorFlow 2.15 or later")
    _check_target(target, options)
    program.install(settings_from(options))
    from tf1compat.port import porting

    with _scratch_beside(target) as scratch:
        draft = Path(scratch, target.name)
        recording = porting.ProgramRun(program, options.max_runs)
        if recording.status != 0:
            print(f"tf1compat: {program.target} failed, so nothing was ported", file=sys.stderr)
            return 1
        draft.mkdir()
        port = porting.write(recording, draft)
        test = porting.prove(draft)
        if test.returncode == 0 or options.keep_failed:
            _check_target(target, options)
            if target.exists():
                os.replace(target, Path(scratch, f"{target.name}.replaced"))
            os.replace(draft, target)

    if test.returncode != 0:
        outcome = (
            f"{options.output} is not proven" if options.keep_failed else "nothing was written (see --keep-failed)"
        )
        print(f"{test.stdout}\ntf1compat: the ported model fails its test, so {outcome}", file=sys.stderr)
        return 1
    fallbacks = ", ".join(f"{name} ({count})" for name, count in sorted(port.raw_ops.items()))
    raw_ops = f"{sum(port.raw_ops.values())}: {fallbacks}" if fallbacks else "0"
    passed = test.stdout.splitlines()[-1].partition(" in ")[0].partition(",")[0]
    print(
        f"Ported {program.target} to {options.output}\n"
        f"  methods:           {', '.join(port.methods)}\n"
        f"  variables:         {port.variables}\n"
        f"  custom gradients:  {port.custom_gradients}\n"
        f"  raw ops:           {raw_ops}\n"
        f"  test_model.py:     {passed}"
    )
    return 0


def _check_target(target: Path, options: argparse.Namespace) -> None:
    """Refuse a folder that is neither new, nor empty, nor an earlier port that --force may replace."""
    if not target.exists() or (target.is_dir() and not any(target.iterdir())):
        return
    if not (target / _MARK).is_file():
        raise UsageError(f"{options.output} exists and holds no earlier port: choose a new or empty folder")
    if not options.force:
        raise UsageError(f"{options.output} exists: choose another folder, or replace it with --force")
    if target in (Path.cwd(), *Path.cwd().parents, *Path(program_from(options).target).resolve().parents):
        raise UsageError(f"cannot replace {options.output}: the script or the working directory is in it")


def _scratch_beside(target: Path) -> "tempfile.TemporaryDirectory[str]":
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent)
    except OSError as error:
        raise UsageError(f"cannot write {target}: {error.strerror}") from None
