"""The methods that the classes of each library lost, or changed."""

import functools
import sys
from typing import Any, Callable, Dict, Iterable, Optional

from packaging.version import Version

from tf1compat.old_libs.descriptors import IsOld, add, change
from tf1compat.old_libs.wrappers import with_defaults


def restore_methods(is_old: IsOld) -> None:
    """Restore the methods of those `PACKAGES` that have been imported since the last call."""
    for package in list(_pending):
        module = sys.modules.get(package)
        if module is not None and not getattr(module.__spec__, "_initializing", False):
            _pending.pop(package)(module, is_old)


def _is_at_least(library: Any, version: str) -> bool:
    return Version(library.__version__).release >= Version(version).release


def _numpy(numpy: Any, is_old: IsOld) -> None:
    if not _is_at_least(numpy, "1.19"):
        return
    from tf1compat.old_libs.numpy import ordering, ragged, removed, results

    add(
        numpy.ndarray,
        is_old,
        itemset=lambda array: functools.partial(removed.itemset, array),
        newbyteorder=lambda array: lambda order="S": array.view(array.dtype.newbyteorder(order)),
        ptp=lambda array: functools.partial(numpy.ptp, array),
        tostring=lambda array: array.tobytes,
    )
    change(numpy.ndarray, is_old, argsort=ordering.arg_ordering, argpartition=ordering.arg_ordering)
    change(numpy.ndarray, is_old, partition=ordering.partition_in_place)
    change(numpy.random.RandomState, is_old, choice=ragged.taking_ragged, permutation=ragged.taking_ragged)
    for scalar in (numpy.float16, numpy.float32, numpy.float64):
        change(scalar, is_old, __round__=results.round_scalar)


def _sparse(sparse: Any, is_old: IsOld) -> None:
    add(sparse.spmatrix, is_old, A=lambda matrix: matrix.toarray(), H=lambda matrix: matrix.conj().T)


def _pandas(pandas: Any, is_old: IsOld) -> None:
    def as_matrix(table: Any, columns: Optional[Iterable[str]] = None) -> object:
        return (table if columns is None else table[list(columns)]).to_numpy(copy=True)  # A view is read-only.

    def replace(
        real: Callable[..., object], strings: object, pat: object, repl: object, *rest: object, **options: object
    ) -> object:
        """The pattern was a regular expression, unless it was a single character."""
        is_character = isinstance(pat, str) and len(pat) == 1 and not callable(repl)
        return with_defaults(regex=(6, not is_character))(real, strings, pat, repl, *rest, **options)

    for owner in (pandas.DataFrame, pandas.Series):
        add(owner, is_old, as_matrix=lambda table: functools.partial(as_matrix, table))
        add(owner, is_old, iteritems=lambda table: table.items)
    if _is_at_least(pandas, "2.0"):
        change(pandas.Series.str, is_old, replace=replace)


def _pillow(image_module: Any, is_old: IsOld) -> None:
    change(image_module.Image, is_old, resize=with_defaults(resample=(2, image_module.NEAREST)))


def _networkx(networkx: Any, is_old: IsOld) -> None:
    add(networkx.Graph, is_old, node=lambda graph: graph.nodes)


def _sklearn_cluster(cluster: Any, is_old: IsOld) -> None:
    change(cluster.KMeans, is_old, __init__=with_defaults(n_init=(3, 10)))
    change(cluster.MiniBatchKMeans, is_old, __init__=with_defaults(batch_size=(4, 100), n_init=(11, 3)))


def _sklearn_ensemble(ensemble: Any, is_old: IsOld) -> None:
    for forest in (ensemble.RandomForestClassifier, ensemble.RandomForestRegressor):
        change(forest, is_old, __init__=with_defaults(n_estimators=(1, 10)))


def _sklearn_model_selection(model_selection: Any, is_old: IsOld) -> None:
    for splitter in (model_selection.KFold, model_selection.StratifiedKFold):
        change(splitter, is_old, __init__=with_defaults(n_splits=(1, 3)))


def _sklearn_svm(svm: Any, is_old: IsOld) -> None:
    for machine in (svm.SVC, svm.SVR):
        change(machine, is_old, __init__=with_defaults(gamma=(4, "auto")))


def _threading(threading: Any, is_old: IsOld) -> None:
    add(threading.Thread, is_old, isAlive=lambda thread: thread.is_alive)


def _unittest(unittest: Any, is_old: IsOld) -> None:
    add(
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
    if not _is_at_least(h5py, "3.0"):
        return
    from tf1compat.old_libs import hdf5

    add(h5py.Dataset, is_old, value=hdf5.whole_dataset)
    change(h5py.Dataset, is_old, __getitem__=hdf5.read_dataset, __iter__=hdf5.iterate_dataset)
    change(h5py.AttributeManager, is_old, __getitem__=hdf5.read_attribute, get=hdf5.read_attribute)
    change(h5py.AttributeManager, is_old, items=hdf5.attribute_items, values=hdf5.attribute_values)


_pending: Dict[str, Callable[[Any, IsOld], None]] = {
    "PIL.Image": _pillow,
    "h5py": _h5py,
    "networkx": _networkx,
    "numpy": _numpy,
    "pandas": _pandas,
    "scipy.sparse": _sparse,
    "sklearn.cluster": _sklearn_cluster,
    "sklearn.ensemble": _sklearn_ensemble,
    "sklearn.model_selection": _sklearn_model_selection,
    "sklearn.svm": _sklearn_svm,
    "threading": _threading,
    "unittest": _unittest,
}
PACKAGES = frozenset(module.partition(".")[0] for module in _pending)
