"""Calls that we leave as TensorFlow builds them today, though old releases built them otherwise.

Where the old number of ops is known it is counted, so that later random ops get their old seeds. Where it is
not, or where the values differ, the user is told. A row applies before its release; None means always.
"""

import functools
import inspect
from typing import Any, Callable, Dict, List, Optional, Tuple

from tf1compat._tf import v1
from tf1compat._tf.swapping import before_call, registered_gradient, wraps_calls
from tf1compat.legacy.known_differences import warn_of_difference
from tf1compat.legacy.seeds.op_counts import count_unbuilt, lose_count
from tf1compat.versions import Change


def _gradients(op_types: str) -> Tuple[str, ...]:
    return tuple(f"gradient of {op_type}" for op_type in op_types.split())


#: How many more ops a call built. The rows of one call add up.
OTHER_COUNTS: List[Tuple[str, int, Optional[str]]] = [
    ("gradient of ClipByValue", 2, "1.9"),
    ("gradient of Concat", -2, "1.0"),
    ("gradient of Conv2D", 1, "1.4"),
    ("gradient of Conv3D", 1, None),
    ("gradient of Igammac", 1, "1.2"),
    ("gradient of SparseTensorDenseMatMul", -3, None),
    ("histogram_fixed_width_bins", -6, None),
    ("linalg.LinearOperatorLowerTriangular.__init__", 1, "1.15"),
    ("losses.softmax_cross_entropy", -1, "1.5"),
    ("metrics.mean", 2, "1.13"),
    ("metrics.mean", 2, "1.6"),
    ("nn.in_top_k", -1, "1.4"),
    ("random.stateless_normal", -2, None),
    ("random.stateless_truncated_normal", -2, None),
    ("random.stateless_uniform", -2, None),
    ("sparse.cross", -1, None),
]

#: Calls that built another number of ops, which depends on their arguments.
UNKNOWN_COUNTS: Dict[Optional[str], Tuple[str, ...]] = {
    None: ("is_non_decreasing", "is_strictly_increasing", "linalg.expm", "vectorized_map"),
    "1.15": (
        *("einsum", "foldl", "foldr", "losses.mean_pairwise_squared_error", "image.adjust_gamma"),
        *_gradients("ComplexAbs ConjugateTranspose"),
    ),
    "1.13": _gradients("DivNoNan"),
    "1.12": (
        *("data.Dataset.list_files", "image.non_max_suppression", "nn.nce_loss", "nn.sampled_softmax_loss"),
        *_gradients("FFT FFT2D FFT3D TopKV2"),
    ),
    "1.9": _gradients("Conv3D"),
    "1.8": (
        *("accumulate_n", "hessians", "losses.huber_loss", "train.cosine_decay", "distributions.Categorical.__init__"),
        *_gradients("SegmentMax SegmentMin UnsortedSegmentMax Svd"),
    ),
    "1.5": ("case", "image.rot90", "image.adjust_hue", "image.adjust_saturation"),
    "1.4": (
        *("clip_by_average_norm", "eye", "orthogonal_initializer.__call__"),
        *_gradients("Cholesky FusedBatchNorm"),
    ),
    "1.3": (
        *("norm", "sparse_fill_empty_rows", "losses.compute_weighted_loss", "confusion_matrix", "nn.dynamic_rnn"),
        *("image.decode_image", "train.AdagradDAOptimizer.__init__", "train.FtrlOptimizer.__init__"),
    ),
    "1.2": (
        *("sparse_add", "nn.convolution", "image.flip_left_right", "image.flip_up_down", "image.transpose_image"),
        *("assert_positive", "assert_non_negative"),
    ),
    "1.1": (
        *("lbeta", "metrics.mean", "tensordot"),
        *("image.crop_to_bounding_box", "image.pad_to_bounding_box"),
    ),
    "1.0": (
        *("nn.crelu", "nn.ctc_loss", "nn.depthwise_conv2d", "nn.separable_conv2d"),
        *("sequence_mask", "TensorArray.__init__"),
    ),
}

#: Calls that computed something else.
OTHER_VALUES: Dict[str, Optional[str]] = {
    "losses.mean_pairwise_squared_error": "1.6",
    "orthogonal_initializer.__call__": "1.4",
    "train.ProximalAdagradOptimizer.__init__": "1.1",
    "train.ProximalGradientDescentOptimizer.__init__": "1.1",
    "gradient of FakeQuantWithMinMaxArgs": "1.1",
}

#: Random ops that drew other numbers from the same seeds.
OTHER_DRAWS = {
    "multinomial": "1.0",
    "random_poisson": "1.5",
}


def _function(call: str) -> Callable:
    """`call` is a name below `tensorflow`, or names the gradient of an op."""
    if call.startswith("gradient of "):
        return registered_gradient(call.split()[-1])
    return functools.reduce(getattr, call.split("."), v1)


def _before(call: str, release: Optional[str]) -> Optional[Change]:
    return Change(release, f"{call} is as it is today") if release else None


def _warn_if_seeded(call: str, original: Callable, *args: Any, **kwargs: Any) -> Any:
    seed = inspect.signature(original).bind(*args, **kwargs).arguments.get("seed")
    if seed is not None or v1.get_default_graph().seed is not None:
        warn_of_difference(f"{call} draws other numbers")
    return original(*args, **kwargs)


for _call, _ops, _release in OTHER_COUNTS:
    before_call(_function(_call), functools.partial(count_unbuilt, _ops), _before(_call, _release))
for _release, _calls in UNKNOWN_COUNTS.items():
    for _call in _calls:
        before_call(_function(_call), functools.partial(lose_count, _call), _before(_call, _release))
for _call, _release in OTHER_VALUES.items():
    _message = f"{_call.partition('.__')[0]} gives other values"
    before_call(_function(_call), functools.partial(warn_of_difference, _message), _before(_call, _release))
for _call, _release in OTHER_DRAWS.items():
    wraps_calls(_function(_call), _before(_call, _release))(functools.partial(_warn_if_seeded, _call))
