"""ValueResult the first op at which a replay and the graph part ways."""

import collections
from typing import Dict, Iterator, List, Sequence

from tf1compat._tf import tf
from tf1compat.graph.interpreter import Execution, RunInputs
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.tape import Derivation, TapePlan, Variation
from tf1compat.graph.values import to_array
from tf1compat.verify.analysis import RunAnalysis
from tf1compat.verify.closeness import Closeness, gradient_arrays
from tf1compat.verify.report import Op

_PLUMBING = ("Switch", "Merge", "Enter", "Exit", "NextIteration", "LoopCond")


def describe(node: OpNode) -> Op:
    return Op(node.name, node.action, node.location)


def differing_outputs(
    analysis: RunAnalysis,
    run_inputs: RunInputs,
    targets: Sequence[str],
    trace: Sequence[Execution],
    closeness: Closeness,
) -> List[OpNode]:
    """The ops in `trace` whose outputs are not those of the graph when it runs `targets`, earliest first."""
    values = [
        (node, name, value)
        for node, outputs in trace
        if node.action not in _PLUMBING and not node.type.startswith("TensorArray")
        for name, value in zip(node.outputs, outputs)
        if tf.is_tensor(value) and value.dtype.is_numpy_compatible
    ]
    seen = analysis.copy.run(run_inputs, targets, watched=(name for _, name, _ in values)).tensors
    turns: Dict[str, Iterator] = {name: iter(arrays) for name, arrays in seen.items()}
    differing: Dict[OpNode, None] = {}
    for node, name, value in values:
        expected = next(turns[name], None) if name in turns else None
        if expected is not None and not closeness.values(to_array(value), expected).agrees:
            differing[node] = None
    return list(differing)


def differing_gradients(
    analysis: RunAnalysis, run_inputs: RunInputs, plan: TapePlan, closeness: Closeness, floor: float
) -> List[OpNode]:
    """The ops that pass back another gradient under the tape than in the graph, in the order of the backward pass."""
    steps = plan.call.steps
    flow = Derivation(plan, run_inputs, Variation(probing=True)).flow
    names = {name for node, index, _ in flow for name in steps[node.name].results[index]}
    seen = analysis.copy.run(run_inputs, (), watched=names).tensors
    turns: Dict[tuple, int] = collections.Counter()
    differing: Dict[OpNode, None] = {}
    for node, index, gradient in flow:
        parts, turn = steps[node.name].results[index], turns[node, index]
        turns[node, index] += 1
        if all(turn < len(seen.get(name, ())) for name in parts):
            expected = [seen[name][turn] for name in parts]
            if not closeness.gradients(gradient_arrays(gradient), expected, floor).agrees:
                differing[node] = None
    return list(differing)
