"""Finding the weights and activations of a graph's layers, and putting a fake quantization after each."""

import functools
from typing import List, NamedTuple, Optional, Set

from tf1compat.aliases import Graph, Name, Operation, Tensor
from tf1compat.legacy.api.contrib.quantize import fake_ops
from tf1compat.legacy.api.contrib.quantize.edits import ADDITIONS, LAYERS, quantization_step, reroute, scope_of, user_of
from tf1compat.legacy.api.contrib.quantize.folding import FoldBatchNorms
from tf1compat.legacy.namespace import tf1
from tf1compat.session import op_types

_ACTIVATIONS = ("Relu", "Relu6", "Identity")
_ARITHMETIC = (*ADDITIONS, "Mul")
_PASS_THROUGH = ("Reshape", "Identity", "BatchToSpaceND", "SpaceToBatchND")


def create_training_graph(input_graph: Optional[Graph] = None, quant_delay: int = 0) -> None:
    experimental_create_training_graph(input_graph, quant_delay=quant_delay)


def create_eval_graph(input_graph: Optional[Graph] = None) -> None:
    experimental_create_eval_graph(input_graph)


def experimental_create_training_graph(
    input_graph: Optional[Graph] = None,
    weight_bits: int = 8,
    activation_bits: int = 8,
    symmetric: bool = False,
    quant_delay: int = 0,
    freeze_bn_delay: Optional[int] = None,
    scope: Name = None,
) -> None:
    graph = _without_training_ops(input_graph)
    FoldBatchNorms(graph, True, freeze_bn_delay)
    Quantize(graph, True, weight_bits, activation_bits, symmetric, quant_delay=quant_delay, scope=scope)


def experimental_create_eval_graph(
    input_graph: Optional[Graph] = None,
    weight_bits: int = 8,
    activation_bits: int = 8,
    symmetric: bool = False,
    quant_delay: Optional[int] = None,
    scope: Name = None,
) -> None:
    graph = _without_training_ops(input_graph)
    FoldBatchNorms(graph, False)
    Quantize(graph, False, weight_bits, activation_bits, symmetric, quant_delay=quant_delay, scope=scope)


def _without_training_ops(graph: Optional[Graph]) -> Graph:
    graph = graph or tf1.get_default_graph()
    for op in graph.get_operations():
        if op.type.replace("Sparse", "") in op_types.DENSE_OPTIMIZER_STEPS:
            raise ValueError(f"Training op found in graph, exiting: quantize it before {op.name} is made")
    return graph


class _Layer(NamedTuple):
    """A convolution or a product, and the ops that follow it."""

    op: Operation
    #: What gives its final value: an activation, or else the addition of its bias.
    activation: Optional[Operation]
    biased: Optional[Operation] = None
    #: The additions of a shortcut, before and after the activation.
    bypass: Optional[Operation] = None
    late_bypass: Optional[Operation] = None


def Quantize(
    graph: Graph,
    is_training: bool,
    weight_bits: int = 8,
    activation_bits: int = 8,
    symmetric: bool = False,
    ema_decay: float = 0.999,
    quant_delay: Optional[int] = None,
    vars_collection: str = "variables",
    scope: Name = None,
) -> None:
    prefix = f"{scope.rstrip('/')}/" if scope else ""
    shared: dict = {"is_training": is_training, "symmetric": symmetric, "vars_collection": vars_collection}
    of_weights = functools.partial(fake_ops.LastValueQuantize, num_bits=weight_bits, narrow_range=True, **shared)
    of_values = functools.partial(fake_ops.MovingAvgQuantize, num_bits=activation_bits, ema_decay=ema_decay, **shared)
    done: Set[Operation] = set()

    def insert(
        context: str, name: str, op: Operation, quantize: functools.partial = of_values, **options: float
    ) -> None:
        done.add(op)
        # Weights may lie outside the scope, and then only their users within it count.
        is_weights = quantize is of_weights
        users = [user for user in op.outputs[0].consumers() if not is_weights or user.name.startswith(prefix)]
        if (users if is_weights else op.name.startswith(prefix)) and not _is_quantized(op):
            full_name = f"{context}/{name}".lstrip("/")
            quantized = quantize(op.outputs[0], name_prefix=full_name, **options)
            reroute(op.outputs[0], _delayed(op.outputs[0], quantized, quant_delay, full_name), users)

    with graph.as_default(), graph.name_scope(None):
        for layer in _layers(graph):
            context = scope_of(layer.op)
            outer = context.rpartition("/")[0] if layer.bypass else context
            insert(context, "weights_quant", layer.op.inputs[1].op, of_weights)
            if layer.activation:
                insert(outer, "act_quant", layer.activation, init_min=0.0)
            if layer.bypass and layer.biased:
                insert(context, "conv_quant", layer.biased)
                if not user_of(layer.bypass, *_ACTIVATIONS):
                    insert(outer, "add_quant", layer.bypass)
            if layer.late_bypass and not user_of(layer.late_bypass, "Relu", "Relu6"):
                insert(scope_of(layer.late_bypass), "post_activation_bypass_quant", layer.late_bypass)
        for op in graph.get_operations():
            if _computes_from_quantized(op, done):
                insert(op.name, f"activation_{op.type}_quant", op)


def _layers(graph: Graph) -> List[_Layer]:
    """Return the layers. Those with a shortcut after their activation come first, and those with no activation last."""
    found = [_layer_at(op) for op in graph.get_operations() if op.type in LAYERS and _is_weights(op.inputs[1].op)]
    layers = [layer for layer in found if layer]
    return sorted(layers, key=lambda layer: (not layer.late_bypass, layer.activation in (layer.biased, layer.op)))


def _is_weights(op: Operation) -> bool:
    if op.type == "Identity" and op.inputs[0].op.type in ("ConcatV2", "Const"):  # They are partitioned, or frozen.
        return True
    is_read = op.type in ("Identity", "ReadVariableOp") and op.inputs[0].op.type in op_types.VARIABLES
    return is_read or op.type == "Mul" or (op.type == "Identity" and _is_weights(op.inputs[0].op))


def _layer_at(op: Operation) -> Optional[_Layer]:
    end = user_of(op, "BatchToSpaceND") or op
    corrected = user_of(user_of(end, "Mul"), *ADDITIONS)
    is_corrected = corrected is not None and corrected.name.rpartition("/")[2].startswith("correction_add")
    biased = user_of(corrected if is_corrected else end, "BiasAdd", *ADDITIONS)
    bypass = user_of(biased, *ADDITIONS)
    activation = user_of(biased or end, *_ACTIVATIONS)
    if activation:
        return _Layer(op, activation, biased, late_bypass=user_of(activation, *ADDITIONS))
    activation = user_of(bypass, *_ACTIVATIONS)
    if activation:
        return _Layer(op, activation, biased, bypass, user_of(activation, *ADDITIONS))
    is_separable = op.type == "DepthwiseConv2dNative" and user_of(op, "Conv2D")
    return _Layer(op, biased, biased) if biased else _Layer(op, op) if is_separable else None


def _is_quantized(op: Operation) -> bool:
    users = op.outputs[0].consumers()
    return any(
        user.type.startswith("FakeQuant") or (user.type in ("Reshape", "Identity") and _is_quantized(user))
        for user in users
    )


def _computes_from_quantized(op: Operation, done: Set[Operation]) -> bool:
    """Return whether `op` adds or multiplies a quantized value, and no activation quantizes its result."""
    if op in done or op.type not in _ARITHMETIC:
        return False
    if [user.type for user in op.outputs[0].consumers()] in (["Relu"], ["Relu6"]):
        return False
    for source in (tensor.op for tensor in op.inputs):
        while source.type in _PASS_THROUGH:
            source = source.inputs[0].op
        if source.type == "FakeQuantWithMinMaxVars" or "delayed_quant/Merge" in source.name:
            return True
        if source.type in _ARITHMETIC and any(_computes_from_quantized(tensor.op, done) for tensor in source.inputs):
            return True
    return False


def _delayed(plain: Tensor, quantized: Tensor, delay: Optional[int], name: str) -> Tensor:
    if not delay:
        return quantized
    is_due = tf1.greater_equal(quantization_step(), delay, name=f"{name}/activate_quant")
    return tf1.cond(is_due, lambda: quantized, lambda: plain, name=f"{name}/delayed_quant")
