"""Check that eager execution gives what a script's sessions give.

It runs the script unchanged, and replays the first few Session.run calls of each kind eagerly: forward
values, gradients (derived again by a tape) and variable updates. The report goes to stderr.
Exit status: 0 they agree, 1 they differ, 2 nothing could be checked or the script failed.
"""

import argparse
import contextlib
import math
import os
import signal
import sys
import threading
from typing import Any

from tf1compat.cli.options import add_program_arguments, program_from, settings_from
from tf1compat.errors import UsageError
from tf1compat.files import output_path
from tf1compat.importer import installation
from tf1compat.verify.as_json import MARK, as_json
from tf1compat.verify.as_text import Text
from tf1compat.verify.options import Options
from tf1compat.verify.report import VerifyReport


def configure(parser: argparse.ArgumentParser) -> None:
    add, default = parser.add_argument, Options()
    add("--json", metavar="FILE", help="also write the report to FILE")
    add("--stop", action="store_true", help="stop the script once it only repeats runs that have been checked")
    add(
        "--runs", metavar="N", type=int, default=default.runs, help="calls to check of each kind (default: %(default)s)"
    )
    add("--kinds", metavar="N", type=int, default=default.kinds, help="kinds of run to check (default: %(default)s)")
    add("--rtol", type=float, help="relative tolerance (default: by dtype, 1e-4 for float32)")
    add_program_arguments(parser)


def execute(options: argparse.Namespace) -> int:
    program = program_from(options)
    if min(options.runs, options.kinds) < 1:
        raise UsageError("--runs and --kinds must be at least 1")
    if options.rtol is not None and not 0 < options.rtol < math.inf:
        raise UsageError("--rtol must be a number above 0")
    report = VerifyReport(races_fail=options.strict)
    # The script may change both.
    terminal, folder = sys.stderr, os.getcwd()
    with output_path(options.json, "a report of verify", MARK) if options.json else contextlib.nullcontext() as path:
        program.install(settings_from(options))
        with contextlib.ExitStack() as stack:
            wanted = Options(options.runs, options.kinds, options.rtol, options.stop)
            installation.when_tensorflow_starts(lambda: stack.enter_context(_watching(wanted, report)))
            try:
                report.script_status = program.run()
            except KeyboardInterrupt:
                report.script_status = 128 + signal.SIGINT
        if any(not it.daemon and it is not threading.current_thread() for it in threading.enumerate()):
            report.omissions["runs made after the script's last line"] = "it left threads running"
        with contextlib.suppress(ValueError):  # The script has closed it.
            sys.stdout.flush()
        print(Text(report, folder), end="", file=terminal)
        if path is not None:
            path.write_text(as_json(report), encoding="utf-8")
    return report.exit_status


def _watching(options: Options, report: VerifyReport) -> Any:
    from tf1compat.verify.verifier import Verifier

    return Verifier(options, report).watching()
