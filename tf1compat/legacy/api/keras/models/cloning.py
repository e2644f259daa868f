"""`tf.keras.models.clone_model` for a functional model."""

from typing import Dict, List, Optional

from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces
from tf1compat._tf.v2.keras import Functional, cloning, keras_v1
from tf1compat.aliases import Function, Nested, Tensor


@replaces(cloning._clone_functional_model)
def clone_functional_model(
    model: Functional, input_tensors: Nested = None, layer_fn: Optional[Function] = None
) -> Functional:
    """Call the new layers in the order in which the model runs its own. tf-keras's order gives them other seeds."""
    if v1.executing_eagerly_outside_functions() or not getattr(model, "_is_graph_network", False):
        return NotImplemented
    clone_layer = layer_fn or cloning._clone_layer
    # Each use of a tensor takes its counterpart off a list.
    counterparts: Dict[str, List[Tensor]] = {}

    def pair(originals: Nested, copies: Nested) -> None:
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
    clone = keras_v1.Model(
        tf.nest.pack_sequence_as(model._nested_inputs, inputs),
        tf.nest.pack_sequence_as(model._nested_outputs, outputs),
        name=model.name,
    )
    # These compute what was given to add_loss and add_metric.
    ancillary = [layer for layer in clones.values() if layer not in clone.layers]
    if ancillary:
        cloning._insert_ancillary_layers(clone, ancillary, model.metrics_names, new_nodes)
    return clone


def _new_inputs(model: Functional, given: Nested) -> List[Tensor]:
    if given is None:
        return [keras_v1.Input(**layer.get_config()) for layer in model._input_layers]
    return [
        tensor
        if keras_v1.backend.is_keras_tensor(tensor)
        else keras_v1.Input(tensor=tensor, name=f"input_wrapper_for_{layer.name}")
        for layer, tensor in zip(model._input_layers, tf.nest.flatten(given))
    ]
