"""The names outside TensorFlow that old code expects.

A target is "module" or "module:attribute"; one that begins with a dot lies in this package.
"""

from typing import Dict


def moved(old_module: str, new_module: str, names: str) -> Dict[str, str]:
    """Rows for names that went to another module; "old=new" renames one as well."""
    return {f"{old_module}.{it.split('=')[0]}": f"{new_module}:{it.split('=')[-1]}" for it in names.split()}


#: Used only where the installed module lacks the name.
REMOVED = {
    **moved("numpy", "builtins", "bool complex float int object str long=int unicode=str"),
    **moved(
        "numpy",
        "numpy",
        """NaN=nan NAN=nan Inf=inf Infinity=inf infty=inf PINF=inf float_=float64 complex_=complex128
        cfloat=complex128 singlecomplex=complex64 longfloat=longdouble unicode_=str_ string_=bytes_ bool8=bool_
        int0=intp uint0=uintp object0=object_ product=prod cumproduct=cumprod alltrue=all sometrue=any
        round_=round mat=asmatrix row_stack=vstack trapz=trapezoid typeDict=sctypeDict rank=ndim""",
    ),
    **moved("numpy", "numpy.exceptions", "AxisError ComplexWarning RankWarning VisibleDeprecationWarning"),
    **moved("numpy", ".arrays", "NINF NZERO PZERO alen asfarray asscalar cast in1d msort"),
    **moved("numpy", "pickle", "loads"),
    "numpy.math": "math",
    "numpy.warnings": "warnings",
    "numpy.lib.pad": "numpy:pad",
    **moved("scipy.misc", ".images", "bytescale fromimage imfilter imread imresize imrotate imsave toimage"),
    **moved("scipy.misc", "scipy.special", "comb factorial factorial2 logsumexp"),
    "scipy.ndimage.imread": ".images:imread",
    **moved("scipy.signal", "scipy.signal.windows", "blackman boxcar gaussian hamming hann hanning=hann kaiser"),
    **moved("scipy.integrate", "scipy.integrate", "simps=simpson trapz=trapezoid cumtrapz=cumulative_trapezoid"),
    "scipy.linalg.pinv2": "scipy.linalg:pinv",
    "PIL.Image.ANTIALIAS": "PIL.Image:LANCZOS",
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

#: Used always: the name still exists, but refuses calls that it took then.
CHANGED = {
    **moved("numpy", ".arrays", "array asarray dstack fromstring hstack linspace load reshape save stack vstack"),
    **moved("numpy", ".arrays", "set_printoptions shape"),
    **moved("random", ".standard", "randint sample"),
    **moved("warnings", ".filters", "filterwarnings simplefilter"),
    "yaml.load": ".standard:load_yaml",
}

#: Modules whose names, where they are gone or the module is, are found in another.
MERGED = {
    "scipy": "numpy",
    **{f"scipy.ndimage.{it}": "scipy.ndimage" for it in ("filters", "interpolation", "measurements", "morphology")},
    **{f"scipy.sparse.{it}": "scipy.sparse" for it in ("base", "construct", "coo", "csc", "csr", "dok", "lil")},
    "scipy.sparse.linalg.eigen": "scipy.sparse.linalg",
    "scipy.sparse.linalg.eigen.arpack": "scipy.sparse.linalg",
    "scipy.stats.stats": "scipy.stats",
    "scipy.optimize.optimize": "scipy.optimize",
    **{f"numpy.lib.{it}": "numpy" for it in ("arraysetops", "function_base", "shape_base", "type_check")},
}
