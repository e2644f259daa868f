"""Following how far the variables move from the recorded ones in the steps that are not stored in full."""

from typing import Dict, Iterable, Optional, Tuple

import numpy as np

from tf1compat.aliases import Operation
from tf1compat.numerics.closeness import is_floating
from tf1compat.numerics.measures import distance


class Drift:
    def __init__(self) -> None:
        #: The largest drift so far, which a checkpoint may have kept.
        self.largest = 0.0
        # For each variable that was changed since it was set: a sample of it here and in the recording, if known.
        self._samples: Dict[Operation, Optional[Tuple[np.ndarray, np.ndarray]]] = {}

    def of(self, variables: Iterable[Operation]) -> float:
        """Return the relative distance of these variables, taken as one vector."""
        samples = filter(None, map(self._samples.get, variables))
        pairs = {index: pair for index, pair in enumerate(samples) if is_floating(pair[1])}
        return distance({key: pair[0] for key, pair in pairs.items()}, {key: pair[1] for key, pair in pairs.items()})

    def is_unknown(self, variables: Iterable[Operation]) -> bool:
        """Return whether one of these variables was changed in a step of format 1, which has no samples."""
        return any(self._samples.get(op, ()) is None for op in variables)

    def changed(self, samples: Dict[Operation, Optional[Tuple[np.ndarray, np.ndarray]]]) -> None:
        self._samples.update(samples)
        self.largest = max(self.largest, self.of(samples), np.inf if self.is_unknown(samples) else 0)

    def reset(self, variables: Iterable[Operation]) -> None:
        """Note that these variables have been given their recorded values."""
        for variable in variables:
            self._samples.pop(variable, None)
