"""Calls that we leave as TensorFlow builds them today, though old releases built them otherwise.

Where the old number of ops is known it is counted, so that later random ops get their old seeds. Where it is
not, or where the values differ, the user is told. A row applies before its release; None means always.
"""

import functools
from typing import Any, Callable, Dict, Optional, Tuple

from tf1compat._tf import v1
from tf1compat._tf.v2 import internals
from tf1compat._tf.v2.rerouting import precedes, registered_gradient
from tf1compat.emulation import Change
from tf1compat.legacy.compositions import changes
from tf1compat.legacy.compositions.seeds import count_unbuilt, lose_count, warn_of_difference

#: How many more ops a call built.
OTHER_COUNTS: Dict[str, Tuple[int, Optional[str]]] = {}

#: Calls that built another number of ops, which depends on their arguments.
UNKNOWN_COUNTS: Dict[Optional[str], Tuple[str, ...]] = {}

#: Calls that computed something else.
OTHER_VALUES: Dict[str, Optional[str]] = {}


def _watch(call: str, release: Optional[str], action: Callable[[Any], None], argument: Any) -> None:
    """`call` is a name below `tensorflow`, or the type of an op for that op's gradient."""
    if call.startswith("gradient of "):
        function = registered_gradient(call.split()[-1])
    else:
        function = functools.reduce(getattr, call.split("."), v1)
    precedes(function, functools.partial(action, argument), Change(release, call) if release else None)


for _call, (_ops, _release) in OTHER_COUNTS.items():
    _watch(_call, _release, count_unbuilt, _ops)
for _release, _calls in UNKNOWN_COUNTS.items():
    for _call in _calls:
        _watch(_call, _release, lose_count, _call)
for _call, _release in OTHER_VALUES.items():
    _watch(_call, _release, warn_of_difference, f"{_call} gives other values")

precedes(internals.ftrl_prepare, functools.partial(count_unbuilt, -9))
precedes(internals.build_saver, functools.partial(count_unbuilt, -2), changes.SAVER_FILENAME_FED)
