"""The affine map inside most cells. It was private, and research code imports it all the same."""

import numbers
from typing import Any, Optional, Tuple

from tf1compat.emulation import Change
from tf1compat.legacy.contrib.shapes import depth
from tf1compat.legacy.namespace import tf1

__all__ = ["_Linear", "_linear"]

LOWER_CASE_NAMES = Change("1.0", "_linear makes weights and biases, not Linear/Matrix and Linear/Bias")
CELLS_ARE_LAYERS = Change("1.2", "a cell owns its variables, which are kernel and bias, not weights and biases")


def variable_names() -> Tuple[str, str]:
    if CELLS_ARE_LAYERS.happened:
        return "kernel", "bias"
    return ("weights", "biases") if LOWER_CASE_NAMES.happened else ("Matrix", "Bias")


class _Linear:
    """Makes the variables for inputs like `args` in the current scope; a call applies them."""

    def __init__(
        self,
        args: Any,
        output_size: Any,
        build_bias: bool,
        bias_initializer: Any = None,
        kernel_initializer: Any = None,
    ) -> None:
        parts = [] if args is None else tf1.nest.flatten(args)
        if not parts or any(part.shape.ndims != 2 for part in parts):
            raise ValueError(f"_linear takes one or more matrices, not {args}")
        dtype, width = parts[0].dtype, int(output_size)
        kernel_name, bias_name = variable_names()
        self._weights = tf1.get_variable(kernel_name, [sum(map(depth, parts)), width], dtype, kernel_initializer)
        self._biases = None
        if build_bias:
            with tf1.variable_scope(tf1.get_variable_scope()) as unpartitioned:
                unpartitioned.set_partitioner(None)
                initializer = tf1.zeros_initializer() if bias_initializer is None else bias_initializer
                self._biases = tf1.get_variable(bias_name, [width], dtype, initializer)

    def __call__(self, args: Any) -> Any:
        parts = tf1.nest.flatten(args)
        product = tf1.matmul(parts[0] if len(parts) == 1 else tf1.concat(parts, axis=1), self._weights)
        return product if self._biases is None else tf1.nn.bias_add(product, self._biases)


def _linear(
    args: Any,
    output_size: Any,
    bias: bool,
    bias_initializer: Any = None,
    kernel_initializer: Any = None,
    bias_start: Optional[float] = None,
    scope: Any = None,
) -> Any:
    """Also takes the arguments of 1.1 and earlier: `(args, output_size, bias, bias_start, scope)`."""
    if isinstance(bias_initializer, numbers.Real):
        bias_start = float(bias_initializer)
    if isinstance(kernel_initializer, (str, tf1.VariableScope)):
        scope, kernel_initializer = kernel_initializer, None
    if bias_start is not None:
        bias_initializer = tf1.constant_initializer(bias_start)
    with tf1.variable_scope(scope or (tf1.get_variable_scope() if LOWER_CASE_NAMES.happened else "Linear")):
        return _Linear(args, output_size, bias, bias_initializer, kernel_initializer)(args)
