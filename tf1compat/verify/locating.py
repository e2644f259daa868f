"""Finding the first op at which an eager replay and the graph differ."""

import collections
from typing import Dict, Iterator, List, Optional, Sequence, Tuple

from tf1compat._tf import tf
from tf1compat.graph.interpreter import Execution, RunInputs
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.tape import Derivation, TapePlan, Variation
from tf1compat.graph.values import to_array
from tf1compat.verify.analysis import RunAnalysis
from tf1compat.verify.comparing import compare_gradients, compare_values, gradient_arrays
from tf1compat.verify.report import Op

_CONTROL_FLOW = ("Switch", "Merge", "Enter", "Exit", "NextIteration", "LoopCond")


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


def differing_gradients(
    analysis: RunAnalysis, run_inputs: RunInputs, plan: TapePlan, rtol: Optional[float], noise: float
) -> List[OpNode]:
    """Return the ops that pass back another gradient under the tape than in the graph, last op first."""
    steps = plan.call.steps
    flow = Derivation(plan, run_inputs, Variation(probing=True)).flow
    names = {name for node, index, _ in flow for name in steps[node.name].results[index]}
    in_graph = analysis.copy.run(run_inputs, (), watched=names).tensors
    iterations: Dict[Tuple[OpNode, int], int] = collections.Counter()
    differing: Dict[OpNode, None] = {}
    for node, index, gradient in flow:
        parts, iteration = steps[node.name].results[index], iterations[node, index]
        iterations[node, index] += 1
        if all(iteration < len(in_graph.get(name, ())) for name in parts):
            expected = [in_graph[name][iteration] for name in parts]
            if not compare_gradients(gradient_arrays(gradient), expected, rtol, noise).agrees:
                differing[node] = None
    return list(differing)
