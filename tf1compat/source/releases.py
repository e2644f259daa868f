"""Which release of a library old code needs, by the name under which it is imported.

`tf1compat setup` installs a package only if it is listed here, or the project declares it.
"""

import sys
from pathlib import Path
from typing import Dict, NamedTuple, Optional, Tuple

#: The folder of an environment that holds its old libraries. Only programs under tf1compat see it, so an old Keras
#: does not replace the one that TensorFlow needs.
FOLDER = "tf1compat-libraries"


class OldLibrary(NamedTuple):
    """A library that was built on TensorFlow 1, or whose interface has changed past bridging."""

    distribution: str
    #: The releases to choose from, the likeliest first.
    releases: Tuple[str, ...]
    #: The first release that old code cannot use.
    too_new: str
    #: What it needs besides TensorFlow, by import name. It is installed without what its metadata asks for.
    needs: str = ""


OLD_LIBRARIES: Dict[str, OldLibrary] = {
    "edward": OldLibrary("edward", ("1.3.5",), "2"),
    "graph_nets": OldLibrary("graph-nets", ("1.0.5",), "1.1", "sonnet networkx"),
    "gym": OldLibrary("gym", ("0.17.3", "0.15.7", "0.12.5", "0.10.11"), "0.21", "cloudpickle pyglet requests scipy"),
    "keras": OldLibrary("keras", ("2.2.4", "2.1.6", "2.3.1", "1.2.2"), "2.4", "scipy yaml"),
    "pyglet": OldLibrary("pyglet", ("1.5.27",), "2"),
    "saliency": OldLibrary("saliency", ("0.0.5",), "0.1", "skimage"),
    "sonnet": OldLibrary("dm-sonnet", ("1.36",), "2", "contextlib2 semantic_version tensorflow_probability"),
    "stable_baselines": OldLibrary("stable-baselines", ("2.10.2",), "3", "cv2 gym joblib matplotlib pandas"),
    "tensorflow_hub": OldLibrary("tensorflow-hub", ("0.7.0",), "0.16"),
    "tensorflow_probability": OldLibrary("tensorflow-probability", ("0.8.0",), "0.9", "cloudpickle decorator"),
    "tensorlayer": OldLibrary("tensorlayer", ("1.11.1",), "2", "imageio lxml matplotlib requests skimage sklearn"),
    "tflearn": OldLibrary("tflearn", ("0.3.2",), "0.5", "scipy"),
}

#: What is installed as an old library only if the project pins such a release.
OLD_IF_PINNED = {"networkx": OldLibrary("networkx", ("1.11",), "2", "decorator")}

#: The other libraries, with the packages for each. A limit names the last releases that behave as old code
#: expects and still install today.
CURRENT_LIBRARIES: Dict[str, str] = {
    "Cython": "cython",
    "IPython": "ipython",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python-headless",
    "dateutil": "python-dateutil",
    "mpi4py": "mpi4py mpich",
    "networkx": "networkx<3",
    "pandas": "pandas<3",
    "progressbar": "progressbar2",
    "pyDOE": "pyDOE<0.4",
    "pylab": "matplotlib",
    "mpl_toolkits": "matplotlib",
    "scipy": "scipy<1.14" if sys.version_info < (3, 13) else "scipy",
    "semantic_version": "semantic-version",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
    **{name: name for name in ("click", "cloudpickle", "colorama", "contextlib2", "decorator", "dill", "easydict")},
    **{name: name for name in ("gensim", "imageio", "imgaug", "jieba", "joblib", "librosa", "lxml", "matplotlib")},
    **{
        name: name
        for name in ("mock", "moviepy", "nltk", "numba", "psutil", "pycocotools", "pydot", "regex", "requests")
    },
    **{name: name for name in ("seaborn", "sentencepiece", "tabulate", "tensorboard", "termcolor", "toposort")},
}


def use_old_libraries() -> None:
    """Put this environment's old libraries before its other packages."""
    folder = Path(sys.prefix, FOLDER)
    if folder.is_dir() and str(folder) not in sys.path:
        is_installed = (Path(entry).name in ("site-packages", "dist-packages") for entry in sys.path)
        sys.path.insert(next((index for index, found in enumerate(is_installed) if found), len(sys.path)), str(folder))


def complaint_about(package: str, installed: Optional[str]) -> Optional[str]:
    """Return what is wrong if an old library is too new or, where `installed` is None, missing."""
    from packaging.version import Version

    library = OLD_LIBRARIES.get(package)
    if library is None or (installed and Version(installed) < Version(library.too_new)):
        return None
    state = f"{installed} is installed" if installed else "none is installed"
    return (
        f"old code needs a release of {library.distribution} before {library.too_new}, and {state}. "
        "`tf1compat setup` builds an environment that has it."
    )
