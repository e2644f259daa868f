"""Keeping AutoGraph from rewriting this package when a `tf.function` calls into it."""

import functools
from typing import Callable, List, Tuple

from tf1compat import patching
from tf1compat._tf.private import require

_config = require("Old code inside tf.function", ".autograph.core.config")
_extract_stack = require("Old code inside tf.function", ".util.tf_stack:extract_stack")

_rules = (_config.DoNotConvert("tf1compat"), *_config.CONVERSION_RULES)
patching.patch(
    _config, "CONVERSION_RULES", _rules, when="a tf.function calls our code", why="It must not be rewritten."
)


def wraps(function: Callable) -> Callable[[Callable], Callable]:
    """Do what `functools.wraps` does, and keep AutoGraph from taking the wrapper for the user's code."""

    def decorate(wrapper: Callable) -> Callable:
        vars(wrapper)["autograph_info__"] = None
        return functools.update_wrapper(wrapper, function, updated=())

    return decorate


def original_stack() -> List[Tuple[str, int]]:
    """Return this thread's files and lines, with those that AutoGraph generated traced back to the user's."""
    return [(frame.filename, frame.lineno) for frame in _extract_stack()]
