"""What the `tf1compat_mode` fixture gives a test."""

from typing import Any, Callable, List, NamedTuple, Optional, Sequence

import numpy as np

from tf1compat.testing.calls import CALLS, is_differentiable
from tf1compat.testing.nesting import map_leaves


class Result(NamedTuple):
    #: What the function returned, as arrays.
    outputs: Any
    #: The gradient of the sum of all outputs for each input, then for each variable used, oldest first.
    gradients: List[Optional[np.ndarray]]


class Mode(NamedTuple):
    """One way to run and differentiate a function. The test's body already runs in its graph, or eagerly."""

    name: str

    def run(self, fn: Callable[..., Any], inputs: Sequence[Any]) -> Result:
        call = CALLS[self.name](fn, inputs)
        outputs = call.outputs()
        ones = {path: np.ones_like(value) for path, value in outputs.items() if is_differentiable(value)}
        return Result(map_leaves(lambda _, path: outputs.get(path), call.layout, "output"), call.gradients(ones))
