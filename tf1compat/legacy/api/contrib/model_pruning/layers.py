"""Layers and cells whose weights are masked."""

from typing import Any, Callable, List, Optional, Sequence

from tf1compat.aliases import Function, Scope, Shape, Tensor, TensorShape
from tf1compat.legacy.api.contrib.model_pruning.masks import apply_mask
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count
from tf1compat.signatures import OldSignature

_slim = tf1.contrib.slim
_BasicLSTMCell: Any = tf1.nn.rnn_cell.BasicLSTMCell
_LSTMCell: Any = tf1.nn.rnn_cell.LSTMCell

#: The parameters that both layers end with.
_OPTIONS = """activation_fn normalizer_fn normalizer_params weights_initializer weights_regularizer biases_initializer
    biases_regularizer reuse variables_collections outputs_collections trainable scope"""


@_slim.add_arg_scope
def masked_convolution(
    inputs: Tensor,
    num_outputs: int,
    kernel_size: Shape,
    stride: Shape = 1,
    padding: str = "SAME",
    data_format: Optional[str] = None,
    rate: Shape = 1,
    *args: Any,
    **kwargs: Any,
) -> Tensor:
    size, strides, rates = map(_slim.utils.two_element_tuple, (kernel_size, stride, rate))

    def convolve(weights: Tensor) -> Tensor:
        return tf1.nn.convolution(inputs, weights, padding.upper(), strides, rates, data_format=data_format)

    shape = [*size, inputs.shape.as_list()[1 if data_format == "NCHW" else -1], num_outputs]
    return _masked_layer(convolve, shape, "Conv", data_format, **OldSignature(_OPTIONS).keywords(args, kwargs))


masked_conv2d = masked_convolution


@_slim.add_arg_scope
def masked_fully_connected(inputs: Tensor, num_outputs: int, *args: Any, **kwargs: Any) -> Tensor:
    def multiply(weights: Tensor) -> Tensor:
        return tf1.matmul(inputs, weights) if inputs.shape.ndims == 2 else tf1.tensordot(inputs, weights, 1)

    shape = [inputs.shape.as_list()[-1], num_outputs]
    return _masked_layer(multiply, shape, "fully_connected", None, **OldSignature(_OPTIONS).keywords(args, kwargs))


@other_op_count
def _masked_layer(
    apply: Callable[[Tensor], Tensor],
    shape: List[int],
    default_name: str,
    data_format: Optional[str],
    activation_fn: Optional[Function] = tf1.nn.relu,
    normalizer_fn: Optional[Function] = None,
    normalizer_params: Optional[dict] = None,
    outputs_collections: Optional[Sequence[str]] = None,
    scope: Scope = None,
    **options: Any,
) -> Tensor:
    def variable(name: str, shape: List[int], default: Function) -> Optional[Tensor]:
        initializer = options.get(f"{name}_initializer", default)
        collections = _slim.utils.get_variable_collections(options.get("variables_collections"), name)
        settings = {"regularizer": options.get(f"{name}_regularizer"), "trainable": options.get("trainable", True)}
        if initializer is None and name == "biases":
            return None
        return _slim.model_variable(name, shape, initializer=initializer, collections=collections, **settings)

    with tf1.variable_scope(scope, default_name, reuse=options.get("reuse")) as entered:
        outputs = apply(apply_mask(variable("weights", shape, _slim.xavier_initializer()), entered))
        biases = None if normalizer_fn else variable("biases", shape[-1:], tf1.zeros_initializer())
        if biases is not None:
            outputs = tf1.nn.bias_add(outputs, biases, data_format)
        if normalizer_fn:
            outputs = normalizer_fn(outputs, **(normalizer_params or {}))
        outputs = activation_fn(outputs) if activation_fn else outputs
        return _slim.utils.collect_named_outputs(outputs_collections, entered.original_name_scope, outputs)


class MaskedBasicLSTMCell(_BasicLSTMCell):
    def build(self, inputs_shape: TensorShape) -> None:
        super().build(inputs_shape)
        _mask_kernel(self)


class MaskedLSTMCell(_LSTMCell):
    def build(self, inputs_shape: TensorShape) -> None:
        super().build(inputs_shape)
        _mask_kernel(self)


def _mask_kernel(cell: Any) -> None:
    # Keras would take an assignment for the loss of a weight.
    vars(cell)["_kernel"] = apply_mask(cell._kernel, tf1.get_variable_scope())


__all__ = ["MaskedBasicLSTMCell", "MaskedLSTMCell", "masked_conv2d", "masked_convolution", "masked_fully_connected"]
