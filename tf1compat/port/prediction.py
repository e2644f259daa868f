"""Finding where the forward pass ends and the loss begins, which an old graph does not say."""

import collections
import re
from typing import Any, Dict, List, Optional, Set

from tf1compat._tf import tf
from tf1compat.port import ir
from tf1compat.port.ir import Node, Value
from tf1compat.port.tracing import Trace

# What may follow the last layer and still belong to the forward pass.
_FINISHING = re.compile(r"tf\.(nn\.)?(softmax|log_softmax|sigmoid|tanh|relu|elu|softplus|reshape|squeeze)\(")
_LOSS = re.compile(r"tf\.[\w.]*(entropy|loss)\w*\(")


def prediction(nodes: List[Node], trained: Set[Value], trace: Trace) -> Optional[Any]:
    """Among the nodes of a loss, the first tensor that all the layers have worked on, with any activation after it."""
    reach: Dict[Value, frozenset] = {}
    in_loss: Set[Value] = set()
    turns = collections.Counter(map(_line_of, nodes))
    best, most = None, 0
    for node in nodes:
        layers = frozenset(it for it in node.inputs if it.member and (it in trained or it.source is None))
        layers = layers.union(*(reach.get(it, ()) for it in node.inputs))
        reach.update(dict.fromkeys(node.provides, layers))
        if node.gradient or _LOSS.match(node.text) or in_loss.intersection(node.inputs):
            in_loss.update(node.provides)
            continue
        first: Any = next(ir.leaves(node.outputs), None)
        is_data = first and isinstance(first.source, tf.Tensor) and first.source.dtype.is_floating
        # One time step of many is no prediction.
        if is_data and first.source.shape.rank != 0 and turns[_line_of(node)] == 1:
            if len(layers) > most or (node.inputs == [best] and _finishes(node, nodes, trace)):
                best, most = first, len(layers)
    return best and best.source


def _finishes(node: Node, nodes: List[Node], trace: Trace) -> bool:
    (given,) = node.inputs
    is_only_user = sum(given in it.inputs for it in nodes) == 1
    is_same_statement = trace.name(given.source)[1] is None and not node.text.startswith("tf.")
    return is_only_user and (is_same_statement or bool(_FINISHING.match(node.text)))


def _line_of(node: Node) -> tuple:
    """Equal for the nodes that one statement makes from the same variables in the turns of a loop."""
    return (*node.origin.lines.values(), ir.substitute(node.text, lambda it: str(it) if it.member else ""))
