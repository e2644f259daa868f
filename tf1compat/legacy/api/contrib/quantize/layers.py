"""Finding the layers of a graph. Each search goes back from an op, and the first input that leads to a layer wins."""

from typing import Callable, Dict, Iterable, List, NamedTuple, Optional

from tf1compat.aliases import Graph, Operation
from tf1compat.legacy.api.contrib.quantize.edits import ADDITIONS, LAYERS

ACTIVATIONS = ("Relu", "Relu6", "Identity")


class Layer(NamedTuple):
    """A convolution or a product, and the ops that follow it."""

    op: Operation
    weights: Operation
    biased: Optional[Operation] = None
    #: The additions of a shortcut, before and after the activation.
    bypass: Optional[Operation] = None
    late_bypass: Optional[Operation] = None
    #: What gives its final value: an activation, or else the addition of its bias, or else `op`.
    activation: Optional[Operation] = None


Search = Callable[[Operation], Optional[Layer]]


def layers_of(graph: Graph) -> List[Layer]:
    """Return each layer once, with the longest run of ops that follows it."""
    found: Dict[Operation, Layer] = {}
    for search in (_with_late_bypass, _activated_for_good, _without_activation, _feeding_a_layer):
        for layer in filter(None, map(search, graph.get_operations())):
            found.setdefault(layer.op, layer)
    return list(found.values())


def _behind(op: Operation, types: Iterable[str], search: Search, last_first: bool = False) -> Optional[Layer]:
    """Return what `search` finds at an input of `op`, if that has one of these types."""
    sources = [tensor.op for tensor in op.inputs] if op.type in types else []
    return next(filter(None, map(search, sources[::-1] if last_first else sources)), None)


def _is_weights(op: Operation) -> bool:
    """Return whether `op` reads a variable, which may be in two parts, or folds a batch norm into one."""
    if op.type != "Identity":
        return op.type in ("ReadVariableOp", "Mul")
    source = op.inputs[0].op
    in_two_parts = source.type == "ConcatV2" and len(source.inputs) == 3
    return _reads_variable(op) or _reads_variable(source.inputs[0].op if in_two_parts else source)


def _reads_variable(op: Operation) -> bool:
    return op.type == "Identity" and op.inputs[0].op.type in ("Variable", "VariableV2")


def _bare(op: Operation) -> Optional[Layer]:
    return _behind(op, LAYERS, lambda source: Layer(op, source) if _is_weights(source) else None, last_first=True)


def _output(op: Operation) -> Optional[Layer]:
    """Look past the op that ends a dilated convolution."""
    return _bare(op.inputs[0].op if op.type == "BatchToSpaceND" else op)


def _folded(op: Operation) -> Optional[Layer]:
    """Look past the bias of a folded batch norm, and the two corrections before it."""

    def scaled(source: Operation) -> Optional[Layer]:
        return _behind(source, ["Mul"], _output, last_first=True)

    return _behind(op, ADDITIONS, lambda source: _behind(source, ADDITIONS, scaled))


def _biased(op: Operation) -> Optional[Layer]:
    layer = _behind(op, ("BiasAdd", *ADDITIONS), _output) or _folded(op)
    return layer and layer._replace(biased=op)


def _updated(op: Operation) -> Optional[Layer]:
    """Also look past the Identity that makes a batch norm update its averages."""
    return _biased(op.inputs[0].op) if _behind(op, ["Identity"], _folded) else _biased(op)


def _bypassed(op: Operation) -> Optional[Layer]:
    layer = _behind(op, ADDITIONS, _updated)
    return layer and layer._replace(bypass=op)


def _activated(op: Operation) -> Optional[Layer]:
    layer = _behind(op, ACTIVATIONS, lambda source: _updated(source) or _bypassed(source) or _bare(source))
    return layer and layer._replace(activation=op)


def _with_late_bypass(op: Operation) -> Optional[Layer]:
    layer = _behind(op, ADDITIONS, _activated, last_first=True)
    return layer and layer._replace(late_bypass=op)


def _activated_for_good(op: Operation) -> Optional[Layer]:
    """Do not take an Identity for the activation if a batch norm is still to come."""
    users = [user.type for user in op.outputs[0].consumers()] if op.type == "Identity" else []
    return None if users in (["FusedBatchNorm"], ["FusedBatchNormV3"]) else _activated(op)


def _without_activation(op: Operation) -> Optional[Layer]:
    layer = _biased(op)
    return layer and layer._replace(activation=op)


def _feeding_a_layer(op: Operation) -> Optional[Layer]:
    """Find the first half of a separable convolution."""
    layer = _behind(op, LAYERS, _output)
    return layer and layer._replace(activation=layer.op)
