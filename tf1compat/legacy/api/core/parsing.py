"""`tf.parse_example` and the other parsers. Today's ops give the old values, but take their keys in other constants."""

from typing import Any, Dict, Optional, Tuple, Union

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.internals import gen_parsing_ops
from tf1compat._tf.swapping import wraps_calls
from tf1compat.aliases import Function, Name, Nested, Tensor, TensorLike
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_as

Features = Dict[str, Union[Tensor, tf.SparseTensor]]


def _as_scalar(serialized: TensorLike) -> TensorLike:
    """Keep today's functions from asserting the rank, which the old ops left to their kernels."""
    if not tf.is_tensor(serialized) or serialized.shape.ndims is not None:
        return serialized
    with counted_as(0):
        return v1.ensure_shape(serialized, [])


@wraps_calls(tf.compat.v2.io.parse_single_example)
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


@wraps_calls(v1.parse_single_sequence_example)
def parse_single_sequence_example(
    original: Function, serialized: TensorLike, *args: Any, **kwargs: Any
) -> Tuple[Features, Features]:
    """Leave the rank of the input to the kernel. Today it is asserted."""
    return original(_as_scalar(serialized), *args, **kwargs)


@wraps_calls(gen_parsing_ops.parse_example_v2)
def parse_example(original: Function, **inputs: Any) -> Nested:
    """Count a constant for each key. Today the names are one constant, and so are the sparse, dense and ragged keys."""
    sparse, dense = len(inputs["sparse_keys"]), len(inputs["dense_keys"])
    single = inputs["serialized"].shape.ndims == 0
    named = tf.is_tensor(inputs["names"]) or len(inputs["names"]) > 0
    if single and not named and changes.PARSE_SINGLE_EXAMPLE_OP.happened:
        # ParseSingleExample has no names, and its keys are attributes.
        count_unbuilt(-4)
        return original(**inputs)
    # ParseExample has a constant for each key.
    count_unbuilt(sparse + dense - 3)
    if single:
        # The example and its name became batches of one, and each result was squeezed or sliced twice.
        count_unbuilt((4 if named else 2) + dense + 6 * sparse)
    return original(**inputs)


@wraps_calls(gen_parsing_ops.parse_sequence_example_v2)
def parse_sequence_example(original: Function, **inputs: Any) -> Nested:
    """Count the old op's constants instead of today's seven, which hold the keys and the lists that may be missing."""
    count_unbuilt(-7)
    if inputs["serialized"].shape.ndims == 0:
        # ParseSingleSequenceExample has a constant for each key, and one for the lists that may be missing.
        count_unbuilt(1 + sum(len(keys) for role, keys in inputs.items() if role.endswith("_keys")))
    else:
        # The defaults of a batch were not reshaped.
        count_unbuilt(-2 * sum(default.op.type == "Reshape" for default in inputs["context_dense_defaults"]))
    return original(**inputs)
