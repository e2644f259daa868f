"""`tf.contrib.testing`, with which a program's tests read the summaries that it writes."""

import glob
import os
import unittest
from typing import Dict, Iterable, List, Mapping, Optional, Sequence, Union

import numpy as np

from tf1compat.aliases import Graph, Message
from tf1compat.legacy.namespace import tf1


class FakeSummaryWriter:
    """Keeps what a `FileWriter` would write."""

    _real: Optional[type] = None

    @classmethod
    def install(cls) -> None:
        """Stand in for every writer that TensorFlow makes itself."""
        if cls._real:
            raise ValueError("FakeSummaryWriter is installed already")
        cls._real = _use_as_writer(cls)

    @classmethod
    def uninstall(cls) -> None:
        if not cls._real:
            raise ValueError("FakeSummaryWriter is not installed")
        _use_as_writer(cls._real)
        cls._real = None

    def __init__(self, logdir: str, graph: Optional[Graph] = None) -> None:
        self._logdir, self._graph = logdir, graph
        #: The summaries of each step.
        self.summaries: Dict[int, List[Message]] = {}
        self._added_graphs: List[Graph] = []
        self._added_meta_graphs: List[Message] = []
        self._added_session_logs: List[Message] = []
        self._added_run_metadata: Dict[str, Message] = {}

    def add_summary(self, summ: Union[bytes, Message], current_global_step: int) -> None:
        summary = to_summary_proto(summ) if isinstance(summ, bytes) else summ
        self.summaries.setdefault(current_global_step, []).append(summary)

    def add_graph(self, graph: Graph, global_step: Optional[int] = None) -> None:
        self._added_graphs.append(graph)

    def add_meta_graph(self, meta_graph_def: Message, global_step: Optional[int] = None) -> None:
        self._added_meta_graphs.append(meta_graph_def)

    def add_session_log(self, session_log: Message, global_step: Optional[int] = None) -> None:
        self._added_session_logs.append(session_log)

    def add_run_metadata(self, run_metadata: Message, tag: str, global_step: Optional[int] = None) -> None:
        self._added_run_metadata[tag] = run_metadata

    def flush(self) -> None:
        """Do nothing, since there is no file."""

    reopen = close = flush

    def assert_summaries(
        self,
        test_case: unittest.TestCase,
        expected_logdir: Optional[str] = None,
        expected_graph: Optional[Graph] = None,
        expected_summaries: Optional[Mapping[int, Mapping[str, float]]] = None,
        expected_added_graphs: Optional[Sequence[Graph]] = None,
        expected_added_meta_graphs: Optional[Sequence[Message]] = None,
        expected_session_logs: Optional[Sequence[Message]] = None,
    ) -> None:
        """Check each part for which there is an expectation. The steps per second are left out of the summaries."""
        for expected, actual in (
            (expected_logdir, self._logdir),
            (expected_graph, self._graph),
            (expected_added_graphs, self._added_graphs),
            (expected_session_logs, self._added_session_logs),
        ):
            if expected is not None:
                test_case.assertEqual(expected, actual)
        for step, values in (expected_summaries or {}).items():
            test_case.assertIn(step, self.summaries)
            written = {entry.tag: entry.simple_value for summary in self.summaries[step] for entry in summary.value}
            written.pop("global_step/sec", None)
            test_case.assertEqual(values, written)
        if expected_added_meta_graphs is not None:
            test_case.assertEqual(len(expected_added_meta_graphs), len(self._added_meta_graphs))
            for pair in zip(expected_added_meta_graphs, self._added_meta_graphs):
                tf1.python.framework.test_util.assert_meta_graph_protos_equal(test_case, *pair)


def _use_as_writer(kind: type) -> type:
    """Make TensorFlow's own code create writers of this class, and return the class that it used before."""
    modules = tf1.python.summary.writer
    before = modules.writer_cache.FileWriter
    modules.writer.FileWriter = modules.writer_cache.FileWriter = kind
    return before


def to_summary_proto(summary_str: bytes) -> Message:
    return tf1.Summary.FromString(summary_str)


def assert_summary(
    expected_tags: Iterable[str], expected_simple_values: Mapping[str, float], summary_proto: Message
) -> None:
    """Check the values to two decimals, and that the summary has exactly these tags."""
    for entry in summary_proto.value:
        if entry.tag in expected_simple_values:
            np.testing.assert_almost_equal(entry.simple_value, expected_simple_values[entry.tag], 2, entry.tag)
    tags = {entry.tag for entry in summary_proto.value}
    if tags != set(expected_tags):
        raise ValueError(f"the summary has the tags {sorted(tags)}, not {sorted(expected_tags)}")


def latest_event_file(base_dir: str) -> Optional[str]:
    return max(glob.glob(os.path.join(glob.escape(base_dir), "events.*")), default=None)


def latest_events(base_dir: str) -> Iterable[Message]:
    path = latest_event_file(base_dir)
    return tf1.train.summary_iterator(path) if path else []


def latest_summaries(base_dir: str) -> List[Message]:
    return [event for event in latest_events(base_dir) if event.HasField("summary")]


def simple_values_from_events(events: Iterable[Message], tags: Sequence[str]) -> Dict[str, float]:
    """Return the value that each of these tags has at its last step."""
    values: Dict[str, float] = {}
    for event in sorted(events, key=lambda event: -event.step):
        for entry in (entry for entry in event.summary.value if entry.tag in tags):
            if not entry.HasField("simple_value"):
                raise ValueError(f"the summary {entry.tag} is not a scalar")
            values.setdefault(entry.tag, entry.simple_value)
    return values
