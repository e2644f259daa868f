"""Run a script here, and check it against a run stored by `tf1compat record`.

The recorded feeds, initial values and random values are checked and then injected, so the script needs no seed.
Unless --emulate says otherwise, the recorded version is emulated. Exit status: 0 same, 1 differ, 2 could not compare,
3 the script's data is not repeatable.
"""

import argparse
import os
import sys
from typing import Any, Dict

from tf1compat.cli.options import add_program_arguments, optional_output, program_from, settings_from, tolerance
from tf1compat.errors import UsageError
from tf1compat.importer.settings import Settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recording", metavar="FILE", help="the recording")
    _add_options(parser)


def _add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--json", metavar="FILE", help="also write the report to FILE")
    add("--plot", metavar="FILE", help="draw the loss curves and the error per step (.png, .svg or .pdf)")
    add("--rtol", type=tolerance, help="the relative error allowed in one step (default: 1e-4 for float32)")
    add("--atol", type=tolerance, default=0.0, help="an absolute error allowed besides (default: 0)")
    add(
        "--ignore", metavar="NAME", action="append", default=[], help="leave out the values of this name; * is any text"
    )
    add("--accept-data", action="store_true", help="take data that is not repeatable from the recording, unchecked")
    add_program_arguments(parser)


def execute(options: argparse.Namespace) -> int:
    from tf1compat.recording import output, running
    from tf1compat.recording.comparison import ProgramComparison
    from tf1compat.recording.report import CompareOptions
    from tf1compat.recording.second_run import SecondRun, decide_data
    from tf1compat.recording.stored_run import Recording

    _take_options_after_file(options)
    program, settings = program_from(options), settings_from(options)
    names = [name for name in (options.recording, program.target, options.json, options.plot) if name]
    if len(set(map(os.path.realpath, names))) < len(names):
        raise UsageError("the recording, the script, --json and --plot must each name a file of its own")
    recording = Recording(options.recording)
    settings = _as_recorded(settings, recording.about)
    plot = options.plot and output.Plot(options.plot)

    json_output = optional_output(options.json, "a report of compare", output.JSON_MARK)
    plot_output = optional_output(options.plot, "a plot of compare", output.PLOT_MARK)
    wanted = CompareOptions(options.rtol, options.atol, options.ignore, options.accept_data)
    second_run, process = SecondRun(program, settings, recording, wanted), os.getpid()
    terminal = sys.stdout  # The script may replace it.
    with ProgramComparison(recording, wanted) as comparison:
        status = running.run_watched(program, settings, comparison.main, comparison.main.report.here)
        if os.getpid() != process:  # A child of `os.fork` has come to the script's end.
            return status
        report = comparison.finish(status)
    decide_data(report, recording.version, second_run.run)
    print(output.as_text(report), file=terminal, flush=True)
    if json_output:
        with json_output.writing() as path:
            path.write_text(output.as_json(report), encoding="utf-8")
    if plot_output:
        with plot_output.writing() as path:
            plot.save(report, path)
    return report.exit_status


def _take_options_after_file(options: argparse.Namespace) -> None:
    """Parse the options between FILE and the script's name, which argparse has left to the script."""
    parser = argparse.ArgumentParser(prog="tf1compat compare", allow_abbrev=False)
    _add_options(parser)
    parser.parse_args(options.program, options)


def _as_recorded(settings: Settings, about: Dict[str, Any]) -> Settings:
    """Return the settings with the recorded versions of TensorFlow and Python, unless the user chose others."""
    on_old_tensorflow = not about["emulated"] and about["tensorflow"].startswith(("0.12.", "1."))
    if not settings.given_version:
        settings = settings.with_options(emulate=about["tensorflow"] if on_old_tensorflow else about["emulated"])
    if on_old_tensorflow and settings.python2 is None:
        settings = settings.with_options(python2=about["python"].startswith("2."))
    return settings
