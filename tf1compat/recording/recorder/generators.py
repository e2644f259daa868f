"""Making a program's data repeatable: Python's and NumPy's generators, and the shuffling and random ops of datasets.

A seed that the program gives always stands. Where it gives none, it gets one that follows from the recording's.
"""

import collections
import contextlib
import functools
import os
import random
import sys
import zlib
from typing import Any, ContextManager, Counter, Iterator, Optional, Tuple

import numpy as np

from tf1compat import locations, patching, targets
from tf1compat.aliases import Function
from tf1compat.child_processes import process_name

_WHEN = "a run is being recorded or compared"
_DATASET_PACKAGES = ("tensorflow.python.data.", "tensorflow.contrib.data.")
#: What can call a dataset's function in several threads, and the position of its `num_parallel_calls`.
_PARALLEL_MAPS = (
    ("tensorflow.python.data.ops.dataset_ops:Dataset", "map", 2),
    ("tensorflow.python.data.ops.dataset_ops:DatasetV1", "map", 2),
    ("tensorflow.python.data.ops.dataset_ops:DatasetV1", "map_with_legacy_function", 2),
    ("tensorflow.python.data.ops.dataset_ops:DatasetV2", "map", 2),
    ("tensorflow.python.data.experimental.ops.batching:_MapAndBatchDataset", "__init__", 4),
)


def seed_python(seed: int) -> None:
    """Give NumPy's and Python's global generators a known start. A script's own seed replaces it."""
    random.seed(seed)
    np.random.seed(seed)


class UntouchedGenerators:
    """The global generators as a child process starts. Its seed is known only later, when it has a name."""

    def __init__(self) -> None:
        self._python, self._numpy = random.getstate(), _numpy_state()

    def seed(self, seed: int) -> None:
        """Seed those that the program has neither seeded nor used meanwhile."""
        if random.getstate() == self._python:
            random.seed(seed)
        if _numpy_state() == self._numpy:
            np.random.seed(seed)


class SeedSupply:
    """Hands out the same seeds in both runs wherever the program asks the system for one."""

    def __init__(self, seed: int) -> None:
        self._seed, self._process = seed, os.getpid()
        #: Whether it does. A recording of format 1 was made without it.
        self.is_on = True
        self._counts: Counter[str] = collections.Counter()

    @contextlib.contextmanager
    def for_python(self) -> Iterator[None]:
        """Supply `random.seed()`, `numpy.random.seed()` and the user's `numpy.random.RandomState()`."""
        why = "Data that is drawn without a seed could not be compared."
        with contextlib.ExitStack() as patches:
            for module, name, value in (
                (random, "seed", self._seeding(random.seed, "a")),
                (np.random, "seed", self._seeding(np.random.seed, "seed")),
                (np.random, "RandomState", self._generator_class(np.random.RandomState)),
            ):
                patches.enter_context(patching.patched(module, name, value, when=_WHEN, why=why))
            yield

    @contextlib.contextmanager
    def for_datasets(self) -> Iterator[None]:
        """Seed what datasets draw, and call their functions on one element at a time. TensorFlow must be loaded."""
        seeds = targets.load("tensorflow.python.framework.random_seed")
        get_seed = seeds.get_seed

        def seeded(op_seed: Optional[int]) -> Tuple[Optional[int], Optional[int]]:
            own = get_seed(op_seed)
            is_wanted = self.is_on and own == (None, None) and _is_making_dataset()
            return (self._seed, self._next("dataset")) if is_wanted else own

        with contextlib.ExitStack() as patches:
            why = "The elements of a dataset could not be compared."
            patches.enter_context(patching.patched(seeds, "get_seed", seeded, when=_WHEN, why=why))
            for target, method, position in _PARALLEL_MAPS:
                with contextlib.suppress(ImportError, AttributeError, KeyError):  # Each release has only some.
                    patches.enter_context(_one_call_at_a_time(targets.load(target), method, position))
            yield

    def _next(self, purpose: str) -> Optional[int]:
        if not self.is_on:
            return None
        self._counts[purpose] += 1
        process = "" if os.getpid() == self._process else process_name()
        return derived_seed(self._seed, f"{process} {purpose} {self._counts[purpose]}")

    def _seeding(self, original: Function, parameter: str) -> Function:
        def seed(*args: Any, **kwargs: Any) -> None:
            # Forked workers call this so that their numbers differ, and may not have a name of their own yet.
            if (args[0] if args else kwargs.get(parameter)) is None and os.getpid() == self._process:
                original(self._next(parameter))
            else:
                original(*args, **kwargs)

        return seed

    def _generator_class(self, original: Any) -> type:
        def start(generator: object, seed: object = None) -> None:
            caller = locations.caller()
            is_users = seed is None and caller is not None and locations.is_project_file(caller.file)
            original.__init__(generator, self._next("generator") if is_users else seed)

        class StandIn(type):
            def __instancecheck__(cls, value: object) -> bool:
                return isinstance(value, original) if cls is made else type.__instancecheck__(cls, value)

        made = StandIn("RandomState", (original,), {"__init__": start})
        return made


def derived_seed(seed: int, purpose: str) -> int:
    return zlib.crc32(f"{seed} {purpose}".encode()) % (2**31 - 2) + 1


def _numpy_state() -> Tuple[bytes, int]:
    state: Any = np.random.get_state()
    return state[1].tobytes(), state[2]


def _is_making_dataset() -> bool:
    frame: Any = sys._getframe()
    while frame is not None and not frame.f_globals.get("__name__", "").startswith(_DATASET_PACKAGES):
        frame = frame.f_back
    return frame is not None


def _one_call_at_a_time(cls: type, method: str, position: int) -> ContextManager[None]:
    original = vars(cls)[method]

    @functools.wraps(original)
    def in_turn(*args: Any, **kwargs: Any) -> object:
        if len(args) > position and args[position] is not None:
            args = (*args[:position], 1, *args[position + 1 :])
        elif kwargs.get("num_parallel_calls") is not None:
            kwargs["num_parallel_calls"] = 1
        return original(*args, **kwargs)

    why = "Threads would take a random op's numbers in any order."
    return patching.patched(cls, method, in_turn, when=_WHEN, why=why)
