"""Cloning a functional model. tf-keras calls the new layers in another order, which gives them other seeds."""

from typing import Any, Callable, Dict, List, Optional

from tf1compat._tf import tf, v1
from tf1compat._tf.private import require
from tf1compat._tf.swapping import replaces

_keras = require("tf.keras", "tf_keras.api._v1.keras")
_cloning = require("tf.keras", "tf_keras.src.models.cloning")
_Functional: Any = require("tf.keras", "tf_keras.src.engine.functional:Functional")


@replaces(_cloning._clone_functional_model)
def _clone_by_depth(
    model: _Functional, input_tensors: Optional[object] = None, layer_fn: Optional[Callable] = None
) -> _Functional:
    """Call a copy of each layer, in the order in which the model runs its own."""
    if v1.executing_eagerly_outside_functions() or not getattr(model, "_is_graph_network", False):
        return NotImplemented
    clone_layer = layer_fn or _cloning._clone_layer
    # Each use of a tensor takes its counterpart off a list.
    counterparts: Dict[str, List[tf.Tensor]] = {}

    def pair(originals: object, copies: object) -> None:
        for original, copy in zip(tf.nest.flatten(originals), tf.nest.flatten(copies)):
            counterparts[str(id(original))] = [copy] * model._tensor_usage_count[str(id(original))]

    inputs = _new_inputs(model, input_tensors)
    pair(model.inputs, inputs)
    clones, new_nodes = {}, []
    for depth in sorted(model._nodes_by_depth, reverse=True):
        for node in model._nodes_by_depth[depth]:
            if not node.is_input:
                if node.layer not in clones:
                    clones[node.layer] = clone_layer(node.layer)
                args, kwargs = node.map_arguments(counterparts)
                pair(node.outputs, clones[node.layer](*args, **kwargs))
                new_nodes.append(clones[node.layer].inbound_nodes[-1])
    outputs = [counterparts[str(id(output))].pop() for output in model.outputs]
    clone = _keras.Model(
        tf.nest.pack_sequence_as(model._nested_inputs, inputs),
        tf.nest.pack_sequence_as(model._nested_outputs, outputs),
        name=model.name,
    )
    # These compute what was given to add_loss and add_metric.
    ancillary = [layer for layer in clones.values() if layer not in clone.layers]
    if ancillary:
        _cloning._insert_ancillary_layers(clone, ancillary, model.metrics_names, new_nodes)
    return clone


def _new_inputs(model: _Functional, given: Optional[object]) -> List[tf.Tensor]:
    if given is None:
        return [_keras.Input(**layer.get_config()) for layer in model._input_layers]
    return [
        tensor
        if _keras.backend.is_keras_tensor(tensor)
        else _keras.Input(tensor=tensor, name=f"input_wrapper_for_{layer.name}")
        for layer, tensor in zip(model._input_layers, tf.nest.flatten(given))
    ]
