"""Putting a fake quantization after the weights and the activations of a graph's layers."""

import functools
from typing import Optional, Set

from tf1compat.aliases import Graph, Name, Operation, Tensor
from tf1compat.legacy.api.contrib.quantize import fake_ops
from tf1compat.legacy.api.contrib.quantize.edits import ADDITIONS, quantization_step, reroute, scope_of, user_of
from tf1compat.legacy.api.contrib.quantize.folding import FoldBatchNorms
from tf1compat.legacy.api.contrib.quantize.layers import ACTIVATIONS, layers_of
from tf1compat.legacy.namespace import tf1
from tf1compat.session import op_types

_ARITHMETIC = (*ADDITIONS, "Mul")
_PASS_THROUGH = ("Reshape", "Identity", "BatchToSpaceND", "SpaceToBatchND", "MaxPool", "Max")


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
        # Weights may lie outside the scope, if all their users lie within it.
        users = op.outputs[0].consumers()
        in_scope = all(part.name.startswith(prefix) for part in (users if quantize is of_weights else [op]))
        if in_scope and not _is_quantized(op):
            full_name = f"{context}/{name}".lstrip("/")
            quantized = quantize(op.outputs[0], name_prefix=full_name, **options)
            reroute(op.outputs[0], _delayed(op.outputs[0], quantized, quant_delay, full_name), users)

    with graph.as_default(), graph.name_scope(None):
        for layer in layers_of(graph):
            context = scope_of(layer.op)
            outer = context.rpartition("/")[0] if layer.bypass else context
            insert(context, "weights_quant", layer.weights, of_weights)
            if layer.activation:
                insert(outer, "act_quant", layer.activation, init_min=0.0)
            if layer.bypass and layer.biased:
                insert(context, "conv_quant", layer.biased)
                if not user_of(layer.bypass, *ACTIVATIONS):
                    insert(outer, "add_quant", layer.bypass)
            if layer.late_bypass and not user_of(layer.late_bypass, "Relu", "Relu6"):
                insert(scope_of(layer.late_bypass), "post_activation_bypass_quant", layer.late_bypass)
        for op in graph.get_operations():
            if _computes_from_quantized(op, done):
                insert(op.name, f"activation_{op.type}_quant", op, symmetric=False)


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
