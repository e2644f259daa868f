"""Store a run of a script, for `tf1compat compare`.

The file holds each step's feeds, fetches and random values, the initial values, and the variables and
gradients at chosen steps. A step is a Session.run call that computes something. The exit status is the script's.
"""

import argparse
import functools

from tf1compat.cli.options import add_program_arguments, positive_integer, program_from, settings_from
from tf1compat.errors import UsageError
from tf1compat.importer import installation


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="FILE", required=True, help="the recording to write")
    add("--python", metavar="OLD_PYTHON", help="run in this interpreter (2.7, or 3.6 or later), on its own TensorFlow")
    add_count = functools.partial(add, metavar="N", type=positive_integer)
    add_count("--steps", default=200, help="record the first N steps (default: %(default)s)")
    add_count(
        "--variables-every",
        help="store the variables at the first two steps with the same fetches and feeds, and at every Nth "
        "(default: as often as keeps the file under 4 MB for each step)",
    )
    add("--stop", action="store_true", help="stop the script once the steps are recorded")
    add_program_arguments(parser)


def execute(options: argparse.Namespace) -> int:
    from tf1compat.recording import running, travelling
    from tf1compat.recording.recorder.program import ProgramRecorder
    from tf1compat.recording.recorder.recorder import Request

    program, settings = program_from(options), settings_from(options)
    request = Request(options.output, options.steps, options.variables_every, options.stop)
    if options.python is None:
        with ProgramRecorder(request, f"{running.__name__}:record_child") as recorder:
            return recorder.finish(running.run_watched(program, settings, recorder.main, recorder.about))
    if settings != installation.current_settings():
        raise UsageError("--python runs the script on a real TensorFlow, so the emulation's options do not apply")
    travelling.record_in(options.python, program, request)
