"""The affine map inside most cells. It was private, and research code imports it all the same."""

import numbers
from typing import List, Optional, Tuple

from tf1compat import changes
from tf1compat.aliases import DType, Initializer, Nested, Scope, Tensor, Variable
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.shapes import depth

__all__ = ["_Linear", "_linear"]


def variable_names() -> Tuple[str, str]:
    if changes.CELLS_ARE_LAYERS.happened:
        return "kernel", "bias"
    return ("weights", "biases") if changes.CELL_NAMES_LOWER_CASE.happened else ("Matrix", "Bias")


def _kernel(parts: List[Tensor], width: int, initializer: Optional[Initializer]) -> Variable:
    if not parts or any(part is None or part.shape.ndims != 2 for part in parts):
        raise ValueError(f"_linear takes one or more matrices, not {parts}")
    return tf1.get_variable(variable_names()[0], [sum(map(depth, parts)), width], parts[0].dtype, initializer)


def _bias(width: int, dtype: DType, initializer: Optional[Initializer]) -> Variable:
    with tf1.variable_scope(tf1.get_variable_scope()) as unpartitioned:
        unpartitioned.set_partitioner(None)
        initializer = tf1.constant_initializer(0) if initializer is None else initializer
        return tf1.get_variable(variable_names()[1], [width], dtype, initializer)


def joined(parts: List[Tensor]) -> Tensor:
    """Return the matrices side by side."""
    return parts[0] if len(parts) == 1 else tf1.concat(parts, axis=1)


class _Linear:
    """An affine map that makes its variables, for inputs like `args`, in the current scope."""

    def __init__(
        self,
        args: Nested,
        output_size: int,
        build_bias: bool,
        bias_initializer: Optional[Initializer] = None,
        kernel_initializer: Optional[Initializer] = None,
    ) -> None:
        parts, width = tf1.nest.flatten(args), int(output_size)
        self._weights = _kernel(parts, width, kernel_initializer)
        self._biases = _bias(width, parts[0].dtype, bias_initializer) if build_bias else None

    def __call__(self, args: Nested) -> Tensor:
        product = tf1.matmul(joined(tf1.nest.flatten(args)), self._weights)
        return product if self._biases is None else tf1.nn.bias_add(product, self._biases)


def _linear(
    args: Nested,
    output_size: int,
    bias: bool,
    bias_initializer: Optional[Initializer] = None,
    kernel_initializer: Optional[Initializer] = None,
    bias_start: Optional[float] = None,
    scope: Scope = None,
) -> Tensor:
    """Apply an affine map. This also takes the arguments of 1.1: `(args, output_size, bias, bias_start, scope)`."""
    if isinstance(bias_initializer, numbers.Real):
        bias_start = float(bias_initializer)
    if isinstance(kernel_initializer, (str, tf1.VariableScope)):
        scope, kernel_initializer = kernel_initializer, None
    if bias_start is not None:
        bias_initializer = tf1.constant_initializer(bias_start)
    with tf1.variable_scope(
        scope or (tf1.get_variable_scope() if changes.CELL_NAMES_LOWER_CASE.happened else "Linear")
    ):
        parts, width = tf1.nest.flatten(args), int(output_size)
        kernel = _kernel(parts, width, kernel_initializer)
        product = tf1.matmul(joined(parts), kernel)
        return tf1.nn.bias_add(product, _bias(width, product.dtype, bias_initializer)) if bias else product
