"""NumPy 1's rules for the type of a result, which old code's numbers depend on.

Under them `0.0 + float32` is a float64, a uint8 scalar times 2 does not wrap, and a float32 array times
`np.sqrt(2)` stays float32. NumPy 2 reversed all three. No wrapper can mend the operators of scalars, so the
rules must come from NumPy itself: from NumPy 1, or from the switch that it kept until 2.1.
"""

import _thread
import functools
import shlex
import sys
import threading
from typing import Any

from tf1compat import patching
from tf1compat.aliases import Function
from tf1compat.errors import InstallationError

_WHEN = "old code has imported NumPy 2"
_WHY = "NumPy 1's arithmetic and printing of scalars hold in every thread, for modern code too."


def restore_old_rules(tensorflow_is_loaded: bool = False) -> None:
    """Put NumPy 1's arithmetic, and its printing of scalars, in force in every thread of this process.

    Call it again once TensorFlow is loaded, to reach the threads in which TensorFlow calls Python.

    Raises:
        InstallationError: The installed NumPy does not have the old rules.
    """
    import numpy as np

    version = tuple(map(int, np.__version__.split(".")[:2]))
    if version > (2, 1):
        raise InstallationError(
            f"NumPy {np.__version__} does not have NumPy 1's arithmetic, so old code would get other numbers: "
            f"`total += loss` sums in float32, and uint8 labels wrap. {_remedy()}\n"
            "To go on regardless, give --any-numpy, or any_numpy=True to install()."
        )
    if version >= (2, 0):
        _switch_this_thread()
        _switch_python_threads()
        if tensorflow_is_loaded:
            _switch_tensorflow_threads()


def _remedy() -> str:
    if sys.version_info >= (3, 14):
        return "No NumPy for this Python has it. Install tf1compat on Python 3.13 or earlier."
    return f'Install one that has it:\n    {shlex.quote(sys.executable)} -m pip install "numpy==2.1.*"'


def _switch_this_thread() -> None:
    """Set NumPy's switches. Each thread has its own, and starts with the new rules."""
    numpy = sys.modules["numpy"]
    numpy._set_promotion_state("legacy")
    if not numpy.get_printoptions()["legacy"]:
        numpy.set_printoptions(legacy="1.25")  # `[0.5]`, not `[np.float32(0.5)]`, in what a program writes.


def _switching_first(function: Function) -> Function:
    @functools.wraps(function)
    def switched(*args: Any, **kwargs: Any) -> Any:
        _switch_this_thread()
        return function(*args, **kwargs)

    return switched


@functools.lru_cache(maxsize=None)
def _switch_python_threads() -> None:
    """Switch this thread, the threads that Python starts from now on, and those that it has started."""
    numpy = sys.modules["numpy"]
    patching.patch(numpy, "promotion state", "legacy", when=_WHEN, why=_WHY, setter=lambda *_: _switch_this_thread())
    start_new_thread = _thread.start_new_thread

    @functools.wraps(start_new_thread)
    def start_switched(function: Function, *args: Any) -> int:
        return start_new_thread(_switching_first(function), *args)

    patching.patch(_thread, "start_new_thread", start_switched, when=_WHEN, why=_WHY)
    # Not `run`, which subclasses override.
    bootstrap = _switching_first(threading.Thread._bootstrap)  # type: ignore[attr-defined]
    patching.patch(threading.Thread, "_bootstrap", bootstrap, when=_WHEN, why=_WHY)

    if sys.version_info >= (3, 12) and threading.active_count() > 1:
        # A profile function is the one way to make a running thread call something. This one runs once.
        profile = threading.getprofile()

        def switch_once(*event: object) -> None:
            sys.setprofile(profile)
            _switch_this_thread()

        own_profile = sys.getprofile()
        threading.setprofile_all_threads(switch_once)
        threading.setprofile(profile)
        sys.setprofile(own_profile)


@functools.lru_cache(maxsize=None)
def _switch_tensorflow_threads() -> None:
    """Switch the threads that run `py_func` and `Dataset.from_generator`, which Python does not start."""
    from tf1compat._tf.interpreting import wrap_callbacks

    wrap_callbacks(_switching_first, when=_WHEN, why=_WHY)
