"""Methods that classes lost, or changed.

A class cannot be swapped for a view as a module can, so these go into the real class and look at
who is asking. Everyone but old code gets what the installed version gives.
"""

import ctypes
import functools
import gc
import inspect
import sys
from typing import Any, Callable, Dict

from packaging.version import Version

from tf1compat.environment.wrappers import Wrapper

IsOld = Callable[[Any], bool]


class _ForOldCode:
    """An attribute that exists only when the frame that asks for it is old."""

    def __init__(self, name: str, get: Callable[[Any], Any], is_old: IsOld) -> None:
        self._name, self._get, self._is_old = name, get, is_old

    def __get__(self, instance: Any, owner: type) -> Any:
        if instance is None or not self._is_old(sys._getframe(1)):
            raise AttributeError(f"{owner.__name__!r} object has no attribute {self._name!r}")
        return self._get(instance)


class _ChangedForOldCode:
    """A method that goes through a wrapper when the frame that asks for it is old."""

    def __init__(self, real: Any, wrapper: Wrapper, is_old: IsOld) -> None:
        self._real, self._wrapper, self._is_old = real, wrapper, is_old

    def __get__(self, instance: Any, owner: type) -> Any:
        if instance is None or not self._is_old(sys._getframe(1)):
            return self._real.__get__(instance, owner)
        return functools.partial(self._wrapper, self._real, instance)


def restore_methods(is_old: IsOld) -> None:
    """Restore the methods of those `PACKAGES` that have been imported since the last call."""
    for package in list(_pending):
        module = sys.modules.get(package)
        if module is not None and not getattr(module.__spec__, "_initializing", False):
            _pending.pop(package)(module, is_old)


def _add(owner: type, is_old: IsOld, **getters: Callable[[Any], Any]) -> None:
    for name, get in getters.items():
        # NumPy 2 leaves a stub that only raises in the place of a method that it removed.
        if inspect.isgetsetdescriptor(getattr(owner, name, None)) or not hasattr(owner, name):
            _set(owner, name, _ForOldCode(name, get, is_old))


def _change(owner: type, is_old: IsOld, **wrappers: Wrapper) -> None:
    for name, wrapper in wrappers.items():
        _set(owner, name, _ChangedForOldCode(inspect.getattr_static(owner, name), wrapper, is_old))


def _set(owner: type, name: str, value: object) -> None:
    # `setattr` refuses a class that is written in C, such as ndarray, so go to the dict behind its `vars`.
    (attributes,) = gc.get_referents(vars(owner))
    attributes[name] = value
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))


def _numpy(numpy: Any, is_old: IsOld) -> None:
    if Version(numpy.__version__) < Version("1.19"):
        return
    from tf1compat.environment.numpy import ordering, ragged, removed, results

    _add(
        numpy.ndarray,
        is_old,
        itemset=lambda array: functools.partial(removed.itemset, array),
        newbyteorder=lambda array: lambda order="S": array.view(array.dtype.newbyteorder(order)),
        ptp=lambda array: functools.partial(numpy.ptp, array),
        tostring=lambda array: array.tobytes,
    )
    _change(numpy.ndarray, is_old, argsort=ordering.arg_ordering, argpartition=ordering.arg_ordering)
    _change(numpy.ndarray, is_old, partition=ordering.partition_in_place)
    _change(numpy.random.RandomState, is_old, choice=ragged.taking_ragged, permutation=ragged.taking_ragged)
    for scalar in (numpy.float16, numpy.float32, numpy.float64):
        _change(scalar, is_old, __round__=results.round_scalar)


def _sparse(sparse: Any, is_old: IsOld) -> None:
    _add(sparse.spmatrix, is_old, A=lambda matrix: matrix.toarray(), H=lambda matrix: matrix.conj().T)


def _pandas(pandas: Any, is_old: IsOld) -> None:
    def as_matrix(table: Any, columns: Any = None) -> Any:
        return (table if columns is None else table[list(columns)]).to_numpy()

    for owner in (pandas.DataFrame, pandas.Series):
        _add(owner, is_old, as_matrix=lambda it: functools.partial(as_matrix, it), iteritems=lambda it: it.items)


def _threading(threading: Any, is_old: IsOld) -> None:
    _add(threading.Thread, is_old, isAlive=lambda thread: thread.is_alive)


def _unittest(unittest: Any, is_old: IsOld) -> None:
    _add(
        unittest.TestCase,
        is_old,
        assert_=lambda case: case.assertTrue,
        assertEquals=lambda case: case.assertEqual,
        assertNotEquals=lambda case: case.assertNotEqual,
        assertAlmostEquals=lambda case: case.assertAlmostEqual,
        assertItemsEqual=lambda case: case.assertCountEqual,
        assertRaisesRegexp=lambda case: case.assertRaisesRegex,
        assertRegexpMatches=lambda case: case.assertRegex,
    )


def _h5py(h5py: Any, is_old: IsOld) -> None:
    """Before h5py 3, an attribute that was written as bytes came back as bytes. Keras 2 decodes them all."""
    import numpy as np

    class Empty(np.ndarray):
        """What an empty list comes back as. It was false until NumPy 2.2, and Keras 2 tests it."""

        def __bool__(self) -> bool:
            return False

    _add(h5py.Dataset, is_old, value=lambda dataset: dataset[()])
    read = h5py.AttributeManager.__getitem__

    @functools.wraps(read)
    def read_as_written(self: Any, name: str) -> Any:
        value = read(self, name)
        if np.shape(value) == (0,) and is_old(sys._getframe(1)):
            return value.view(Empty)
        text = h5py.check_string_dtype(self.get_id(name).dtype)
        if text is None or text.encoding != "ascii" or text.length or not is_old(sys._getframe(1)):
            return value
        encoded = np.frompyfunc(lambda it: it.encode("utf-8", "surrogateescape"), 1, 1)(np.asarray(value, object))
        return encoded.astype(bytes) if np.ndim(encoded) else encoded

    if h5py.version.version_tuple.major >= 3:
        h5py.AttributeManager.__getitem__ = read_as_written


_pending: Dict[str, Callable[[Any, IsOld], None]] = {
    "h5py": _h5py,
    "numpy": _numpy,
    "pandas": _pandas,
    "scipy.sparse": _sparse,
    "threading": _threading,
    "unittest": _unittest,
}
PACKAGES = frozenset(module.partition(".")[0] for module in _pending)
