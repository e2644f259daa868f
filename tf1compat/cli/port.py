"""Write an old program's files as TensorFlow 2 and Keras 3, with a test against the old program and a report.

Separate several command lines by a word of two plus signs: train.py --epochs 1 ++ evaluate.py. Exit status: 0 nothing
is left to do, 1 something is left or the script failed, 2 bad input.
"""

import argparse
import dataclasses
import itertools
import sys
from pathlib import Path
from typing import List

from tf1compat.cli.options import add_program_arguments, positive_integer, program_from, settings_from
from tf1compat.errors import Tf1compatError, UnsupportedError, UsageError, is_disk_full
from tf1compat.importer.program import Program

_SEPARATOR = "++"
_TASKS_SHOWN = 20


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="DIR", required=True, help="the folder to create")
    add("--force", action="store_true", help="replace DIR, with all that is in it, if it holds an earlier port")
    add(
        "--max-runs",
        metavar="N",
        type=positive_integer,
        default=2000,
        help="stop the old script after N runs of its model (default: %(default)s)",
    )
    add("--recording", metavar="FILE", action="append", default=[], help="take the old values from `tf1compat record`")
    add(
        "--link", metavar="PATH", action="append", default=[], type=Path, help="link to this data instead of copying it"
    )
    add_program_arguments(parser)


def execute(options: argparse.Namespace) -> int:
    programs = _programs(options)
    if not has_keras_3():
        raise UnsupportedError("port writes Keras 3 code and tests it: run it with TensorFlow 2.16 or later")
    from tf1compat.port import isolation, porting, report

    target = Path(options.output).resolve()
    request = porting.PortRequest(
        programs, settings_from(options), target, options.force, options.max_runs, options.recording, options.link
    )
    try:
        found = porting.port(request)
    except porting.ScriptFailed as failure:
        print(f"tf1compat: {failure}", file=sys.stderr)
        return 1
    except Tf1compatError:
        raise
    except Exception as error:
        if is_disk_full(error):
            raise
        raise Tf1compatError(
            f"port failed through a fault of its own, and wrote nothing ({isolation.internal_error(error)})"
        ) from error
    print(report.summary(found, options.output))
    for task in found.tasks[:_TASKS_SHOWN]:
        print(task, file=sys.stderr)
    print(f"The report is {Path(options.output, 'PORT_REPORT.md')}.")
    return 1 if found.tasks else 0


def has_keras_3() -> bool:
    if sys.version_info < (3, 9):
        return False
    from importlib import metadata

    return int(metadata.version("keras").partition(".")[0]) >= 3


def _programs(options: argparse.Namespace) -> List[Program]:
    first = program_from(options)
    words = [first.target, *first.arguments]
    lines = [list(line) for is_separator, line in itertools.groupby(words, _SEPARATOR.__eq__) if not is_separator]
    if len(lines) != words.count(_SEPARATOR) + 1:
        raise UsageError(f"a command line must stand on each side of {_SEPARATOR}")
    return [dataclasses.replace(first, target=line[0], arguments=line[1:]) for line in lines]
