"""Watching a program's `Session.run` calls, and checking the first few of each kind."""

import contextlib
import os
import threading
import weakref
from typing import Any, Callable, Dict, Iterator, List, Mapping, MutableMapping, Optional, Tuple

import numpy as np

from tf1compat import locations
from tf1compat.errors import first_line
from tf1compat.graph.backward import GradientLog
from tf1compat.graph.debug_watches import DebugWatches
from tf1compat.importer.program import StopProgram
from tf1compat.session import arguments, handlers
from tf1compat.session.handlers import RunCall
from tf1compat.verify.analysis import RunAnalysis
from tf1compat.verify.checks import check
from tf1compat.verify.closeness import Closeness
from tf1compat.verify.custom_gradients import Inventory
from tf1compat.verify.observation import Observer
from tf1compat.verify.options import Options
from tf1compat.verify.report import RunReport, VerifyReport
from tf1compat.verify.threads import ConcurrentRuns

# With `stop`: how many calls in a row may repeat what is checked. A script whose graph has gradients
# that have not run yet may be collecting its first batch, as in reinforcement learning.
_PATIENCE, _PATIENCE_BEFORE_GRADIENTS = 10, 5000


class _Progress:
    """How far one kind of run has been checked. The analysis is dropped when there is no more to do."""

    def __init__(self, report: RunReport, kind: Optional[RunAnalysis]) -> None:
        self.report = report
        self.written = kind.written if kind else []
        self.kind = kind if kind and kind.why_empty is None else None
        self.watches = DebugWatches(self.kind.capture.watched if self.kind else ())
        self.lock = threading.Lock()

    def close(self) -> None:
        self.kind = None
        self.watches.close()


class _Session:
    def __init__(self) -> None:
        self.kinds: Dict[Tuple, _Progress] = {}
        self.traffic = ConcurrentRuns()


class Verifier:
    def __init__(self, options: Options, report: VerifyReport) -> None:
        self._options, self._report = options, report
        self._log, self._inventory = GradientLog(), Inventory(report)
        self._sessions: MutableMapping[Any, _Session] = weakref.WeakKeyDictionary()
        self._lock = threading.RLock()
        self._process = os.getpid()
        self._kinds_taken = self._repeats = 0
        self._has_run_gradients = False

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        with self._log.recording(), handlers.watching(self._handle, self._note_bypass):
            try:
                yield
            finally:
                with self._lock:
                    for progress in (it for session in self._sessions.values() for it in session.kinds.values()):
                        progress.watches.close()

    def _note_bypass(self, way: str) -> None:
        self._report.omissions[f"the runs made by {way}"] = "they do not go through Session.run"

    def _handle(self, call: RunCall, proceed: Callable[[RunCall], Any]) -> Any:
        if os.getpid() != self._process:
            return proceed(call)
        try:
            fetches = arguments.flat_fetches(call.session.graph, call.fetches)
            wanted = list(dict.fromkeys(fetch.element.name for fetch in fetches))
            feeds = arguments.flat_feeds(call.session.graph, call.feed_dict)
        except Exception:
            return proceed(call)  # TensorFlow has its own words for what is wrong with them.
        session, progress = self._progress(call.session, wanted, feeds)
        if progress.report.why_empty is None:
            self._stop_if_enough(progress, call.session.graph)
        progress.report.calls += 1
        with session.traffic.running(progress.written) as disturbed:
            # One thread at a time can tap a kind of run.
            if progress.kind is None or not progress.lock.acquire(blocking=False):
                return proceed(call)
            try:
                result, check_it = self._observe(progress, call, feeds, proceed, disturbed)
            finally:
                progress.lock.release()
        check_it()
        return result

    def _progress(self, owner: Any, wanted: List[str], feeds: Mapping[str, Any]) -> Tuple[_Session, _Progress]:
        # A flag such as `is_training` makes another kind of run out of the same fetches.
        flags = {name: f"{name}={value}" for name, value in feeds.items() if isinstance(value, (bool, np.bool_))}
        fed = sorted(flags.get(name, name) for name in feeds)
        key = (frozenset(wanted), tuple(fed))
        session = self._sessions.get(owner)
        if session is None or key not in session.kinds:
            with self._lock:
                session = self._sessions.setdefault(owner, _Session())
                if key not in session.kinds:
                    session.kinds[key] = self._begin(owner, RunReport(wanted, fed, locations.caller()), feeds)
        return session, session.kinds[key]

    def _begin(self, session: Any, report: RunReport, feeds: Mapping[str, Any]) -> _Progress:
        limit = self._options.kinds
        if self._kinds_taken >= limit:
            self._report.omissions[f"every kind of run after the first {limit}"] = "raise --kinds to check them"
            return _Progress(report, None)
        self._report.runs.append(report)
        try:
            self._inventory.read(session.graph)
            kind = RunAnalysis(session, report.fetches, frozenset(feeds), self._log[session.graph])
        except Exception as error:
            report.omissions["the whole run"] = first_line(error)
            return _Progress(report, None)
        report.why_empty, report.gradients = kind.why_empty, kind.fetched_gradients
        report.omissions.update(kind.omissions)
        self._kinds_taken += kind.why_empty is None
        return _Progress(report, kind)

    def _observe(
        self, progress: _Progress, call: RunCall, feeds: Mapping[str, Any], proceed: Callable, disturbed: set
    ) -> Tuple[Any, Callable[[], None]]:
        """Make the run, and return its result and what checks it. Only the script's own errors get out."""
        kind, report = progress.kind, progress.report
        try:
            observer = None if kind is None else Observer(kind, call, feeds, progress.watches)
        except Exception as error:
            report.omissions["a call"] = first_line(error)
            observer = None
        if kind is None or observer is None:
            return proceed(call), lambda: None
        result = observer.run(proceed)
        try:
            seen = observer.finish(disturbed)
        except Exception as error:  # Another thread may have closed the session.
            report.omissions["a call"] = first_line(error)
            return result, lambda: None
        report.checked += 1
        if report.checked >= self._options.runs:
            progress.close()
        self._repeats = 0
        self._has_run_gradients |= bool(kind.calls)

        def check_it() -> None:
            with self._lock:
                check(kind, seen, Closeness(self._options.rtol), self._inventory, report)

        return result, check_it

    def _stop_if_enough(self, progress: _Progress, graph: Any) -> None:
        self._repeats += progress.kind is None
        awaits_gradients = self._log[graph] and not self._has_run_gradients
        if self._options.stop and self._repeats > (_PATIENCE_BEFORE_GRADIENTS if awaits_gradients else _PATIENCE):
            self._report.was_stopped = True
        if self._report.was_stopped:
            # Python ends any other thread quietly only for this one exception.
            raise StopProgram if threading.current_thread() is threading.main_thread() else SystemExit
