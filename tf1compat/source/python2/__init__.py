"""Translating Python 2: its syntax first, and then what is spelled alike in both Pythons but meant something else.

This file holds what the translator and the runtime in `old_libs.python2` must agree on.
"""

#: The local variable in which a function that has an `exec` keeps the names that it binds.
EXEC_LOCALS = "__python2_exec_locals__"

#: The methods of a string that did the same in Python 2, once their owner and their arguments are held as `str`.
STRING_METHODS = frozenset(
    {"count", "endswith", "find", "index", "lower", "lstrip", "partition", "replace", "rfind", "rindex"}
    | {"rpartition", "rsplit", "rstrip", "split", "startswith", "strip", "upper"}
)
