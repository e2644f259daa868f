"""Giving memory back between the parts of a command's work."""

import ctypes
import gc

#: For fewer bytes of variables, it would cost more time than it is worth.
_LARGE = 20 * 2**20


def release_after(variable_bytes: int) -> None:
    """Free what the work on a model of this size has left.

    Python collects cycles by their number and not by their size, and glibc keeps what each thread has freed.
    """
    if variable_bytes >= _LARGE:
        gc.collect()
        getattr(ctypes.pythonapi, "malloc_trim", lambda pad: None)(ctypes.c_size_t(0))
