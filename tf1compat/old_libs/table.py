"""The names outside TensorFlow that old code expects.

A target is "module" or "module:attribute"; one that begins with a dot lies in this package.
"""

from typing import Dict, List, NamedTuple, Union

from tf1compat.old_libs.wrappers import Wrapper, with_defaults, with_keywords


def moved(old_module: str, new_module: str, names: str) -> Dict[str, str]:
    """Rows for names that went to another module; "old=new" renames one as well."""
    return {f"{old_module}.{name.split('=')[0]}": f"{new_module}:{name.split('=')[-1]}" for name in names.split()}


class Wrapping(NamedTuple):
    path: str
    #: The first version of the library that needs the wrapper.
    since: str
    #: A wrapper or its target. A target that ends in a colon is completed by the function's own name.
    wrapper: Union[str, Wrapper]


def wrapped(module: str, names: str, since: str, wrapper: Union[str, Wrapper]) -> List[Wrapping]:
    return [Wrapping(f"{module}.{name}", since, wrapper) for name in names.split()]


#: Used only where the installed module lacks the name.
REMOVED = {
    **moved("numpy", "builtins", "complex float int object str unicode=str"),
    **moved(
        "numpy",
        "numpy",
        """NaN=nan NAN=nan Inf=inf Infinity=inf infty=inf PINF=inf float_=float64 complex_=complex128
        cfloat=complex128 singlecomplex=complex64 longfloat=longdouble unicode_=str_ string_=bytes_ bool8=bool_
        int0=intp uint0=uintp object0=object_ product=prod cumproduct=cumprod alltrue=all sometrue=any
        round_=round mat=asmatrix row_stack=vstack trapz=trapezoid typeDict=sctypeDict rank=ndim""",
    ),
    **moved("numpy", "numpy.exceptions", "AxisError ComplexWarning RankWarning VisibleDeprecationWarning"),
    **moved("numpy", ".numpy.removed", "NINF NZERO PZERO alen asfarray asscalar cast in1d msort"),
    **moved("numpy", "pickle", "loads"),
    "numpy.math": "math",
    "numpy.warnings": "warnings",
    "numpy.lib.pad": "numpy:pad",
    "numpy.core.umath_tests.inner1d": ".numpy.removed:inner1d",
    **moved("scipy", "numpy.random", "rand randn"),
    **moved("scipy", "numpy.lib.scimath", "arccos arcsin arctanh log log10 log2 logn power sqrt"),
    **moved("scipy.misc", ".images", "bytescale fromimage imfilter imread imresize imrotate imsave toimage"),
    **moved("scipy.misc", "scipy.special", "comb factorial factorial2 logsumexp"),
    "scipy.ndimage.imread": ".images:imread",
    **moved("scipy.signal", "scipy.signal.windows", "bartlett blackman blackmanharris boxcar gaussian hamming"),
    **moved("scipy.signal", "scipy.signal.windows", "hann hanning=hann kaiser triang tukey"),
    **moved("scipy.integrate", "scipy.integrate", "trapz=trapezoid cumtrapz=cumulative_trapezoid"),
    "scipy.integrate.simps": ".scientific:simps",
    "scipy.linalg.pinv2": "scipy.linalg:pinv",
    **moved("PIL.Image", "PIL.Image", "ANTIALIAS=LANCZOS CUBIC=BICUBIC LINEAR=BILINEAR"),
    **moved("networkx", ".graphs", "to_numpy_matrix to_scipy_sparse_matrix"),
    "networkx.from_numpy_matrix": "networkx:from_numpy_array",
    "networkx.from_scipy_sparse_matrix": "networkx:from_scipy_sparse_array",
    "sklearn.cross_validation.train_test_split": "sklearn.model_selection:train_test_split",
    "sklearn.externals.joblib": "joblib",
    **moved(
        "collections",
        "collections.abc",
        """Callable Collection Container Generator Hashable ItemsView Iterable Iterator KeysView Mapping MappingView
        MutableMapping MutableSequence MutableSet Reversible Sequence Set Sized ValuesView""",
    ),
    **moved("inspect", ".standard", "ArgSpec getargspec"),
    **moved("imp", ".imp_functions", "PKG_DIRECTORY PY_SOURCE find_module load_module load_source"),
    "imp.new_module": "types:ModuleType",
    "imp.reload": "importlib:reload",
    "time.clock": "time:process_time",
    "fractions.gcd": ".standard:gcd",
    **moved("base64", "base64", "decodestring=decodebytes encodestring=encodebytes"),
}

#: Used always, in place of what the installed module has under the name.
CHANGED = {
    **moved("numpy", "builtins", "bool long=int"),
    **moved("warnings", ".filters", "filterwarnings simplefilter"),
}

#: Functions that still exist, but refuse calls that they took or give other results. Earlier rows lie further inside.
WRAPPED = [
    *wrapped("numpy", "load", "1.16.3", ".numpy.loading:"),
    *wrapped("numpy", "set_printoptions", "1.16", ".numpy.calls:"),
    *wrapped("numpy", "expand_dims", "1.18", ".numpy.calls:"),
    *wrapped("numpy", "linspace", "1.20", ".numpy.results:"),
    *wrapped("numpy", "geomspace linspace logspace", "1.18", ".numpy.results:spaced"),
    *wrapped("numpy", "delete issubdtype", "1.19", ".numpy.calls:"),
    *wrapped("numpy", "unravel_index", "1.21", with_keywords(dims="shape")),
    *wrapped("numpy", "genfromtxt loadtxt", "1.23", ".numpy.text:"),
    *wrapped("numpy", "histogram", "1.24", ".numpy.calls:"),
    *wrapped("numpy", "histogram2d histogramdd", "1.24", with_keywords(normed="density")),
    *wrapped("numpy", "unique", "1.24", ".numpy.results:"),
    *wrapped("numpy", "argpartition argsort", "1.25", ".numpy.ordering:arg_ordering"),
    *wrapped("numpy", "partition", "2.0", ".numpy.ordering:"),
    *wrapped("numpy", "array reshape", "2.0", ".numpy.calls:"),
    *wrapped("numpy", "ceil fix floor trunc", "2.1", ".numpy.results:giving_floats"),
    *wrapped("numpy", "fromstring", "2.3", ".numpy.text:"),
    *wrapped("numpy", "percentile quantile", "1.22", ".numpy.results:percentile"),
    *wrapped("numpy", "percentile quantile nanpercentile", "2.4", with_keywords(interpolation="method")),
    *wrapped("numpy.linalg", "solve", "2.0", ".numpy.calls:"),
    *wrapped("numpy.linalg", "lstsq", "2.0", with_defaults(rcond=(2, -1))),
    *wrapped(
        "numpy.fft",
        "fft fft2 fftn hfft ifft ifft2 ifftn ihfft irfft irfft2 irfftn rfft rfft2 rfftn",
        "2.0",
        ".numpy.results:in_double_precision",
    ),
    *wrapped(
        "numpy",
        """abs absolute add all amax amin any append argmax argmin argsort around array array_split asanyarray asarray
        ascontiguousarray atleast_1d atleast_2d average clip compress copy cumsum delete diff divide dot empty_like
        expand_dims flip flipud insert max mean median min multiply ndim negative ones_like power prod ravel repeat
        reshape resize roll shape size sort split square squeeze std subtract sum swapaxes take tile transpose
        true_divide unique var where zeros_like""",
        "1.24",
        ".numpy.ragged:taking_ragged",
    ),
    *wrapped("numpy.random", "choice permutation", "1.24", ".numpy.ragged:taking_ragged"),
    *wrapped("numpy", "array_equal save savetxt savez savez_compressed", "1.24", ".numpy.ragged:converting_first"),
    *wrapped("numpy", "column_stack concatenate dstack hstack row_stack stack vstack", "1.24", ".numpy.ragged:joining"),
    *wrapped("scipy.optimize", "minimize", "1.11", ".scientific:"),
    *wrapped(
        "scipy.spatial.distance", "cityblock correlation cosine euclidean sqeuclidean", "1.9", ".scientific:distance"
    ),
    *wrapped("scipy.stats", "mode rankdata", "1.10", ".scientific:"),
    *wrapped("scipy.linalg", "eigh", "1.14", ".scientific:"),
    *wrapped(
        "networkx",
        "adjacency_matrix incidence_matrix laplacian_matrix normalized_laplacian_matrix",
        "3.0",
        ".graphs:as_sparse_matrix",
    ),
    *wrapped("pandas", "get_dummies", "2.0", with_defaults(dtype=(7, "uint8"))),
    *wrapped("sklearn.model_selection", "cross_val_predict cross_val_score", "0.22", with_defaults(cv=(5, 3))),
    *[
        Wrapping(f"{module}.{score}_mutual_info_score", "0.22", with_defaults(average_method=(2, average)))
        for module in ("sklearn.metrics", "sklearn.metrics.cluster")
        for score, average in (("adjusted", "max"), ("normalized", "geometric"))
    ],
    *wrapped("random", "sample", "3.11", ".standard:"),
    *wrapped("random", "randint", "3.12", ".standard:"),
    *wrapped("yaml", "load load_all", "6.0", ".standard:load_yaml"),
]

#: Names that `from module import *` did not bind. It would replace Python's own, or those of an earlier import.
NOT_EXPORTED = {
    "numpy": """abs acos acosh asin asinh astype atan atan2 atanh bool complex concat core dtypes exceptions float
        int lib long max min object pow round str strings test testing typing unicode unstack warnings""",
    "pylab": "abs bool bytes concat long max min pow round",
    "scipy": """cluster constants datasets differentiate fftpack integrate interpolate io linalg misc ndimage odr
        optimize signal sparse spatial special stats test""",
}

#: Modules whose names, where they are gone or the module is, are found in another.
MERGED = {
    "pylab": "numpy",
    "scipy": "numpy",
    **{f"scipy.ndimage.{name}": "scipy.ndimage" for name in ("filters", "interpolation", "measurements", "morphology")},
    **{f"scipy.sparse.{name}": "scipy.sparse" for name in ("base", "construct", "coo", "csc", "csr", "dok", "lil")},
    "scipy.sparse.linalg.eigen": "scipy.sparse.linalg",
    "scipy.sparse.linalg.eigen.arpack": "scipy.sparse.linalg",
    "scipy.stats.stats": "scipy.stats",
    "scipy.optimize.optimize": "scipy.optimize",
    **{f"numpy.lib.{name}": "numpy" for name in ("arraypad", "arraysetops", "function_base", "index_tricks")},
    **{f"numpy.lib.{name}": "numpy" for name in ("shape_base", "type_check")},
    "numpy.testing.utils": "numpy.testing",
}
