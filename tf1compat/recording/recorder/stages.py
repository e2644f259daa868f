"""Sampling the stages of an input pipeline made of queues: the runs that put elements into a queue.

Threads decide in which order elements pass through queues, so a batch cannot be compared with the recorded one.
But each stage is a function from what it takes to what it enqueues, and that can be compared.
"""

import re
import threading
import weakref
from typing import Dict, List, MutableMapping, NamedTuple

import numpy as np

from tf1compat.aliases import Graph, Nested, Operation, Session, Tensor
from tf1compat.recording.recorder import ops
from tf1compat.recording.recorder.archive import storable
from tf1compat.recording.recorder.plan import StepPlan
from tf1compat.session import handlers, op_types
from tf1compat.session.arguments import has_values
from tf1compat.session.seeds import is_random
from tf1compat.session.walks import ancestors, is_in_control_flow, serial

#: A stage is sampled no further once its samples have this many bytes.
_BYTES = 2**25
_KEEPS_STATE = re.compile("Var|Table")


class Sample(NamedTuple):
    """One run of a stage."""

    #: What it took out of other queues, and its random values.
    taken: List[np.ndarray]
    #: What came from outside the graph: feeds, the records of a reader, and the results of a py_func.
    given: List[np.ndarray]
    results: List[np.ndarray]


class Stage:
    """The ops that lead to the enqueues of one run. `name` is the same in another run of the program."""

    def __init__(self, name: str, plan: StepPlan) -> None:
        self.name = name
        self.queues = {op.inputs[0].op for op in plan.enqueues}
        self.line = ops.place_of(plan.enqueues[0])
        #: Whether it only names files. Their folder may be another in each run, and what is read from them is sampled.
        self.names_files = any(
            user.type.startswith("ReaderRead") for queue in self.queues for user in queue.outputs[0].consumers()
        )
        self.samples: List[Sample] = []
        self._size = 0
        fed = {tensor.name for tensor in plan.feeds}
        values = [_before_branch(tensor) for op in plan.enqueues for tensor in list(op.inputs)[1:]]
        visible = [tensor for tensor in values if has_values(tensor) and not is_in_control_flow(tensor.op)]
        above = ancestors(visible, lambda tensor: tensor.name in fed, op_types.PIPELINE_READS)
        random_ops = sorted((op for op in above if is_random(op) and not is_in_control_flow(op)), key=serial)
        #: What it enqueues, and the arguments of its random ops.
        self.results = visible + [tensor for op in random_ops for tensor in op.inputs]

        def is_input(tensor: Tensor) -> bool:
            return tensor.name in fed or (_is_source(tensor.op) and not is_in_control_flow(tensor.op))

        between = ancestors(self.results, is_input)
        inputs = {tensor.name: tensor for tensor in [*self.results, *(one for op in between for one in op.inputs)]}
        ordered = sorted(filter(is_input, inputs.values()), key=lambda one: (serial(one.op), one.value_index))
        self.taken = [tensor for tensor in ordered if tensor.name not in fed and _is_in_graph(tensor.op)]
        self.given = [tensor for tensor in ordered if tensor.name in fed or not _is_in_graph(tensor.op)]
        has_state = any(_is_source(op) or ops.has_side_effects(op) or _KEEPS_STATE.search(op.type) for op in between)
        #: Whether its results follow from its inputs alone.
        self.is_function = not has_state and all(map(has_values, ordered))
        #: Whether all that it enqueues can be seen.
        self.is_visible = len(visible) == len(values)
        if not self.is_function:
            self.taken, self.given = [], visible

    def wants_sample(self, most: int) -> bool:
        return len(self.samples) < most and self._size < _BYTES and not self.names_files

    def add(self, sample: Sample) -> None:
        self._size += sum(value.nbytes for values in sample for value in values)
        self.samples.append(sample)


class Stages:
    """The stages that a program has run so far, each with its first `most` samples."""

    def __init__(self, most: int) -> None:
        self._by_name: Dict[str, Stage] = {}
        self._most = most
        self._graphs: MutableMapping[Graph, int] = weakref.WeakKeyDictionary()
        self._graph_count = 0
        self._by_plan: MutableMapping[StepPlan, Stage] = weakref.WeakKeyDictionary()
        self._lock = threading.Lock()

    def run(self, plan: StepPlan, call: handlers.RunCall, proceed: handlers.Proceed) -> Nested:
        """Carry out a call that fills a queue."""
        stage = self._stage(plan, call.session)
        if not stage.wants_sample(self._most):
            return proceed(call)
        fetches = [stage.taken, stage.given, stage.results]
        result, values = proceed(call._replace(fetches=(call.fetches, fetches)))
        with self._lock:
            if stage.wants_sample(self._most):
                stage.add(Sample(*(list(map(storable, part)) for part in values)))
        return result

    def known(self) -> List[Stage]:
        with self._lock:
            return list(self._by_name.values())

    def _stage(self, plan: StepPlan, session: Session) -> Stage:
        with self._lock:
            if plan not in self._by_plan:
                if session.graph not in self._graphs:
                    self._graph_count += 1
                    self._graphs[session.graph] = self._graph_count
                enqueues = sorted(serial(op) for op in session.graph.get_operations() if op.type in op_types.ENQUEUES)
                name = f"{self._graphs[session.graph]}.{enqueues.index(serial(plan.enqueues[0])) + 1}"
                if name not in self._by_name:
                    self._by_name[name] = Stage(name, plan)
                self._by_plan[plan] = self._by_name[name]
            return self._by_plan[plan]


def _before_branch(tensor: Tensor) -> Tensor:
    while tensor.op.type == "Switch":
        tensor = tensor.op.inputs[0]
    return tensor


def _is_source(op: Operation) -> bool:
    return is_random(op) or op.type in op_types.PIPELINE_READS or op.type in op_types.PY_FUNCS


def _is_in_graph(source: Operation) -> bool:
    return is_random(source) or source.type.startswith("QueueDequeue")
