"""Comparing what eager execution gives with what the graph gives, and finding the ops at which they differ."""

from typing import Dict, Iterable, Iterator, List, Optional, Sequence, Tuple

import numpy as np

from tf1compat._tf import tf
from tf1compat.aliases import TensorLike
from tf1compat.graph.interpreter import Execution, RunInputs
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.values import to_array
from tf1compat.numerics.closeness import Comparison, Noise, compare, rtol_for, storage_noise, update_between
from tf1compat.verify.analysis import RunAnalysis
from tf1compat.verify.report import Op, ValueResult, Verdict

#: A gradient in NumPy: nothing for None, the array, or the values and indices of an IndexedSlices.
Gradient = Sequence[np.ndarray]

_CONTROL_FLOW = ("Switch", "Merge", "Enter", "Exit", "NextIteration", "LoopCond")


def compare_values(eager: np.ndarray, graph: np.ndarray, rtol: Optional[float], noise: Noise = 0.0) -> Comparison:
    """Compare two values of a tensor. The user's `rtol` applies to floating ones only."""
    return compare(eager, graph, rtol_for(graph, rtol), noise=noise)


def compare_updates(eager: np.ndarray, graph: np.ndarray, before: np.ndarray, rtol: Optional[float]) -> Comparison:
    """Compare two new values of a variable by how they differ from the value `before`."""
    return compare_values(update_between(before, eager), update_between(before, graph), rtol, storage_noise(graph))


def compare_gradients(eager: Gradient, graph: Gradient, rtol: Optional[float], noise: float) -> Comparison:
    """Compare two gradients. None counts as zeros, and a sparse gradient as the sum of its slices."""
    return compare_values(*dense_pair(eager, graph), rtol, noise) if eager or graph else Comparison(True)


def worst(comparisons: Iterable[Comparison]) -> Comparison:
    """Return the comparison with the largest error, such as among the iterations of a loop."""
    return max(comparisons, key=lambda comparison: (not comparison.agrees, comparison.error), default=Comparison(True))


def result_of(claim: str, subject: str, verdict: Verdict, comparison: Comparison) -> ValueResult:
    """Turn a comparison into an entry of the report."""
    detail = "" if comparison.agrees else comparison.describe("eager gives {}, the graph {}")
    return ValueResult(claim, subject, verdict, comparison.error, detail)


def gradient_arrays(gradient: Optional[TensorLike]) -> Gradient:
    """Convert a gradient that a tape gave to NumPy."""
    if isinstance(gradient, tf.IndexedSlices):
        return to_array(gradient.values), to_array(tf.convert_to_tensor(gradient.indices))
    return () if gradient is None else (to_array(gradient),)


def dense_pair(one: Gradient, other: Gradient) -> Tuple[np.ndarray, np.ndarray]:
    """Return two gradients, of which one may be None, as dense arrays of one shape.

    If neither is dense, the arrays hold only the rows that either touches, since an embedding is large.
    """
    present = [gradient for gradient in (one, other) if gradient]
    dense = next((gradient[0] for gradient in present if len(gradient) == 1), None)
    rows = np.unique(np.concatenate([indices for _, indices in present])) if dense is None else None

    def densified(gradient: Gradient) -> np.ndarray:
        if len(gradient) == 1:
            return gradient[0]
        sample = present[0][0]
        result = np.zeros_like(dense) if rows is None else np.zeros((len(rows), *sample.shape[1:]), sample.dtype)
        if gradient:
            values, indices = gradient
            np.add.at(result, indices if rows is None else np.searchsorted(rows, indices), values)
        return result

    return densified(one), densified(other)


def describe(node: OpNode) -> Op:
    """Return what the report says of an op."""
    return Op(node.name, node.action, node.location)


def differing_outputs(
    analysis: RunAnalysis,
    run_inputs: RunInputs,
    targets: Sequence[str],
    trace: Sequence[Execution],
    rtol: Optional[float],
) -> List[OpNode]:
    """Return the ops in `trace` whose outputs are not those of the graph when it runs `targets`, earliest first."""
    values = [
        (node, name, value)
        for node, outputs in trace
        if node.action not in _CONTROL_FLOW and not node.type.startswith("TensorArray")
        for name, value in zip(node.outputs, outputs)
        if tf.is_tensor(value) and value.dtype.is_numpy_compatible
    ]
    in_graph = analysis.copy.run(run_inputs, targets, watched=(name for _, name, _ in values)).tensors
    iterations: Dict[str, Iterator] = {name: iter(arrays) for name, arrays in in_graph.items()}
    differing: Dict[OpNode, None] = {}
    for node, name, value in values:
        expected = next(iterations[name], None) if name in iterations else None
        if expected is not None and not compare_values(to_array(value), expected, rtol).agrees:
            differing[node] = None
    return list(differing)
