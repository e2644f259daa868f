"""The names outside TensorFlow that old code expects.

A target is "module" or "module:attribute"; one that begins with a dot lies in this package.
"""

from typing import Dict


def _moved(old_module: str, new_module: str, names: str) -> Dict[str, str]:
    """Rows for names that went to another module; "old=new" renames one as well."""
    return {f"{old_module}.{it.split('=')[0]}": f"{new_module}:{it.split('=')[-1]}" for it in names.split()}


#: Used only where the installed module lacks the name.
REMOVED = {
    **_moved("numpy", "builtins", "bool complex float int object str long=int unicode=str"),
    **_moved(
        "numpy",
        "numpy",
        """NaN=nan NAN=nan Inf=inf Infinity=inf infty=inf PINF=inf float_=float64 complex_=complex128
        cfloat=complex128 singlecomplex=complex64 longfloat=longdouble unicode_=str_ string_=bytes_ bool8=bool_
        int0=intp uint0=uintp object0=object_ product=prod cumproduct=cumprod alltrue=all sometrue=any
        round_=round mat=asmatrix row_stack=vstack trapz=trapezoid typeDict=sctypeDict rank=ndim""",
    ),
    **_moved("numpy", "numpy.exceptions", "AxisError ComplexWarning RankWarning VisibleDeprecationWarning"),
    **_moved("numpy", ".arrays", "NINF NZERO PZERO alen asfarray asscalar cast in1d msort"),
    **_moved("numpy", "pickle", "loads"),
    "numpy.math": "math",
    "numpy.warnings": "warnings",
    "numpy.lib.pad": "numpy:pad",
    **_moved("scipy.misc", ".images", "bytescale fromimage imfilter imread imresize imrotate imsave toimage"),
    **_moved("scipy.misc", "scipy.special", "comb factorial factorial2 logsumexp"),
    "scipy.ndimage.imread": ".images:imread",
    **_moved("scipy.signal", "scipy.signal.windows", "blackman boxcar gaussian hamming hann hanning=hann kaiser"),
    **_moved("scipy.integrate", "scipy.integrate", "simps=simpson trapz=trapezoid cumtrapz=cumulative_trapezoid"),
    "scipy.linalg.pinv2": "scipy.linalg:pinv",
    "PIL.Image.ANTIALIAS": "PIL.Image:LANCZOS",
    "sklearn.cross_validation.train_test_split": "sklearn.model_selection:train_test_split",
    "sklearn.externals.joblib": "joblib",
    **_moved(
        "collections",
        "collections.abc",
        """Callable Collection Container Generator Hashable ItemsView Iterable Iterator KeysView Mapping MappingView
        MutableMapping MutableSequence MutableSet Reversible Sequence Set Sized ValuesView""",
    ),
    **_moved("inspect", ".standard", "ArgSpec getargspec"),
    **_moved("imp", ".imp_functions", "PKG_DIRECTORY PY_SOURCE find_module load_module load_source"),
    "imp.new_module": "types:ModuleType",
    "imp.reload": "importlib:reload",
    "time.clock": "time:process_time",
    "fractions.gcd": ".standard:gcd",
    **_moved("base64", "base64", "decodestring=decodebytes encodestring=encodebytes"),
}

#: Used always: the name still exists, but refuses calls that it took then.
CHANGED = {
    **_moved("numpy", ".arrays", "array asarray dstack fromstring hstack linspace load reshape save stack vstack"),
    **_moved("numpy", ".arrays", "set_printoptions shape"),
    **_moved("random", ".standard", "randint sample"),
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

#: What Python 2 code finds besides, as `REMOVED` and `CHANGED`.
PYTHON2_REMOVED = {
    "sys.maxint": "sys:maxsize",
    "sys.setdefaultencoding": ".python2.library:setdefaultencoding",
    "os.getcwdu": "os:getcwd",
    **_moved("string", "string", "letters=ascii_letters lowercase=ascii_lowercase uppercase=ascii_uppercase"),
    **_moved("string", "builtins", "atof=float atoi=int"),
    **{f"string.{it}": f"builtins:str.{it}" for it in ("lower", "maketrans", "replace", "split", "strip", "upper")},
    "string.join": ".python2.library:join",
    **_moved("itertools", "builtins", "ifilter=filter imap=map izip=zip"),
    **_moved("itertools", "itertools", "ifilterfalse=filterfalse izip_longest=zip_longest"),
    **_moved("operator", ".python2.division", "div=divide"),
    **_moved("types", "builtins", "BooleanType=bool DictType=dict FloatType=float IntType=int ListType=list"),
    **_moved("types", "builtins", "LongType=int StringType=str TupleType=tuple UnicodeType=str"),
    **_moved("urllib", "urllib.request", "urlopen urlretrieve"),
    **_moved("urllib", "urllib.parse", "quote quote_plus unquote urlencode"),
    **_moved("urllib2", "urllib.request", "Request build_opener install_opener urlopen"),
    **_moved("urllib2", "urllib.error", "HTTPError URLError"),
    **_moved("urlparse", "urllib.parse", "parse_qs urljoin urlparse urlsplit"),
    **_moved("commands", "subprocess", "getoutput getstatusoutput"),
    **_moved("StringIO", ".python2.library", "StringIO"),
    **_moved("cStringIO", ".python2.library", "StringIO"),
    **_moved("sets", "builtins", "Set=set ImmutableSet=frozenset"),
}
PYTHON2_CHANGED = {
    **_moved("pickle", ".python2.library", "dump load loads"),
    **_moved("csv", ".python2.files", "DictReader reader=csv_reader"),
    **_moved("os", ".python2.files", "fdopen=open_"),
}

#: Python 2 modules, and their names in `six.moves`.
PYTHON2_RENAMED = {
    "BaseHTTPServer": "BaseHTTPServer",
    "ConfigParser": "configparser",
    "HTMLParser": "html_parser",
    "Queue": "queue",
    "SimpleHTTPServer": "SimpleHTTPServer",
    "SocketServer": "socketserver",
    "Tkinter": "tkinter",
    "__builtin__": "builtins",
    "cPickle": "cPickle",
    "cookielib": "http_cookiejar",
    "copy_reg": "copyreg",
    "htmlentitydefs": "html_entities",
    "httplib": "http_client",
    "thread": "_thread",
    "xmlrpclib": "xmlrpc_client",
}
