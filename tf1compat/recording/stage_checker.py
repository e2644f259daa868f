"""Checking the stages of a pipeline made of queues against their recorded samples."""

import collections
from typing import DefaultDict, Dict, List, Set, Tuple

import numpy as np

from tf1compat.aliases import Tensor
from tf1compat.errors import first_line
from tf1compat.recording.input_checker import InputChecker
from tf1compat.recording.recorder.archive import digest, storable
from tf1compat.recording.recorder.stages import Sample, Stage, Stages
from tf1compat.recording.recorder.watcher import is_tensorflow_error
from tf1compat.recording.report import CompareReport, Difference, OtherData
from tf1compat.recording.stored_run import RecordedStep

#: Threads take their turns otherwise in each run, so the few recorded samples are looked for among this many.
OWN_SAMPLES = 256


class StageChecker:
    def __init__(self, report: CompareReport, stages: Stages, inputs: InputChecker) -> None:
        self._report, self._stages, self._inputs = report, stages, inputs
        self._recorded: DefaultDict[str, List[Sample]] = collections.defaultdict(list)
        # By stage: how many recorded samples were replayed, and how many of each run's were searched.
        self._replayed: DefaultDict[str, int] = collections.defaultdict(int)
        self._searched: Dict[str, Tuple[int, int]] = {}
        self._found: Set[str] = set()

    def check(self, step: RecordedStep) -> None:
        """Check what has been sampled in both runs up to this step."""
        for name, sample in step.samples:
            self._recorded[name].append(sample)
        for stage in self._stages.known():
            label = f"input of {min(queue.name for queue in stage.queues)}"
            if self._inputs.leaves_out(label):
                continue
            if not stage.is_visible:
                self._inputs.cannot_check(label, "it is filled inside a cond or a loop")
            elif self._recorded[stage.name]:
                self._replay(stage, label, step.number)
                self._search(stage, label, step.number)

    def _replay(self, stage: Stage, label: str, step: int) -> None:
        """Give the stage what the recorded one took, and compare what it then enqueues."""
        samples = self._recorded[stage.name][self._replayed[stage.name] :]
        for sample in samples if stage.is_function else ():
            self._replayed[stage.name] += 1
            if list(map(len, sample)) != list(map(len, (stage.taken, stage.given, stage.results))):
                self._inputs.cannot_check(label, "it is made of other ops than the recorded one")
                return
            feeds = {
                tensor.name: value for tensor, value in zip(stage.taken + stage.given, sample.taken + sample.given)
            }
            try:
                results = _computed(stage.results, feeds)
            except Exception as error:
                if not (is_tensorflow_error(error) or isinstance(error, ValueError)):
                    raise
                detail = f"it refuses what the recorded one took: {first_line(error)}"
                self._report.add_difference(Difference(step, stage.line, label, np.inf, detail))
                return
            for ours, theirs in zip(map(storable, results), sample.results):
                is_size = ours.dtype.kind == theirs.dtype.kind == "i"  # Their width differs between releases.
                data = self._inputs.check_data(
                    label, step, stage.line, ours.astype(theirs.dtype) if is_size else ours, theirs
                )
                if data:  # A second run may be sampled at other steps.
                    data.digests = {0: next(iter(data.digests.values()))}

    def _search(self, stage: Stage, label: str, step: int) -> None:
        """Look among what this run's stage was given from outside for what the recorded one was."""
        recorded, own = self._recorded[stage.name], list(stage.samples)
        counts, label = (len(recorded), len(own)), label.replace("input of", "data for")
        if stage.name in self._found or not (own and own[0].given) or self._searched.get(stage.name) == counts:
            return
        self._searched[stage.name] = counts
        self._report.inputs.add(label)
        if any(self._is_same(ours.given, theirs.given) for ours in own for theirs in recorded):
            self._found.add(stage.name)
            self._report.other_data.pop(label, None)
        elif label not in self._report.other_data:
            detail = f"none of its first elements is one of the first {len(recorded)} that were recorded"
            data = self._report.other_data[label] = OtherData(Difference(step, stage.line, label, np.inf, detail))
            data.add(0, list(map(digest, own[0].given)), own[0].given, recorded[0].given)

    def _is_same(self, ours: List[np.ndarray], theirs: List[np.ndarray]) -> bool:
        return len(ours) == len(theirs) and all(self._inputs.compare(*both).agrees for both in zip(ours, theirs))


def _computed(tensors: List[Tensor], feeds: Dict[str, np.ndarray]) -> List[np.ndarray]:
    """Compute tensors in a private copy of their graph, where no queue can be touched."""
    # These load TensorFlow, which has to wait until the program has set its environment.
    from tf1compat.graph.interpreter import RunInputs
    from tf1compat.graph.nodes import OpNodes
    from tf1compat.graph.run_copy import RunCopy
    from tf1compat.graph.subgraph import Subgraph

    names = [tensor.name for tensor in tensors if tensor.name not in feeds]
    if not names:
        return [feeds[tensor.name] for tensor in tensors]
    ops = Subgraph(OpNodes(tensors[0].graph), names, set(feeds))
    found = RunCopy(ops, live=set(ops.parents)).run(RunInputs(feeds, {}, {}), (), names).tensors
    return [feeds[tensor.name] if tensor.name in feeds else found[tensor.name][0] for tensor in tensors]
