"""Helpers that give tf-keras back the members and the orders of parameters that it has dropped."""

from typing import Optional, Tuple

from tf1compat import patching
from tf1compat._tf.swapping import wraps_calls
from tf1compat.aliases import Function
from tf1compat.signatures import OldSignature, earlier_order


def restore_member(owner: object, name: str, member: Function) -> None:
    """Add a function that 1.15 had to a module or class of tf-keras."""
    patching.patch(owner, name, member, when="the name would otherwise be missing", why="1.15 had it.", stacklevel=2)


def restore_order(*functions: Function, without: str = "", adding: Optional[Tuple[str, str]] = None) -> None:
    """Make functions take their positional arguments in the old order. The keywords are those of `earlier_order`."""
    for function in functions:
        wraps_calls(function, stacklevel=2)(OldSignature(earlier_order(function, without, adding)))
