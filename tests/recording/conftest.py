"""Recording and comparing in this process. A program is a function of a session, called once for each run."""

import contextlib

import pytest

import tf1compat.v1 as tf
from tf1compat._tf.behaviour import tf1_graph
from tf1compat.errors import StopProgram
from tf1compat.recording.comparison import ProgramComparison
from tf1compat.recording.recorder.program import ProgramRecorder
from tf1compat.recording.recorder.recorder import Request
from tf1compat.recording.report import CompareOptions
from tf1compat.recording.second_run import decide_data
from tf1compat.recording.stored_run import Recording


def watch(watcher, program):
    with watcher.watching(), tf1_graph(), tf.Session() as session, contextlib.suppress(StopProgram):
        program(session)


@pytest.fixture
def record(tmp_path):
    def record(program, steps=200, **options):
        path = str(tmp_path / "run.rec")
        with ProgramRecorder(Request(path, steps, **options), None) as recorder:
            recorder.about.update(tensorflow=tf.__version__, emulated=None, arguments=None)
            watch(recorder.main, program)
            recorder.finish(0)
        return Recording(path)

    return record


@pytest.fixture
def compare(record):
    """Records the first program, and compares the second, or the same one, with it."""

    def compare(program, other=None, rtol=None, ignored=(), accepts_data=False, **options):
        def run(last_step=None):
            with ProgramComparison(
                recording, CompareOptions(rtol, 0.0, ignored, accepts_data), last_step
            ) as comparison:
                watch(comparison.main, other or program)
                return comparison.finish(0)

        recording = record(program, **options)
        report = run()
        decide_data(report, recording.version, run)
        return report

    return compare
