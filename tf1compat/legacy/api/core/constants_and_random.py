"""Constants and random values: `tf.convert_to_tensor`, `tf.zeros`, `tf.random_uniform`, `tf.get_seed` and others."""

import functools
import numbers
import operator
from typing import Any, Dict, List, Optional, Tuple

import numpy as np

from tf1compat import changes
from tf1compat._tf import graph_state, internals, swapping, tf, v1
from tf1compat.aliases import DType, Function, Name, Shape, Tensor, TensorLike
from tf1compat.legacy.known_differences import other_random_numbers, warn_of_difference
from tf1compat.legacy.registry import adapts
from tf1compat.legacy.seeds.op_counts import extra_ops, op_count, unknown_op_count


@adapts("convert_to_tensor", on_tf1=True)
def convert_to_tensor(original: Function, *args: Any, as_ref: bool = False, **kwargs: Any) -> Tensor:
    """Take the `as_ref` of 0.x."""
    return internals.internal_convert_to_tensor(*args, as_ref=True, **kwargs) if as_ref else original(*args, **kwargs)


@swapping.wraps_calls(internals.op_def_library._ExtractInputsAndAttrs)
def convert_inputs(
    original: Function, op_type: str, op_def: object, allowed_dtypes: Dict[str, List[DType]], *args: Any
) -> None:
    """Convert each input of an op once, to the op's default dtype if it can be.

    Given the dtypes that the op allows, today's function first tries the value's own. That builds a second constant
    for the `[]` in `reshape(x, [])`, and leaves out the casts in a list of int64 sizes.
    """
    original(op_type, op_def, {}, *args)


@swapping.replaces(internals.tensor_util._ConstantValue)
def constant_of(tensor: Tensor, partial: bool) -> None:
    """Leave the value of a tensor unknown behind an Identity, StopGradient, Unpack or Split, as it used to be."""
    if tf.is_symbolic_tensor(tensor) and tensor.op.type in ("Identity", "StopGradient", "Unpack", "Split"):
        return None
    return NotImplemented


@swapping.replaces(internals.array_ops._constant_if_small)
def constant_if_small(
    value: TensorLike, shape: Shape, dtype: DType, name: str, layout: object = None
) -> Optional[Tensor]:
    """Make `zeros` and `ones` a constant or a Fill, as the emulated version did. None tells them to build a Fill."""
    if isinstance(shape, (list, tuple)) and any(tf.is_tensor(size) for size in shape):
        if changes.SMALL_ZEROS_CONSTANT.happened:
            # The test for smallness built its ops before it failed.
            sizes = (int(size) if isinstance(size, v1.Dimension) else size for size in shape)
            _ = functools.reduce(operator.mul, sizes) < 1000
        packed = v1.convert_to_tensor(shape, tf.int32, None if changes.ZEROS_FILLED.happened else "shape")
        return v1.fill(packed, v1.constant(value, dtype), name=name)
    if changes.SMALL_ZEROS_CONSTANT.happened:
        return NotImplemented
    if changes.ZEROS_FILLED.happened:
        return None
    return v1.constant(value, dtype, tf.TensorShape(shape).as_list(), name)


@swapping.replaces(internals.array_ops.zeros_like_impl, before=changes.ZEROS_LIKE_CONSTANT)
def zeros_like(
    tensor: TensorLike, dtype: Optional[DType], name: Name, optimize: bool = True, layout: object = None
) -> Tensor:
    """Build a ZerosLike op even for a known shape. Today that is a constant."""
    with v1.name_scope(name, "zeros_like", [tensor]) as scope:
        tensor = v1.convert_to_tensor(tensor, name="tensor")
        if dtype is None or dtype == tensor.dtype:
            return internals.gen_array_ops.zeros_like(tensor, name=scope)
        zeros = v1.zeros(v1.shape(tensor), dtype, name=scope)
        zeros.set_shape(tensor.shape)
        return zeros


@swapping.replaces(v1.linspace)
def linspace(start: TensorLike, stop: TensorLike, num: TensorLike, name: Name = None, axis: int = 0) -> Tensor:
    """Build one LinSpace op, which passes no gradient. Only today's version takes arrays."""
    if axis != 0 or any(end.shape.ndims if tf.is_tensor(end) else np.ndim(end) for end in (start, stop)):
        return NotImplemented
    if all(isinstance(end, numbers.Integral) for end in (start, stop)):
        return NotImplemented
    return internals.gen_math_ops.lin_space(start, stop, num, name=name)


@swapping.replaces(v1.random_uniform)
def random_uniform(
    shape: Shape,
    minval: TensorLike = 0,
    maxval: Optional[TensorLike] = None,
    dtype: DType = tf.float32,
    seed: Optional[int] = None,
    name: Name = None,
) -> Tensor:
    """Scale and shift the numbers even for the bounds 0 and 1. Today those build no ops, which moves later seeds."""
    if not tf.as_dtype(dtype).is_floating or not (isinstance(minval, int) and minval == 0):
        return NotImplemented
    return v1.random_uniform(shape, 0.0, maxval, dtype, seed, name)


@swapping.replaces(v1.random_gamma)
def random_gamma(
    shape: Shape,
    alpha: TensorLike,
    beta: Optional[TensorLike] = None,
    dtype: DType = tf.float32,
    seed: Optional[int] = None,
    name: Name = None,
) -> Tensor:
    """Broadcast `alpha` by adding zeros, and keep the samples positive only from 1.1 on."""
    with v1.name_scope(name, "random_gamma", [shape, alpha, beta]):
        shape = v1.convert_to_tensor(shape, tf.int32, "shape")
        alpha = v1.convert_to_tensor(alpha, dtype, "alpha")
        beta = v1.convert_to_tensor(1 if beta is None else beta, dtype, "beta")
        alpha += v1.zeros_like(beta)
        seed, seed2 = v1.get_seed(seed)
        samples = tf.raw_ops.RandomGamma(shape=shape, alpha=alpha, seed=seed, seed2=seed2) / beta
        if not changes.GAMMA_POSITIVE.happened:
            return samples
        return v1.maximum(np.finfo(alpha.dtype.as_numpy_dtype).tiny, samples)


@swapping.wraps_calls(v1.get_seed)
def get_seed(original: Function, op_seed: Optional[int]) -> Tuple[Optional[int], Optional[int]]:
    """Seed an op that has no seed of its own with the number of ops before it. Today it gets a serial number."""
    graph = v1.get_default_graph()
    if op_seed is None and graph.seed is not None and not tf.executing_eagerly():
        count = op_count()
        op_seed = count.total
        if count.lost_by and not count.warned:
            count.warned = True
            warn_of_difference(
                "random ops made from here on draw other numbers",
                ". Under a graph-level seed their seeds depend on how many ops precede them, and that release built "
                f"another number for {count.lost_by}. Ops with a `seed` of their own are not affected.",
            )
    if op_seed is not None:
        # Old executors ran a loop's random ops in the order of its iterations. Today's do only if they have to.
        graph_state.run_iterations_in_turn(graph)
    return original(op_seed)


@swapping.before_call(v1.get_seed, before=changes.FUNCTIONS_INHERIT_SEED)
def get_seed_in_function(op_seed: Optional[int]) -> None:
    """Keep the graph-level seed out of the function of a dataset, and out of a Defun."""
    graph = v1.get_default_graph()
    if graph.building_function:
        graph.seed = None


other_random_numbers("multinomial", before=changes.MULTINOMIAL_AS_TODAY)
other_random_numbers("random_poisson", before=changes.POISSON_AS_TODAY)
extra_ops("random.stateless_normal", -2)
extra_ops("random.stateless_truncated_normal", -2)
extra_ops("random.stateless_uniform", -2)
unknown_op_count("distributions.Categorical.__init__", before=changes.OP_COUNTS_1_8)
