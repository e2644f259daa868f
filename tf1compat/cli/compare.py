"""Run a script here, and check it against a run stored by `tf1compat record`.

The recorded feeds, initial values and random values are injected, so the script needs no seed. Unless
--emulate says otherwise, the recorded version is emulated. Exit status: 0 same, 1 differ, 2 could not compare.
"""

import argparse
import contextlib
import os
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
    add_program_arguments(parser)


def execute(options: argparse.Namespace) -> int:
    from tf1compat.recording import output, running
    from tf1compat.recording.replay import Replay
    from tf1compat.recording.stored_run import Recording, Tolerance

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
    with json_output as json_path, plot_output as plot_path:
        with contextlib.closing(Replay(recording, Tolerance(options.rtol, options.atol))) as replay:
            report = replay.finish(running.run_watched(program, settings, replay, replay.report.here))
        print(output.as_text(report))
        if json_path:
            json_path.write_text(output.as_json(report), encoding="utf-8")
        if plot_path:
            plot.save(report, plot_path)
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
