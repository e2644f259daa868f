"""The patches through which the test sees the port's steps, gradients, random ops, batches and checkpoints."""

import contextlib
import functools
import hashlib
import importlib
import importlib.util
import os
import random
import sys
import threading
from pathlib import Path
from typing import Any, Callable, Dict, Iterator, List, Optional, Tuple
from unittest import mock

import keras
import numpy as np
import tensorflow as tf

from tf1compat.port.proof.check import results, sources
from tf1compat.port.proof.check.checker import Checker, Trace
from tf1compat.port.proof.check.expected import OldStep

_SUPPORT = "tf2_support"


@contextlib.contextmanager
def installed(checker: Checker, root: Path) -> Iterator[None]:
    with contextlib.ExitStack() as patches:
        hooks = _Hooks(checker, root, patches)
        hooks.follow_tensorflow()
        hooks.follow_keras()
        if importlib.util.find_spec(_SUPPORT):
            hooks.follow_support(importlib.import_module(_SUPPORT))
        yield


class _Hooks:
    """Each hook is called with the function that it stands in for, and then with that function's arguments."""

    def __init__(self, checker: Checker, root: Path, patches: contextlib.ExitStack) -> None:
        self._checker, self._root, self._patches = checker, root, patches
        self._traces: Dict[object, Trace] = {}
        #: The step that is being traced, its graph, and what stands in for the outputs of its random ops.
        self._tracing: Optional[Trace] = None
        self._stand_ins: Dict[int, Tuple[tf.Tensor, tf.Tensor]] = {}
        self._is_in_step = False
        #: Whether each batch of the present evaluation has been the old one.
        self._has_old_batches = True
        self._to_numpy: Callable = lambda found: tf.nest.map_structure(np.asarray, found)

    def _hook(self, owner: object, name: str, hook: Callable) -> None:
        if hasattr(owner, name):
            original = getattr(owner, name)
            self._patches.enter_context(
                mock.patch.object(owner, name, lambda *args, **kwargs: hook(original, *args, **kwargs))
            )

    def follow_tensorflow(self) -> None:
        self._hook(tf.__internal__.FuncGraph, "_create_op_internal", self._create_op)
        self._hook(type(iter(tf.data.Dataset.range(1))), "get_next", self._get_next)
        self._hook(tf.train, "latest_checkpoint", self._find_checkpoint)
        self._hook(tf.train, "get_checkpoint_state", self._find_checkpoint)

    def follow_keras(self) -> None:
        variables = self._checker.variables
        self._hook(
            keras.Variable, "__init__", lambda *args, **kwargs: _listing(variables.keras_variables, *args, **kwargs)
        )
        self._hook(
            keras.optimizers.Optimizer,
            "__init__",
            lambda *args, **kwargs: _listing(variables.optimizers, *args, **kwargs),
        )
        self._hook(keras.optimizers.Optimizer, "_backend_apply_gradients", self._apply_in_keras)
        self._hook(
            keras.Model, "compile", lambda compile, *args, **kwargs: compile(*args, **dict(kwargs, run_eagerly=True))
        )
        for name in ("train_step", "test_step", "predict_step"):
            self._hook(keras.Model, name, self._keras_step)
        self._hook(keras.Model, "make_predict_function", self._predict_eagerly)
        # Keras takes the seeds of its initializers from Python's generator, which the old program had to itself.
        seeds = sys.modules[keras.random.SeedGenerator.__module__]
        self._patches.enter_context(mock.patch.object(seeds, "python_random", random.Random(0), create=True))

    def follow_support(self, support: Any) -> None:
        self._to_numpy = getattr(support, "to_numpy", self._to_numpy)
        self._hook(support, "to_numpy", self._evaluate_in_place)
        self._hook(support, "trace_step", self._trace_step)
        for owner, name, hook in (
            ("NumpyStep", "execute", self._execute),
            ("RestartableIterator", "get_next", self._get_next),
            ("ChosenIterator", "read", self._read_chosen),
            ("Optimizer", "apply_gradients", self._apply_in_support),
            ("Saver", "save", self._save),
            ("Saver", "restore", self._restore),
            ("Estimator", "execute", self._estimator_step),
            ("Estimator", "evaluate", self._evaluate),
        ):
            self._hook(getattr(support, owner, None), name, hook)

    def _trace_step(self, trace_step: Callable, *args: object) -> Any:
        trace = Trace()
        with self._checker.findings.tracing_step() as trace.lines, mock.patch.object(self, "_tracing", trace):
            function = trace_step(*args)
        trace.variables = function.variables
        # A function that makes variables is traced twice.
        trace.random_ops = [random for random in trace.random_ops if _outermost(random.op.graph) is function.graph]
        trace.run = lambda *tensors: self._run(function, tensors)
        self._traces[function] = trace
        return function

    def _run(self, function: Callable, tensors: Tuple[tf.Tensor, ...]) -> object:
        with mock.patch.object(self, "_is_in_step", True):
            return self._to_numpy(function(*tensors))

    def _execute(self, execute: Callable, step: Any, function: Callable, tensors: List[tf.Tensor]) -> object:
        if threading.current_thread() is not threading.main_thread():
            return execute(step, function, tensors)
        return self._checker.step(step.__name__, self._traces[function], tensors)

    def _evaluate_in_place(self, to_numpy: Callable, value: object) -> object:
        is_from_support = sys._getframe(2).f_globals["__name__"] == _SUPPORT
        return to_numpy(value) if is_from_support or self._is_in_step else self._checker.in_place(to_numpy(value))

    def _create_op(
        self, create: Callable, graph: Any, op_type: str, inputs: List[tf.Tensor], *args: Any, **kwargs: Any
    ) -> tf.Operation:
        """Make an op as usual, but with the stand-in for any random tensor among its inputs."""
        inputs = [self._stand_ins.get(id(tensor), (None, tensor))[1] for tensor in inputs]
        op = create(graph, op_type, inputs, *args, **kwargs)
        old_type = sources.old_type(op)
        if old_type is None or self._tracing is None or "Dataset" in _outermost(graph).name:
            return op
        source = sources.RandomOp(old_type, op, graph.is_control_flow_graph)
        self._tracing.random_ops.append(source)
        given = [tf.stop_gradient(tensor) for tensor in (*op.inputs, *op.outputs)]

        def draw(*arrays: np.ndarray) -> List[np.ndarray]:
            count = len(op.inputs)
            drawn: Any = self._checker.sources.random_values(source, list(arrays[:count]), list(arrays[count:]))
            return [np.asarray(value) for value in drawn]

        drawn = tf.nest.flatten(tf.numpy_function(draw, given, [output.dtype for output in op.outputs]))
        for own, stand_in in zip(op.outputs, drawn):
            self._stand_ins[id(own)] = own, tf.stop_gradient(tf.ensure_shape(stand_in, own.shape))
        return op

    def _get_next(self, get_next: Callable, iterator: Any, name: object = None) -> object:
        if self._tracing is None or tf.executing_eagerly():
            return get_next(iterator)
        specs, place = tf.nest.flatten(iterator.element_spec), object()

        def read() -> list:
            return tf.nest.flatten(self._checker.sources.batch(place, lambda: next(iterator)))

        parts = tf.nest.flatten(tf.py_function(read, [], specs))
        parts = [
            tf.ensure_shape(part, spec.shape) if isinstance(part, tf.Tensor) else part
            for part, spec in zip(parts, specs)
        ]
        return tf.nest.pack_sequence_as(iterator.element_spec, parts)

    def _read_chosen(self, read: Callable, iterator: object, handle: tf.Tensor) -> object:
        return self._checker.sources.batch(iterator, lambda: read(iterator, handle))

    def _watched(self, gradient: Any, variable: Any) -> Any:
        if self._tracing is None or gradient is None or isinstance(gradient, tf.IndexedSlices):
            return gradient
        variable = variable.value if isinstance(variable, keras.Variable) else variable
        given = tf.numpy_function(
            lambda own: self._checker.gradient(variable, own), [tf.convert_to_tensor(gradient)], gradient.dtype
        )
        return tf.ensure_shape(given, variable.shape)

    def _apply_in_keras(self, apply: Callable, optimizer: object, gradients: list, variables: list) -> object:
        return apply(optimizer, list(map(self._watched, gradients, variables)), variables)

    def _apply_in_support(self, apply: Callable, optimizer: object, pairs: Any, *args: Any, **kwargs: Any) -> object:
        return apply(optimizer, [(self._watched(*pair), pair[1]) for pair in pairs], *args, **kwargs)

    def _library_step(
        self, old: Optional[OldStep], trace: Trace, tensors: List[tf.Tensor], has_results: bool
    ) -> object:
        """Run a step of an Estimator or of Keras, whose results are paired with the old ones by their values."""

        def places(found: object) -> Optional[Dict[str, np.ndarray]]:
            if not old or not has_results:
                return None
            own = list(results.by_place(found, None).values())
            nearest = {}
            for place, value in old.results().items():
                alike = [array for array in own if (array.shape, array.dtype) == (value.shape, value.dtype)]
                if alike:
                    nearest[place] = min(alike, key=functools.partial(_distance, value))
            return nearest

        return self._checker.run(old, trace, tensors, places)

    def _estimator_step(
        self, execute: Callable, estimator: object, mode: str, function: Callable, tensors: list
    ) -> object:
        old = self._checker.next_library_step(
            lambda step: not _is_summing_up(step) and _trains(step) == (mode == "train")
        )
        trace = self._traces[function]
        self._checker.sources.begin(old, trace.random_ops)
        batch: Any = self._checker.sources.batch(None, lambda: tensors)
        self._has_old_batches &= old is not None and (bool(old.arrays("draw")) or not old.draws)
        return self._library_step(old, trace, batch, has_results=mode != "eval")

    def _evaluate(self, evaluate: Callable, *args: object, **kwargs: object) -> object:
        self._has_old_batches = True
        scores = evaluate(*args, **kwargs)
        old = self._checker.next_library_step(_is_summing_up)
        if old and self._has_old_batches:
            self._checker.compare_scores(old, results.by_place(scores, None))
        return scores

    def _predict_eagerly(self, make: Callable, model: keras.Model, *args: object, **kwargs: object) -> object:
        model.run_eagerly = True
        return make(model, *args, **kwargs)

    def _keras_step(self, step: Callable, model: keras.Model, data: object) -> object:
        if not tf.executing_eagerly():
            return step(model, data)
        is_training = step.__name__ == "train_step"
        old = self._checker.next_library_step(lambda old: _takes_batch(old) and _trains(old) == is_training)
        parts = tf.nest.flatten(data)
        tensors = [
            tf.cast(part, model.input_dtype) if part.dtype == tf.float64 else tf.convert_to_tensor(part)
            for part in parts
            if part is not None
        ]
        tensors = self._checker.fed(old, tensors, may_differ=True) if old else tensors

        def run(*given: tf.Tensor) -> object:
            remaining = iter(given)
            return step(
                model, tf.nest.pack_sequence_as(data, [None if part is None else next(remaining) for part in parts])
            )

        specs = [tf.TensorSpec([None, *tensor.shape[1:]], tensor.dtype) for tensor in tensors]
        key = id(model), step.__name__, repr(specs), id(getattr(model, "optimizer", None))
        if key not in self._traces:
            self._traces[key] = self._traces[self._trace_step(lambda: tf.function(run).get_concrete_function(*specs))]
        self._checker.sources.begin(old, self._traces[key].random_ops)
        found = self._library_step(old, self._traces[key], tensors, has_results=step.__name__ == "predict_step")
        return tf.nest.map_structure(tf.convert_to_tensor, found)

    def _inside(self, path: Any) -> str:
        """Return where the test keeps a checkpoint. One outside the port's folder must not replace the user's."""
        path = os.path.realpath(path)
        if path.startswith(str(self._root.parent)):
            return path
        folder = self._root.parent / hashlib.sha1(os.fsencode(os.path.dirname(path))).hexdigest()
        return str(folder / os.path.basename(path))

    def _save(self, save: Callable, saver: object, save_path: str, *args: object, **kwargs: object) -> object:
        return save(saver, self._inside(save_path), *args, **kwargs)

    def _restore(self, restore: Callable, saver: Any, save_path: str) -> None:
        is_own = save_path and os.path.exists(self._inside(save_path) + ".index")
        restore(saver, self._inside(save_path) if is_own else save_path)
        self._checker.variables.drift(saver.restored)

    def _find_checkpoint(self, find: Callable, checkpoint_dir: str, *args: object, **kwargs: object) -> object:
        """Look among the test's own checkpoints, and then among those that were there before the old program ran."""
        state = os.path.join(checkpoint_dir, "checkpoint")
        is_older = os.path.exists(state) and os.path.getmtime(state) < self._checker.expected.started
        folder = (
            checkpoint_dir
            if is_older and not os.path.exists(self._inside(state))
            else os.path.dirname(self._inside(state))
        )
        return find(folder, *args, **kwargs)


def _outermost(graph: Any) -> Any:
    """Return the function's graph around the graphs of loops and conditions."""
    return _outermost(graph.outer_graph) if graph.is_control_flow_graph else graph


def _listing(made: list, initialize: Callable, instance: object, *args: object, **kwargs: object) -> None:
    initialize(instance, *args, **kwargs)
    made.append(instance)


def _trains(step: OldStep) -> bool:
    return any(name.endswith(("/iter", "iterations", "power")) for name in step.variables) or (
        "global_step" in step.variables and "eval_step" not in step.variables and len(step.variables) > 1
    )


def _takes_batch(step: OldStep) -> bool:
    """Return whether Keras gave `step` data. It also fed weights, through placeholders without names."""
    return bool(step.draws) or any(not name.startswith("Placeholder") for name in step.arrays("feed"))


def _is_summing_up(step: OldStep) -> bool:
    """Return whether an Estimator read its metrics in `step`, at the end of an evaluation."""
    return "['loss']" in step.arrays("fetch")


def _distance(one: np.ndarray, other: np.ndarray) -> float:
    return float(np.abs(one - other).sum() if one.dtype.kind == "f" else np.sum(one != other))
