"""What old code sees as `tensorflow`: tables of names, and the code behind the names that TensorFlow lost or changed.

The namespace is published as `tf1compat.v1`. Importing any part of this package registers all its rows and patches.
"""

import sys

from tf1compat import patching
from tf1compat.legacy.pickled_paths import PickledPathFinder
from tf1compat.legacy.registry import import_all

for _folder in ("api", "api.core", "api.image", "api.nn", "op_gradients", "saved_files"):
    import_all(f"{__name__}.{_folder}")

patching.add_finder(
    PickledPathFinder(),
    position=len(sys.meta_path),
    when="a module of tf1compat.legacy is not found",
    why="Pickles name the modules in which our classes were when they were written.",
)
