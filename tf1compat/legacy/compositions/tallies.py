"""Calls that we leave as TensorFlow builds them today, though old releases built them otherwise.

Where the old number of ops is known it is counted, so that later random ops get their old seeds. Where it is
not, or where the values differ, the user is told. A row applies before its release; None means always.
"""

import functools
import inspect
from typing import Any, Callable, Dict, Optional, Tuple

from tf1compat._tf import v1
from tf1compat._tf.v2 import internals
from tf1compat._tf.v2.rerouting import precedes, registered_gradient, surrounds
from tf1compat.emulation import Change
from tf1compat.legacy.compositions import changes
from tf1compat.legacy.compositions.seeds import count_unbuilt, lose_count, warn_of_difference


def _gradients(op_types: str) -> Tuple[str, ...]:
    return tuple(f"gradient of {op_type}" for op_type in op_types.split())


#: How many more ops a call built.
OTHER_COUNTS: Dict[str, Tuple[int, Optional[str]]] = {
    "gradient of Atan2": (-7, None),
    "gradient of BroadcastTo": (-1, None),
    "gradient of Concat": (-2, "1.0"),
    "gradient of Conv2D": (1, "1.4"),
    "gradient of Conv3D": (1, None),
    "gradient of Prod": (3, None),
    "gradient of SparseTensorDenseMatMul": (-3, None),
    "image.encode_png": (-1, None),
    "image.per_image_standardization": (1, None),
    "nn.in_top_k": (-1, "1.4"),
}

#: Calls that built another number of ops, which depends on their arguments.
UNKNOWN_COUNTS: Dict[Optional[str], Tuple[str, ...]] = {
    None: (
        *("batch_gather", "confusion_matrix", "linalg.logdet", "parse_example", "parse_single_example"),
        *("unsorted_segment_mean", "unsorted_segment_sqrt_n", "signal.rfft", "signal.rfft2d", "signal.stft"),
        *("image.crop_to_bounding_box", "image.rgb_to_grayscale", "train.polynomial_decay"),
        *("nn.embedding_lookup_sparse", "nn.swish", "nn.weighted_moments"),
        *_gradients("BesselI1e ExtractImagePatches SelectV2 Igamma Betainc SelfAdjointEigV2"),
        *_gradients("MatrixDeterminant LogMatrixDeterminant MatrixTriangularSolve"),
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
    "image.random_flip_left_right": "1.0",
    "image.random_flip_up_down": "1.0",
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


def _warn_if_seeded(call: str, stock: Callable, *args: Any, **kwargs: Any) -> Any:
    seed = inspect.signature(stock).bind(*args, **kwargs).arguments.get("seed")
    if seed is not None or v1.get_default_graph().seed is not None:
        warn_of_difference(f"{call} draws other numbers")
    return stock(*args, **kwargs)


for _call, (_ops, _release) in OTHER_COUNTS.items():
    precedes(_function(_call), functools.partial(count_unbuilt, _ops), _before(_call, _release))
for _release, _calls in UNKNOWN_COUNTS.items():
    for _call in _calls:
        precedes(_function(_call), functools.partial(lose_count, _call), _before(_call, _release))
for _call, _release in OTHER_VALUES.items():
    _message = f"{_call.partition('.__')[0]} gives other values"
    precedes(_function(_call), functools.partial(warn_of_difference, _message), _before(_call, _release))
for _call, _release in OTHER_DRAWS.items():
    surrounds(_function(_call), _before(_call, _release))(functools.partial(_warn_if_seeded, _call))

precedes(internals.ftrl_prepare, functools.partial(count_unbuilt, -9))
precedes(internals.build_saver, functools.partial(count_unbuilt, -2), changes.SAVER_FILENAME_FED)
