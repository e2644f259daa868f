"""Seeing the values of tensors during a run, without fetching them.

A fetch cannot reach into a loop or a branch, and it changes how TensorFlow optimizes the graph, and so the last
bits of the results. TensorFlow's debugger attaches to the graph after it is optimized, and sees each iteration.
"""

import collections
import os
import re
import tempfile
from typing import Dict, Iterable, List, Optional

import numpy as np

from tf1compat._tf import tf, v1
from tf1compat.aliases import Message

_DUMP = re.compile(r".*_DebugIdentity_(\d+)(?:-(\d+))?")


class DebugWatches:
    """Watches on some tensors. Using them for another run reuses what the session has prepared for them."""

    def __init__(self, tensors: Iterable[str]) -> None:
        self._tensors = sorted(set(tensors))
        self._folder = tempfile.TemporaryDirectory(prefix="tf1compat-") if self._tensors else None

    def added_to(self, options: Optional[Message]) -> Optional[Message]:
        """Return a copy of the RunOptions (or None) with the watches."""
        if self._folder is None:
            return options
        watching = v1.RunOptions()
        watching.MergeFrom(options or v1.RunOptions())
        for tensor in self._tensors:
            name, _, slot = tensor.rpartition(":")
            watching.debug_options.debug_tensor_watch_opts.add(
                node_name=name,
                output_slot=int(slot),
                debug_ops=["DebugIdentity"],
                debug_urls=[f"file://{self._folder.name}"],
            )
        return watching

    def take(self) -> Dict[str, List[np.ndarray]]:
        """Return the values of each tensor since the last call, in order. One that was not computed has none."""
        dumps = []
        for folder, _, files in os.walk(self._folder.name) if self._folder else ():
            for file in files:
                match = _DUMP.fullmatch(file)
                if match:
                    dumps.append((int(match[1]), int(match[2] or 0), os.path.join(folder, file)))
        values = collections.defaultdict(list)
        for _, _, path in sorted(dumps):
            with open(path, "rb") as dump:
                value = v1.Event.FromString(dump.read()).summary.value[0]
            os.remove(path)
            values[value.node_name.rpartition(":")[0]].append(tf.make_ndarray(value.tensor))
        return dict(values)

    def close(self) -> None:
        if self._folder is not None:
            self._folder.cleanup()
