"""SciPy as it was in 1.2."""

from tf1compat.name_tables import moved
from tf1compat.old_libs.tables import LibraryTable, wrapping
from tf1compat.signatures import OldSignature

_IMAGE_MODULES = "filters interpolation measurements morphology"
_SPARSE_MODULES = "base construct coo csc csr dok lil"
_DISTANCES = "cityblock correlation cosine euclidean sqeuclidean"

TABLES = [
    LibraryTable(
        only_if_missing=True,
        names={
            **moved("scipy", "numpy.random", "rand randn"),
            **moved("scipy", "numpy.lib.scimath", "arccos arcsin arctanh log log10 log2 logn power sqrt"),
            **moved("scipy.misc", ".misc", "bytescale fromimage imfilter imread imresize imrotate imsave toimage"),
            **moved("scipy.misc", "scipy.special", "comb factorial factorial2 logsumexp"),
            **moved("scipy.signal", "scipy.signal.windows", "bartlett blackman blackmanharris boxcar gaussian hamming"),
            **moved("scipy.signal", "scipy.signal.windows", "hann hanning=hann kaiser triang tukey"),
            **moved("scipy.integrate", "scipy.integrate", "trapz=trapezoid cumtrapz=cumulative_trapezoid"),
            "scipy.integrate.simps": ".functions:simps",
            "scipy.linalg.pinv2": "scipy.linalg:pinv",
            "scipy.misc.derivative": ".functions:derivative",
            "scipy.ndimage.imread": ".misc:imread",
        },
        modules={
            **{f"scipy.ndimage.{name}": ["scipy.ndimage"] for name in _IMAGE_MODULES.split()},
            **{f"scipy.sparse.{name}": ["scipy.sparse"] for name in _SPARSE_MODULES.split()},
            "scipy": ["numpy"],
            "scipy.misc": [],
            "scipy.optimize.optimize": ["scipy.optimize"],
            "scipy.sparse.linalg.eigen": ["scipy.sparse.linalg"],
            "scipy.sparse.linalg.eigen.arpack": ["scipy.sparse.linalg"],
            "scipy.stats.stats": ["scipy.stats"],
        },
        attributes={
            "scipy.sparse:spmatrix.A": lambda matrix: matrix.toarray(),
            "scipy.sparse:spmatrix.H": lambda matrix: matrix.conj().T,
        },
        not_exported={
            "scipy": """cluster constants datasets differentiate fftpack integrate interpolate io linalg misc ndimage
                odr optimize signal sparse spatial special stats test"""
        },
    ),
    wrapping("scipy.linalg", "eigh", OldSignature(renamed={"eigvals": "subset_by_index"}), since="1.14"),
    wrapping("scipy.optimize", "minimize", ".functions:minimize", since="1.11"),
    wrapping("scipy.spatial.distance", _DISTANCES, ".functions:distance", since="1.9"),
    wrapping("scipy.special", "betainc", ".functions:betainc", since="1.15"),
    wrapping("scipy.stats", "mode", ".functions:mode", since="1.10"),
    wrapping("scipy.stats", "rankdata", ".functions:rankdata", since="1.10"),
]
