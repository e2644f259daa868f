"""Keeping AutoGraph from rewriting this package when a `tf.function` calls into it."""

import functools
from typing import Any, Callable, List, Tuple

from tf1compat._tf.private import require

_config = require("Old code inside tf.function", "tensorflow.python.autograph.core.config")
_extract_stack = require("Old code inside tf.function", "tensorflow.python.util.tf_stack:extract_stack")

_config.CONVERSION_RULES = (_config.DoNotConvert("tf1compat"), *_config.CONVERSION_RULES)


def wraps(function: Callable) -> Callable[[Callable], Callable]:
    """Like `functools.wraps`, whose wrapper AutoGraph would take for the user's code."""

    def decorate(wrapper: Any) -> Callable:
        wrapper.autograph_info__ = None
        return functools.update_wrapper(wrapper, function, updated=())

    return decorate


def original_stack() -> List[Tuple[str, int]]:
    """This thread's files and lines, with those that AutoGraph generated traced back to the user's."""
    return [(frame.filename, frame.lineno) for frame in _extract_stack()]
