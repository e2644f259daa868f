"""Check that eager execution gives what a script's sessions give.

It runs the script unchanged, and replays the first few Session.run calls of each signature (the same fetches and
feed keys) eagerly: forward values, gradients (derived again by a tape) and variable updates. The report goes to stderr.
Exit status: 0 they agree, 1 they differ, 2 something was not checked or the script failed.
"""

import argparse
import contextlib
import functools
import multiprocessing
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
from tf1compat.verify.output import JSON_MARK, TextReport, as_json
from tf1compat.verify.processes import verifying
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
    terminal, folder, process = sys.stderr, os.getcwd(), os.getpid()
    json_output = optional_output(options.json, "a report of verify", JSON_MARK)
    program.install(settings_from(options))
    with verifying(VerifyOptions(options.runs, options.signatures, options.rtol, options.stop), report):
        try:
            report.script_status = program.run()
        except KeyboardInterrupt:
            report.script_status = 128 + signal.SIGINT
    if os.getpid() != process:  # A child of `os.fork` has come to the script's end.
        return report.script_status
    if any(not thread.daemon and thread is not threading.current_thread() for thread in threading.enumerate()):
        report.omissions["runs made after the script's last line"] = "it left threads running"
    if not all(child.daemon for child in multiprocessing.active_children()):
        report.omissions["runs made after the script's last line"] = "it left processes running"
    with contextlib.suppress(ValueError):  # The script has closed it.
        sys.stdout.flush()
    print(TextReport(report, folder), end="", file=terminal)
    if json_output:
        with json_output.writing() as path:
            path.write_text(as_json(report), encoding="utf-8")
    return report.exit_status
