"""Watching a program's `Session.run` calls, and checking the first few of each signature."""

import contextlib
import functools
import threading
import weakref
from typing import Any, Callable, Collection, Dict, Iterator, List, Mapping, MutableMapping, Optional, Set, Tuple

import numpy as np

from tf1compat import locations, memory
from tf1compat._tf import behaviour, tf
from tf1compat.aliases import Graph, Nested, Session
from tf1compat.errors import StopProgram, first_line
from tf1compat.graph.backward import GradientLog
from tf1compat.graph.debug_watches import DebugWatches
from tf1compat.graph.nodes import producer
from tf1compat.graph.run_copy import RunCopy
from tf1compat.graph.tape import TapePlan
from tf1compat.progress import progress_bar
from tf1compat.session import arguments, handlers
from tf1compat.session.handlers import Proceed, RunCall
from tf1compat.verify.analysis import RunAnalysis
from tf1compat.verify.branches import Branches
from tf1compat.verify.custom_gradients import CustomGradientList
from tf1compat.verify.gradients_check import GradientsCheck
from tf1compat.verify.observation import Observation, Observer
from tf1compat.verify.report import (
    GRADIENTS,
    UPDATES,
    RunReport,
    TrainOp,
    ValueResult,
    Verdict,
    VerifyOptions,
    VerifyReport,
)
from tf1compat.verify.train_ops import train_ops_in
from tf1compat.verify.values_check import ValuesCheck

# With `stop`: how many calls in a row may repeat what is checked. A script whose graph has gradients
# that have not run yet may be collecting its first batch, as in reinforcement learning.
_PATIENCE, _PATIENCE_BEFORE_GRADIENTS = 10, 5000


class _SignatureProgress:
    """How far one signature has been checked. The analysis is dropped when there is no more to do."""

    def __init__(self, report: RunReport, analysis: Optional[RunAnalysis], flags: Collection[str] = ()) -> None:
        self.report = report
        self.written = analysis.written if analysis else []
        self.analysis = analysis if analysis and analysis.why_empty is None else None
        self.lock = threading.Lock()
        #: The conditions that are fetched. The others, inside a loop or a branch, are watched.
        self.fetched: List[str] = []
        watched: List[str] = []
        if self.analysis:
            self.branches = Branches(self.analysis.run, set(flags))
            self.fetched, inner = self.analysis.split_by_reach(self.branches.conditions)
            watched = self.analysis.capture.watched + (inner if self.analysis.capture.allows_watches else [])
            self.branches.unseen = {it for it in self.branches.unseen if it[0] in (*self.fetched, *watched)}
            if set(inner) - self.branches.of_loops and not self.analysis.capture.allows_watches:
                report.omissions["the branches that later calls take in its loops"] = "watching them could change them"
        self.watches = DebugWatches(watched)

    def close(self) -> None:
        self.analysis = None
        self.watches.close()


class _SessionState:
    """The signatures that one session has run, and its runs that are under way, which may disturb one another."""

    def __init__(self) -> None:
        self.progress: Dict[Tuple, _SignatureProgress] = {}
        self._lock = threading.Lock()
        self._running: List[Tuple[Collection[str], Set[str]]] = []

    @contextlib.contextmanager
    def running(self, written: Collection[str]) -> Iterator[Set[str]]:
        """Yield a set that collects the variables which overlapping runs write."""
        others: Set[str] = set()
        own = (written, others)
        with self._lock:
            for their_writes, their_others in self._running:
                others.update(their_writes)
                their_others.update(written)
            self._running.append(own)
        try:
            yield others
        finally:
            with self._lock:
                self._running = [other for other in self._running if other is not own]


class Verifier:
    """Checks a program's runs as it makes them, enters the results in `report`, and then calls `on_change`."""

    def __init__(
        self, options: VerifyOptions, report: VerifyReport, on_change: Callable[[], None] = lambda: None
    ) -> None:
        self._options, self._report, self._on_change = options, report, on_change
        self._train_ops: MutableMapping[Graph, Tuple[int, Dict[str, TrainOp]]] = weakref.WeakKeyDictionary()
        self._log, self._custom_gradients = GradientLog(), CustomGradientList(report)
        self._sessions: MutableMapping[Session, _SessionState] = weakref.WeakKeyDictionary()
        self._lock = threading.RLock()
        self._is_on = True
        self._signatures_taken = self._repeats = 0
        self._has_run_gradients = False

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        """Check the runs of every session until the block ends."""
        with self._log.recording(), handlers.watching(self._handle, self._note_bypass):
            try:
                yield
            finally:
                with self._lock:
                    for graph in list(self._train_ops):
                        self._read(graph)
                    for state in self._sessions.values():
                        for progress in state.progress.values():
                            progress.watches.close()

    def continue_in_fork(self) -> None:
        """Go on in a forked child. TensorFlow's eager threads do not survive a fork, so it may have to stand aside."""
        self._is_on = not any(run.checked for run in self._report.runs) and self._is_on
        self._options = self._options._replace(stop=False)
        self._report.runs.clear()
        self._sessions.clear()
        self._lock = threading.RLock()

    def _read(self, graph: Graph) -> None:
        """List the custom gradients and the train ops that are new in a graph."""
        self._custom_gradients.read(graph)
        if graph not in self._train_ops or self._train_ops[graph][0] != graph.version:
            self._train_ops[graph] = graph.version, train_ops_in(graph, self._log[graph])
            for train_op in self._train_ops[graph][1].values():
                self._report.train_ops.setdefault(train_op, False)

    def _note_bypass(self, way: str) -> None:
        self._report.omissions[f"the runs made by {way}"] = "they do not go through Session.run"

    def _handle(self, call: RunCall, proceed: Proceed) -> Nested:
        if not self._is_on:
            self._report.omissions["the runs of a child process"] = "it was forked after its parent had run a session"
            self._on_change()
            return proceed(call)
        try:
            fetches = arguments.flat_fetches(call.session.graph, call.fetches)
            wanted = list(dict.fromkeys(fetch.element.name for fetch in fetches))
            feeds = arguments.flat_feeds(call.session.graph, call.feed_dict)
        except Exception:
            return proceed(call)  # TensorFlow has its own words for what is wrong with them.
        state, progress = self._progress_of(call.session, wanted, feeds)
        if progress.report.why_empty is None:
            self._stop_if_enough(progress, call.session.graph)
        progress.report.calls += 1
        with state.running(progress.written) as disturbed:
            analysis = progress.analysis
            # Only one thread at a time can observe a signature.
            if analysis is None or not progress.lock.acquire(blocking=False):
                return proceed(call)
            try:
                result, observation = self._observe(progress, call, feeds, proceed, disturbed)
            finally:
                progress.lock.release()
        if observation is not None:
            # The empty graph hides the script's scopes, and takes whatever a gradient function adds to a collection.
            with self._lock, tf.Graph().as_default(), behaviour.eager_mode():
                self._check(analysis, observation, progress.report)
                self._note_train_ops(call.session.graph, analysis, progress.report)
                self._on_change()
        return result

    def _progress_of(
        self, session: Session, wanted: List[str], feeds: Mapping[str, Any]
    ) -> Tuple[_SessionState, _SignatureProgress]:
        # A flag such as `is_training` makes another signature out of the same fetches.
        flags = {name: f"{name}={value}" for name, value in feeds.items() if isinstance(value, (bool, np.bool_))}
        fed = sorted(flags.get(name, name) for name in feeds)
        signature = (frozenset(wanted), tuple(fed))
        state = self._sessions.get(session)
        if state is None or signature not in state.progress:
            with self._lock:
                state = self._sessions.setdefault(session, _SessionState())
                if signature not in state.progress:
                    state.progress[signature] = self._begin(
                        session, RunReport(wanted, fed, locations.caller()), feeds, flags
                    )
                    self._on_change()
        return state, state.progress[signature]

    def _begin(
        self, session: Session, report: RunReport, feeds: Mapping[str, Any], flags: Collection[str]
    ) -> _SignatureProgress:
        """Analyse a signature at its first call."""
        limit = self._options.signatures
        if self._signatures_taken >= limit:
            self._report.omissions[f"every run signature after the first {limit}"] = "raise --signatures to check them"
            return _SignatureProgress(report, None)
        self._report.runs.append(report)
        try:
            self._read(session.graph)
            analysis = RunAnalysis(session, report.fetches, frozenset(feeds), self._log[session.graph])
        except Exception as error:
            report.skip("the whole run", first_line(error))
            return _SignatureProgress(report, None)
        report.why_empty, report.gradients = analysis.why_empty, analysis.fetched_gradients
        report.omissions.update(analysis.omissions)
        for what, reason in analysis.skipped.items():
            report.skip(what, reason)
        if analysis.why_empty is None:
            self._signatures_taken += 1
        return _SignatureProgress(report, analysis, flags)

    def _observe(
        self,
        progress: _SignatureProgress,
        call: RunCall,
        feeds: Mapping[str, Any],
        proceed: Proceed,
        disturbed: Set[str],
    ) -> Tuple[Nested, Optional[Observation]]:
        """Make the run, and return its result and what could be observed of it. Only the script's errors get out."""
        analysis, report = progress.analysis, progress.report
        if analysis is None:  # Another thread has just observed the last call that is wanted.
            return proceed(call), None
        try:
            observer = Observer(analysis, call, feeds, progress.watches, progress.fetched)
        except Exception as error:
            report.skip("a call", first_line(error))
            observer = None
        if observer is None:  # Outside the handler, so that an error of the script is not chained to ours.
            return proceed(call), None
        result = observer.run(proceed)
        try:
            observation = observer.finish(disturbed)
        except Exception as error:  # Another thread may have closed the session.
            report.skip("a call", first_line(error))
            return result, None
        if not progress.branches.takes_new(observation.conditions) and report.checked >= self._options.runs:
            return result, None
        report.checked += 1
        if report.checked >= self._options.runs and not progress.branches.unseen:
            progress.close()
        self._repeats = 0
        self._has_run_gradients |= bool(analysis.calls)
        return result, observation

    def _check(self, analysis: RunAnalysis, observation: Observation, report: RunReport) -> None:
        """Add the results to `report`. A check that breaks down is reported as skipped, and the others still run."""
        checks = [functools.partial(self._check_values)]
        checks += (functools.partial(self._check_gradients, plan) for plan in analysis.plans)
        size = sum(array.nbytes for array in observation.run_inputs.variables.values())
        with progress_bar("verifying a run", len(checks), "check") as bar:
            for check in checks:
                check(analysis, observation, report)
                memory.release_after(size)
                bar.update()

    def _check_values(self, analysis: RunAnalysis, observation: Observation, report: RunReport) -> None:
        run_inputs, redrawn = observation.run_inputs, analysis.capture.redrawn
        try:
            if redrawn:  # These random ops could not be watched in the script's session, so they give fresh values.
                copy = RunCopy(analysis.run, live=set(map(producer, redrawn)))
                run_inputs.effects.update(copy.run(run_inputs, (), watched=redrawn).tensors)
            values = ValuesCheck(analysis, observation, self._options.rtol)
            report.races.update(dict.fromkeys(values.races()))
            report.add(values.results())
        except Exception as error:
            report.skip("forward values and updates", first_line(error))

    def _check_gradients(
        self, plan: TapePlan, analysis: RunAnalysis, observation: Observation, report: RunReport
    ) -> None:
        try:
            gradients = GradientsCheck(analysis, plan, observation.run_inputs, self._options.rtol)
            report.add(gradients.results())
            self._custom_gradients.measure(analysis, plan, observation.run_inputs, gradients.derivation)
        except Exception as error:
            subjects = [analysis.subject(x) for x, parts in plan.results.items() if parts]
            reason = first_line(error)
            report.add(ValueResult(GRADIENTS, subject, Verdict.SKIPPED, detail=reason) for subject in subjects)

    def _note_train_ops(self, graph: Graph, analysis: RunAnalysis, report: RunReport) -> None:
        train_ops = self._train_ops[graph][1]
        updated = {subject for claim, subject in report.results if claim == UPDATES}
        for name in train_ops.keys() & set(analysis.writers):
            self._report.train_ops[train_ops[name]] |= train_ops[name].variable in updated

    def _stop_if_enough(self, progress: _SignatureProgress, graph: Graph) -> None:
        """With `stop`, end the script once enough calls in a row have repeated what is checked."""
        if progress.analysis is None or progress.report.checked >= self._options.runs:
            self._repeats += 1
        awaits_gradients = (self._log[graph] and not self._has_run_gradients) or (
            self._options.stop and (self._report.unchecked_gradients or self._report.unchecked_train_ops)
        )
        if self._options.stop and self._repeats > (_PATIENCE_BEFORE_GRADIENTS if awaits_gradients else _PATIENCE):
            self._report.was_stopped = True
        if self._report.was_stopped:
            # Python ends any other thread quietly only for this one exception.
            raise StopProgram if threading.current_thread() is threading.main_thread() else SystemExit
