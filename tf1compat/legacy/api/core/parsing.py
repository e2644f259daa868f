"""`tf.parse_example` and the other parsers. Today's ops give the old values, but take their keys in other constants."""

from typing import Any, Dict, Optional, Tuple, Union

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Function, Name, Tensor, TensorLike
from tf1compat.legacy.seeds.op_counts import computes_extra_ops, counted_as

Features = Dict[str, Union[Tensor, tf.SparseTensor]]


def _as_scalar(serialized: TensorLike) -> TensorLike:
    """Keep today's functions from asserting the rank, which the old ops left to their kernels."""
    if not tf.is_tensor(serialized) or serialized.shape.ndims is not None:
        return serialized
    with counted_as(0):
        return v1.ensure_shape(serialized, [])


@swapping.wraps_calls(tf.compat.v2.io.parse_single_example)
def parse_single_example(
    original: Function,
    serialized: TensorLike,
    features: Dict[str, object],
    example_names: Optional[TensorLike] = None,
    name: Name = None,
) -> Features:
    """Leave the rank of the input to the kernel. Today it is asserted."""
    if example_names is None and changes.PARSE_SINGLE_EXAMPLE_OP.happened:
        serialized = _as_scalar(serialized)
    return original(serialized, features, example_names, name)


@swapping.wraps_calls(v1.parse_single_sequence_example)
def parse_single_sequence_example(
    original: Function, serialized: TensorLike, *args: Any, **kwargs: Any
) -> Tuple[Features, Features]:
    """Leave the rank of the input to the kernel. Today it is asserted."""
    return original(_as_scalar(serialized), *args, **kwargs)


@computes_extra_ops(internals.gen_parsing_ops.parse_example_v2)
def parse_example(**inputs: Any) -> int:
    """Count a constant for each key. Today the names are one constant, and so are the sparse, dense and ragged keys."""
    if tf.is_tensor(inputs["sparse_keys"]):  # `vectorized_map` is building the op again.
        return 0
    sparse, dense = len(inputs["sparse_keys"]), len(inputs["dense_keys"])
    for_keys = sparse + dense - 3
    if inputs["serialized"].shape.ndims != 0:
        return for_keys
    named = tf.is_tensor(inputs["names"]) or len(inputs["names"]) > 0
    if not named and changes.PARSE_SINGLE_EXAMPLE_OP.happened:
        return -4  # ParseSingleExample has no names, and its keys are attributes.
    # The example and its name became batches of one, and each result was squeezed or sliced twice.
    return for_keys + (4 if named else 2) + dense + 6 * sparse


@computes_extra_ops(internals.gen_parsing_ops.parse_sequence_example_v2)
def parse_sequence_example(**inputs: Any) -> int:
    """Count the old op's constants instead of today's seven, which hold the keys and the lists that may be missing."""
    if inputs["serialized"].shape.ndims == 0:
        # ParseSingleSequenceExample has a constant for each key, and one for the lists that may be missing.
        return sum(len(keys) for role, keys in inputs.items() if role.endswith("_keys")) + 1 - 7
    # The defaults of a batch were not reshaped.
    return -7 - 2 * sum(default.op.type == "Reshape" for default in inputs["context_dense_defaults"])
