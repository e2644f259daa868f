"""The ops that one call of a gradient function built, cut out of the backward graph.

They stand in for the function where calling it again would repeat an effect, such as a py_func or a random draw.
"""

from typing import AbstractSet, Any, Dict, List, Optional, Sequence

from tf1compat._tf import tf
from tf1compat.graph import effects
from tf1compat.graph.backward import GradientCall
from tf1compat.graph.interpreter import Interpreter
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.subgraph import Subgraph
from tf1compat.graph.values import Frame, known


class GradientBody:
    """Only the results that `run` computes are kept."""

    def __init__(self, run: Subgraph, call: GradientCall, node: OpNode, is_in_loop: bool) -> None:
        self._nodes, self._call, self._is_in_loop = run.nodes, call, is_in_loop
        self.step = call.steps[node.name]
        self.results = [parts if parts and run.computes(parts[0]) else () for parts in self.step.results]
        upstream = {*(name for parts in self.step.upstream for name in parts), *self.step.shapes.values()}
        wanted = [name for parts in self.results for name in parts]
        #: For each tensor by which the body reads the forward pass, the forward tensor that it holds.
        self.origins = self._find_origins(wanted, upstream, run.given)
        self.subgraph = Subgraph(self._nodes, wanted, upstream | set(self.origins), self._is_part)
        self.effects = [it for it in self.subgraph if effects.holds_effects(it, self._nodes.library) or it.is_write]

    def run(self, interpreter: Interpreter, forward: Frame, upstream: Sequence[Any]) -> List[Any]:
        given = {name: forward[origin] for name, origin in self.origins.items()}
        for index, (parts, gradient) in enumerate(zip(self.step.upstream, upstream)):
            if len(parts) == 2:
                given.update(zip(parts, (gradient.values, gradient.indices)))
            elif parts:
                given[parts[0]] = gradient
            if index in self.step.shapes:
                given[self.step.shapes[index]] = gradient.dense_shape
        scope = interpreter.run(self.subgraph, given)
        results = ([known(scope[name]) for name in parts] for parts in self.results)
        return [tf.IndexedSlices(*parts) if len(parts) == 2 else parts[0] if parts else None for parts in results]

    def _is_part(self, node: OpNode) -> bool:
        """Other control inputs only tie the body to the backward loop or branch that it was built in."""
        return node.serial > self.step.start and not (self._is_in_loop and node.type in ("StackPopV2", "Enter"))

    def _find_origins(self, wanted: List[str], upstream: AbstractSet[str], fed: AbstractSet[str]) -> Dict[str, str]:
        origins, seen, pending = {}, set(upstream), list(wanted)
        while pending:
            name = pending.pop()
            if name not in seen:
                seen.add(name)
                origin = name if name in fed else self._origin(name) if ":" in name else None
                if origin is not None:
                    origins[name] = origin
                else:
                    node = self._nodes.of(name) if ":" in name else self._nodes[name]
                    pending += node.inputs + [it for it in node.controls if self._is_part(self._nodes[it])]
        return origins

    def _origin(self, tensor: str) -> Optional[str]:
        node = self._nodes.of(tensor)
        if not self._call.built(node):
            return tensor
        if self._is_in_loop and node.action == "Enter":
            return self._origin(node.inputs[0]) or node.inputs[0]
        if self._is_in_loop and node.type == "StackPopV2":
            return self._pushed(node)
        return None

    def _pushed(self, pop: OpNode) -> str:
        stack = pop
        while stack.type != "StackV2":
            stack = self._nodes.of(stack.inputs[0])
        users = [stack.op]
        while users[-1].type != "StackPushV2":
            users += (
                user for output in users.pop().outputs for user in output.consumers() if user.type != "StackPopV2"
            )
        return users[-1].inputs[1].name
