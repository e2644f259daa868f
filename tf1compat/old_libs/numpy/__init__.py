"""NumPy as it was in 1.16 to 1.18. A function in this folder whose first parameter is `real` is a wrapper."""

import operator

from tf1compat.name_tables import moved
from tf1compat.old_libs.tables import LibraryTable, wrapping
from tf1compat.signatures import OldSignature

_RENAMED = """NaN=nan NAN=nan Inf=inf Infinity=inf infty=inf PINF=inf float_=float64 complex_=complex128
    cfloat=complex128 singlecomplex=complex64 longfloat=longdouble unicode_=str_ string_=bytes_ bool8=bool_
    int0=intp uint0=uintp object0=object_ product=prod cumproduct=cumprod alltrue=all sometrue=any
    round_=round mat=asmatrix row_stack=vstack trapz=trapezoid typeDict=sctypeDict rank=ndim"""
_FOURIER_TRANSFORMS = "fft fft2 fftn hfft ifft ifft2 ifftn ihfft irfft irfft2 irfftn rfft rfft2 rfftn"
_TOOK_RAGGED_LISTS = """abs absolute add all amax amin any append argmax argmin argsort around array array_split
    asanyarray asarray ascontiguousarray atleast_1d atleast_2d average clip compress copy cumsum delete diff divide dot
    empty_like expand_dims flip flipud insert max mean median min multiply ndim negative ones_like power prod ravel
    repeat reshape resize roll shape size sort split square squeeze std subtract sum swapaxes take tile transpose
    true_divide unique var where zeros_like"""
_PRIVATE_NOW = "arraypad arraysetops function_base index_tricks shape_base type_check"

TABLES = [
    LibraryTable(
        only_if_missing=True,
        names={
            **moved("numpy", "builtins", "complex float int object str unicode=str"),
            **moved("numpy", "numpy", _RENAMED),
            **moved("numpy", "numpy.exceptions", "AxisError ComplexWarning RankWarning VisibleDeprecationWarning"),
            **moved("numpy", ".removed", "NINF NZERO PZERO alen asfarray asscalar cast in1d msort"),
            "numpy.loads": "pickle:loads",
            "numpy.math": "math",
            "numpy.warnings": "warnings",
            "numpy.lib.pad": "numpy:pad",
            "numpy.core.umath_tests.inner1d": ".removed:inner1d",
        },
    ),
    LibraryTable(
        names=moved("numpy", "builtins", "bool long=int"),
        modules={
            **{f"numpy.lib.{name}": ["numpy"] for name in _PRIVATE_NOW.split()},
            "numpy.core.umath_tests": [],
            "numpy.testing.utils": ["numpy.testing"],
            "pylab": ["numpy"],
        },
        not_exported={
            "numpy": """abs acos acosh asin asinh astype atan atan2 atanh bool complex concat core dtypes exceptions
                float int lib long max min object pow round str strings test testing typing unicode unstack warnings""",
            "pylab": "abs bool bytes concat long max min pow round",
        },
    ),
    LibraryTable(
        since="1.19",
        attributes={
            "numpy:ndarray.itemset": ".removed:itemset_of",
            "numpy:ndarray.newbyteorder": lambda array: lambda order="S": array.view(array.dtype.newbyteorder(order)),
            "numpy:ndarray.ptp": ".removed:ptp_of",
            "numpy:ndarray.tostring": operator.attrgetter("tobytes"),
        },
        methods={
            "numpy:ndarray.argpartition": ".ordering:arg_ordering",
            "numpy:ndarray.argsort": ".ordering:arg_ordering",
            "numpy:ndarray.partition": ".ordering:partition_in_place",
            "numpy:random.RandomState.choice": ".ragged:taking_ragged",
            "numpy:random.RandomState.permutation": ".ragged:taking_ragged",
            **{f"numpy:float{bits}.__round__": ".functions:round_scalar" for bits in (16, 32, 64)},
        },
    ),
    wrapping("numpy", "load", ".loading:load", since="1.16.3"),
    wrapping("numpy", "set_printoptions", ".functions:set_printoptions", since="1.16"),
    wrapping("numpy", "expand_dims", ".functions:expand_dims", since="1.18"),
    wrapping("numpy", "linspace", ".functions:linspace", since="1.20"),
    wrapping("numpy", "geomspace linspace logspace", ".functions:spaced", since="1.18"),
    wrapping("numpy", "delete", ".functions:delete", since="1.19"),
    wrapping("numpy", "issubdtype", ".functions:issubdtype", since="1.19"),
    wrapping("numpy", "unravel_index", OldSignature(renamed={"dims": "shape"}), since="1.21"),
    wrapping("numpy", "genfromtxt", ".functions:genfromtxt", since="1.23"),
    wrapping("numpy", "loadtxt", ".functions:loadtxt", since="1.23"),
    wrapping("numpy", "histogram", ".functions:histogram", since="1.24"),
    wrapping("numpy", "histogram2d histogramdd", OldSignature(renamed={"normed": "density"}), since="1.24"),
    wrapping("numpy", "unique", ".functions:unique", since="1.24"),
    wrapping("numpy", "argpartition argsort", ".ordering:arg_ordering", since="1.25"),
    wrapping("numpy", "partition", ".ordering:partition", since="2.0"),
    wrapping("numpy", "array", ".functions:array", since="2.0"),
    wrapping("numpy", "reshape", ".functions:reshape", since="2.0"),
    wrapping("numpy", "ceil fix floor trunc", ".functions:giving_floats", since="2.1"),
    wrapping("numpy", "fromstring", ".functions:fromstring", since="2.3"),
    wrapping("numpy", "percentile quantile", ".functions:percentile", since="1.22"),
    wrapping("numpy", "percentile quantile nanpercentile", OldSignature(renamed={"interpolation": "method"}), "2.4"),
    wrapping("numpy.linalg", "solve", ".functions:solve", since="2.0"),
    wrapping("numpy.linalg", "lstsq", OldSignature(defaults={"rcond": -1}), since="2.0"),
    wrapping("numpy.fft", _FOURIER_TRANSFORMS, ".functions:in_double_precision", since="2.0"),
    wrapping("numpy", _TOOK_RAGGED_LISTS, ".ragged:taking_ragged", since="1.24"),
    wrapping("numpy.random", "choice permutation", ".ragged:taking_ragged", since="1.24"),
    wrapping("numpy", "array_equal save savetxt savez savez_compressed", ".ragged:converting_first", since="1.24"),
    wrapping("numpy", "column_stack concatenate dstack hstack row_stack stack vstack", ".ragged:joining", since="1.24"),
]
