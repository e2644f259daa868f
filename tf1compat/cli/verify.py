"""Check that eager execution gives what a script's sessions give.

It runs the script unchanged, and replays the first few Session.run calls of each signature (the same fetches and
feed keys) eagerly: forward values, gradients (derived again by a tape) and variable updates. The report goes to stderr.
Exit status: 0 they agree, 1 they differ, 2 nothing could be checked or the script failed.
"""

import argparse
import contextlib
import functools
import os
import signal
import sys
import threading

from tf1compat.cli.options import (
    add_program_arguments,
    optional_output,
    positive_integer,
    program_from,
    settings_from,
    tolerance,
)
from tf1compat.importer import installation
from tf1compat.verify.output import JSON_MARK, TextReport, as_json
from tf1compat.verify.report import VerifyOptions, VerifyReport


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--json", metavar="FILE", help="also write the report to FILE")
    add("--stop", action="store_true", help="stop the script once it only repeats runs that have been checked")
    add_count = functools.partial(add, metavar="N", type=positive_integer)
    add_count("--runs", help="how many calls of each signature to check (default: %(default)s)")
    add_count("--signatures", "--kinds", help="how many signatures to check (default: %(default)s)")
    add("--rtol", type=tolerance, help="the relative error allowed (default: by dtype, 1e-4 for float32)")
    parser.set_defaults(**VerifyOptions()._asdict())
    add_program_arguments(parser)


def execute(options: argparse.Namespace) -> int:
    program = program_from(options)
    report = VerifyReport(races_fail=options.strict)
    # The script may change both.
    terminal, folder = sys.stderr, os.getcwd()
    with optional_output(options.json, "a report of verify", JSON_MARK) as json_path:
        program.install(settings_from(options))
        with contextlib.ExitStack() as stack:

            def start_verifying() -> None:
                from tf1compat.verify.verifier import Verifier

                wanted = VerifyOptions(options.runs, options.signatures, options.rtol, options.stop)
                stack.enter_context(Verifier(wanted, report).watching())

            installation.when_tensorflow_starts(start_verifying)
            try:
                report.script_status = program.run()
            except KeyboardInterrupt:
                report.script_status = 128 + signal.SIGINT
        if any(not thread.daemon and thread is not threading.current_thread() for thread in threading.enumerate()):
            report.omissions["runs made after the script's last line"] = "it left threads running"
        with contextlib.suppress(ValueError):  # The script has closed it.
            sys.stdout.flush()
        print(TextReport(report, folder), end="", file=terminal)
        if json_path:
            json_path.write_text(as_json(report), encoding="utf-8")
    return report.exit_status
