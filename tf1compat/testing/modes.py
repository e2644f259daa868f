"""What the `tf1compat_mode` fixture gives a test."""

from typing import List, NamedTuple, Optional, Sequence

import numpy as np

from tf1compat.aliases import Function, Nested, TensorLike
from tf1compat.numerics.closeness import is_floating
from tf1compat.testing.calls import CALLS
from tf1compat.testing.nesting import map_leaves


class ModeResult(NamedTuple):
    """What `Mode.run` returns."""

    #: What the function returned, as arrays.
    outputs: Nested
    #: The gradient of the sum of all outputs for each input, then for each variable used, oldest first.
    gradients: List[Optional[np.ndarray]]


class Mode(NamedTuple):
    """One way to run and differentiate a function. The test's body already runs in its graph, or eagerly."""

    name: str

    def run(self, fn: Function, inputs: Sequence[TensorLike]) -> ModeResult:
        """Call `fn` with a tensor for each input, and return its outputs and gradients."""
        call = CALLS[self.name](fn, inputs)
        outputs = call.outputs()
        ones = {path: np.ones_like(value) for path, value in outputs.items() if is_floating(value)}
        return ModeResult(map_leaves(lambda _, path: outputs.get(path), call.layout, "output"), call.gradients(ones))
