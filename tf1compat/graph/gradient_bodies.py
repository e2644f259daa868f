"""The ops that one call of a gradient function built, cut out of the backward graph.

They stand in for the function where calling it again would repeat an effect, such as a py_func or a random op.
"""

from typing import AbstractSet, Dict, List, Optional, Sequence

from tf1compat._tf import tf
from tf1compat.aliases import Tensor
from tf1compat.graph import effects
from tf1compat.graph.backward import Gradient, GradientCall
from tf1compat.graph.interpreter import Interpreter
from tf1compat.graph.nodes import OpNode, producer
from tf1compat.graph.subgraph import Subgraph
from tf1compat.graph.values import Frame, known
from tf1compat.session.walks import reachable


class GradientBody:
    """The ops that `call` built for the gradient of `node`, as far as `run` computes their results."""

    def __init__(self, run: Subgraph, call: GradientCall, node: OpNode, is_in_loop: bool) -> None:
        self._nodes, self._call, self._is_in_loop = run.nodes, call, is_in_loop
        self.step = call.steps[node.name]
        self.results = [parts if parts and run.computes(parts[0]) else () for parts in self.step.results]
        upstream = {*(name for parts in self.step.upstream for name in parts), *self.step.shapes.values()}
        wanted = [name for parts in self.results for name in parts]
        #: For each tensor by which the body reads the forward pass, the forward tensor that it holds.
        self.origins = self._find_origins(wanted, upstream, run.given)
        self.subgraph = Subgraph(self._nodes, wanted, upstream | set(self.origins), self._is_part)
        library = self._nodes.library
        self.effects = [part for part in self.subgraph if effects.holds_effects(part, library) or part.is_write]

    def run(self, interpreter: Interpreter, forward: Frame, upstream: Sequence[Gradient]) -> List[Gradient]:
        """Return the gradient of each input of the op, given the values of the forward pass."""
        given = {name: forward[origin] for name, origin in self.origins.items()}
        for index, (parts, gradient) in enumerate(zip(self.step.upstream, upstream)):
            if len(parts) == 2:
                given.update(zip(parts, (gradient.values, gradient.indices)))
            elif parts:
                given[parts[0]] = gradient
            if index in self.step.shapes:
                given[self.step.shapes[index]] = gradient.dense_shape
        frame = interpreter.run(self.subgraph, given)
        return [_assembled([known(frame[name]) for name in parts]) for parts in self.results]

    def _is_part(self, node: OpNode) -> bool:
        """Return whether a control input is of the body, and does not just tie it to a backward loop or branch."""
        return node.serial > self.step.start and not (self._is_in_loop and node.type in ("StackPopV2", "Enter"))

    def _find_origins(self, wanted: List[str], upstream: AbstractSet[str], fed: AbstractSet[str]) -> Dict[str, str]:
        origins = {}

        def sources(name: str) -> List[str]:
            """Return the tensors and ops that the body needs for a tensor or an op, and note an origin on the way."""
            if name in upstream:
                return []
            if ":" in name:
                origin = name if name in fed else self._origin(name)
                if origin is not None:
                    origins[name] = origin
                    return []
            node = self._nodes[producer(name) or name]
            return node.inputs + [control for control in node.controls if self._is_part(self._nodes[control])]

        reachable(wanted, sources)
        return origins

    def _origin(self, tensor: str) -> Optional[str]:
        """Return the forward tensor that a tensor of the backward graph holds, or None if it is computed there."""
        node = self._nodes.of(tensor)
        if not self._call.built(node):
            return tensor
        if self._is_in_loop and node.action == "Enter":
            return self._origin(node.inputs[0]) or node.inputs[0]
        if self._is_in_loop and node.type == "StackPopV2":
            return self._pushed(node)
        return None

    def _pushed(self, pop: OpNode) -> str:
        """Return the tensor that the forward loop pushes on the stack from which `pop` takes."""
        stack = pop
        while stack.type != "StackV2":
            stack = self._nodes.of(stack.inputs[0])
        users = [stack.op]
        while users[-1].type != "StackPushV2":
            users += (
                user for output in users.pop().outputs for user in output.consumers() if user.type != "StackPopV2"
            )
        return users[-1].inputs[1].name


def _assembled(parts: List[Tensor]) -> Gradient:
    if len(parts) == 2:
        return tf.IndexedSlices(*parts)
    return parts[0] if parts else None
