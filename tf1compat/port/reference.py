"""The values that the generated test expects, computed by the old graph.

They come from a copy of the graph in a session of our own. In the copy, random ops are stateless, so that the
test can draw the same numbers, and an optimizer waits for everything that reads the variables it changes.
"""

from typing import Any, Dict, List, Sequence, Tuple

import numpy as np

from tf1compat._tf import tf, v1
from tf1compat._tf.construction import extending
from tf1compat.graph.private_copy import PrivateCopy
from tf1compat.numerics.closeness import is_floating, largest_magnitude
from tf1compat.port import ir
from tf1compat.port.methods import Method, Plan
from tf1compat.port.module import Module
from tf1compat.port.randomness import fix_random_numbers
from tf1compat.port.rules import APPLY_GRADIENTS
from tf1compat.port.rules.training import trained_pairs
from tf1compat.session import op_types
from tf1compat.session.walks import descendants, op_of

FORMAT = 1

# Noise is measured from weights that are moved by their last bits. They move further and more often
# than a port's rounding would move them, so that a ReLU which flips in the port has probably flipped here too.
_ROUNDING = 8e-7
_REPEATS = 4
_MARGIN = 5
# This matters only for an output that is all but zero.
_OUTPUT_NOISE = 1e-7

Arrays = Dict[str, np.ndarray]


class Reference:
    """`cases` and `arrays` are what templates/test_model.py reads."""

    def __init__(self, plan: Plan, module: Module) -> None:
        self._plan, self._module, self._graph = plan, module, plan.lifter.graph
        by_name = {op.name: op for op in plan.lifter.weights}
        self._variables = {name: by_name[old] for name, old in module.legacy_names().items()}
        #: The starting point, by the model's names for its variables.
        self.weights = {name: plan.lifter.weights[op] for name, op in self._variables.items()}
        self.arrays: Dict[str, Any] = {}
        self._keys: Dict[int, str] = {}
        with extending(self._graph):
            gradients = {it: self._gradient_tensors(it) for it in plan.forward}
        self._copy = PrivateCopy(self._definition())
        with self._copy.session(cpu_only=True) as self._session:
            self.cases = {
                "format": FORMAT,
                "outputs": [self._outputs(it, inputs) for it in plan.forward for inputs in self._both_modes(it)],
                "gradients": [
                    self._gradients(it, tensors) for it, tensors in gradients.items() if any(tensors.values())
                ],
                "training": [self._training()] if plan.steps else [],
            }

    def _both_modes(self, method: Method) -> List[Dict[Any, np.ndarray]]:
        """The recorded inputs and, if there is a flag such as `training` among them, the same with it turned over."""
        inputs = self._plan.inputs_for(method) or {}
        turned = {
            tensor: ~np.asarray(it) for tensor, it in inputs.items() if tensor.dtype == tf.bool and not np.ndim(it)
        }
        return [inputs, {**inputs, **turned}] if turned else [inputs]

    def _outputs(self, method: Method, inputs: Dict[Any, np.ndarray]) -> dict:
        self._load()
        outputs = self._run(method.outputs, inputs)
        return self._case(method, inputs, outputs=[self._expect(it, _OUTPUT_NOISE) for it in outputs])

    def _gradient_tensors(self, method: Method) -> Dict[str, Dict[str, Any]]:
        outputs = [it for it in method.outputs if it.dtype.is_floating]
        # Not every op of a gradient has a gradient in turn.
        if not outputs or (method.has_gradients and not self._plan.is_loss(method)):
            return {}
        trained = {name: op for name, op in self._variables.items() if op in self._plan.lifter.trainable}
        arguments = {name: it for name, it in zip(self._module.arguments[method], method.inputs) if tf.is_tensor(it)}
        sources = {("variables", name): op.outputs[0] for name, op in trained.items()}
        watched = self._plan.lifter.watched
        sources.update(
            {("inputs", name): it for name, it in arguments.items() if it in watched or _is_data(it, method)}
        )
        weights = [1 - tf.cast(tf.range(tf.size(it)) % 7, it.dtype.base_dtype) / 4 for it in outputs]
        totals = [tf.reduce_sum(tf.reshape(it, [-1]) * weight) for it, weight in zip(outputs, weights)]
        cuts = [it for it in method.fed if it.op.type not in op_types.INPUTS]
        try:
            gradients = v1.gradients(totals, list(sources.values()), stop_gradients=cuts)
        except LookupError:  # An op on the way has no gradient.
            return {}
        found: Dict[str, Dict[str, Any]] = {"variables": {}, "inputs": {}}
        for (kind, name), gradient in zip(sources, gradients):
            if gradient is not None:
                found[kind][name] = tf.convert_to_tensor(gradient)
        return found

    def _gradients(self, method: Method, tensors: Dict[str, Dict[str, Any]]) -> dict:
        inputs = self._plan.inputs_for(method) or {}
        runs = []
        for seed in range(1 + _REPEATS):
            self._load(seed)
            runs.append(self._run(tensors, inputs))
        # A gradient that is zero in theory, such as that of a bias before a batch norm, is the others' rounding.
        leftover = 1e-5 * max(np.linalg.norm(array[np.isfinite(array)]) for array in tf.nest.flatten(runs[0]))

        def expect(exact: np.ndarray, *rounded: np.ndarray) -> list:
            # However noisy a gradient is, it must not pass when it is 1% off.
            measured = min(_noise(exact, rounded), 0.005 * largest_magnitude(exact))
            # Spread over many elements, the largest share of the leftover is about four times the average.
            return self._expect(exact, measured + leftover * 4 / np.sqrt(max(exact.size, 16)))

        expected = tf.nest.map_structure(expect, *runs)
        return self._case(method, inputs, of=expected)

    def _training(self) -> dict:
        calls = self._plan.sequence()
        # Then the forward pass again, which now depends on the moving averages too.
        first = self._plan.forward[0] if self._plan.forward else None
        if first is not None and all(it.dtype.is_floating for it in first.outputs):
            calls += [(first, it) for it in self._both_modes(first)]
        exact, *rounded = (self._train(calls, seed) for seed in range(1 + _REPEATS))

        def expect(value: np.ndarray, *others: np.ndarray) -> list:
            return self._expect(value, _noise(value, others))

        results, changes = tf.nest.map_structure(expect, exact, *rounded)
        return {
            "method": "+".join(it.name for it in self._plan.steps),
            "calls": [self._case(method, inputs, outputs=outputs) for (method, inputs), outputs in zip(calls, results)],
            "changes": changes,
        }

    def _train(self, calls: Sequence[Tuple[Method, dict]], seed: int) -> Tuple[list, Arrays]:
        """The results of `calls` and the changes in the variables. With a seed, from weights rounded otherwise."""
        self._load(seed)
        before = self._read()
        results = [self._run((it.outputs, [op_of(op) for op in it.effects]), inputs)[0] for it, inputs in calls]
        after = self._read()
        return results, {name: it - before[name] for name, it in after.items() if it.dtype.kind in "fiuc"}

    def _load(self, seed: int = 0) -> None:
        random, values = np.random.RandomState(seed), {}
        for op, value in self._plan.lifter.weights.items():
            if seed and op in self._plan.lifter.trainable and value.dtype.kind == "f":
                scale = _ROUNDING * np.finfo(value.dtype).eps / np.finfo(np.float32).eps
                value = (value * (1 + scale * random.standard_normal(value.shape))).astype(value.dtype)
            values[op.name] = value
        self._copy.load(self._session, values)

    def _read(self) -> Arrays:
        values = self._copy.read(self._session, (op.name for op in self._variables.values()))
        return {name: values[op.name] for name, op in self._variables.items()}

    def _run(self, fetches: Any, feeds: Dict[Any, np.ndarray]) -> Any:
        names = tf.nest.map_structure(lambda it: it.name, fetches)
        values = self._session.run(names, {tensor.name: value for tensor, value in feeds.items()})
        return tf.nest.map_structure(np.array, values)

    def _case(self, method: Method, inputs: Dict[Any, np.ndarray], **rest: Any) -> dict:
        keys = ir.map_nest(lambda it: self._store(inputs[it]), method.inputs)
        return {"method": method.name, "inputs": dict(zip(self._module.arguments[method], keys)), **rest}

    def _expect(self, array: np.ndarray, noise: float) -> list:
        return [self._store(array), float(noise)]

    def _store(self, array: Any) -> str:
        array = np.asarray(array)
        if array.dtype.kind == "O":
            array = np.array([tf.compat.as_bytes(it) for it in array.flat], "S").reshape(array.shape)
        key = self._keys.setdefault(hash((array.tobytes(), array.shape, array.dtype.str)), f"array_{len(self._keys)}")
        self.arrays[key] = array
        return key

    def _definition(self) -> Any:
        definition = self._graph.as_graph_def()
        nodes = {node.name: node for node in definition.node}
        for node in list(definition.node):
            node.ClearField("device")
            definition.node.extend(fix_random_numbers(node))
        for step in self._plan.steps:
            for op, readers in self._races(step):
                nodes[op.name].input.extend(
                    f"^{it.name}" for it in readers if f"^{it.name}" not in nodes[op.name].input
                )
        return definition

    def _races(self, step: Method) -> List[Tuple[Any, List[Any]]]:
        """The updates of a step, each with the ops that read variables without waiting for it."""
        lifter, races = self._plan.lifter, []
        for call in lifter.trace.calls:
            updates = [op for op in call.ops if op in lifter.runs[step] and op.type in op_types.WRITES]
            if call.name == APPLY_GRADIENTS and updates:
                later = descendants(self._graph, set(updates).__contains__, op_types.INPUTS)
                tensors = [*step.outputs, *(gradient for gradient, _ in trained_pairs(call))]
                readers = ir.unique(it.op for it in tensors if it.op not in later and it not in step.fed)
                races += [(op, [it for it in readers if it.type not in op_types.INPUTS]) for op in updates]
        return races


def _is_data(tensor: Any, method: Method) -> bool:
    return method.name == "__call__" and tensor.dtype.is_floating and bool(tensor.shape.rank)


def _noise(exact: np.ndarray, rounded: Sequence[np.ndarray]) -> float:
    """Return the error to allow in a value, given what it became from weights that were rounded otherwise."""
    if not is_floating(exact):
        return 0.0
    return _MARGIN * max(largest_magnitude(np.asarray(other - exact)) for other in rounded)
