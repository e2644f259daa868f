"""Parsing Example protos. Today's ops give the old values, but take their keys in other constants."""

from typing import Any, Callable

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import wraps_calls
from tf1compat._tf.v2.internals import gen_parsing
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_as


def _as_scalar(serialized: Any) -> Any:
    """Keep today's functions from asserting the rank, which the old ops left to their kernels."""
    if not tf.is_tensor(serialized) or serialized.shape.ndims is not None:
        return serialized
    with counted_as(0):
        return v1.ensure_shape(serialized, [])


@wraps_calls(tf.compat.v2.io.parse_single_example)
def parse_single_example(
    original: Callable, serialized: Any, features: Any, example_names: Any = None, name: Any = None
) -> Any:
    if example_names is None and changes.PARSE_SINGLE_EXAMPLE_OP.happened:
        serialized = _as_scalar(serialized)
    return original(serialized, features, example_names, name)


@wraps_calls(v1.parse_single_sequence_example)
def parse_single_sequence_example(original: Callable, serialized: Any, *args: Any, **kwargs: Any) -> Any:
    return original(_as_scalar(serialized), *args, **kwargs)


@wraps_calls(gen_parsing.parse_example_v2)
def parse_example(original: Callable, **inputs: Any) -> Any:
    """Today the names and each of the three kinds of keys are one constant."""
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


@wraps_calls(gen_parsing.parse_sequence_example_v2)
def parse_sequence_example(original: Callable, **inputs: Any) -> Any:
    """Today seven constants hold the keys and say which lists may be missing."""
    count_unbuilt(-7)
    if inputs["serialized"].shape.ndims == 0:
        # ParseSingleSequenceExample has a constant for each key, and one for the lists that may be missing.
        count_unbuilt(1 + sum(len(keys) for role, keys in inputs.items() if role.endswith("_keys")))
    else:
        # The defaults of a batch were not reshaped.
        count_unbuilt(-2 * sum(default.op.type == "Reshape" for default in inputs["context_dense_defaults"]))
    return original(**inputs)
