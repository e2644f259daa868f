"""What old code sees as `tensorflow`: tables of names, and the code behind the names that TensorFlow lost.

The namespace is published as `tf1compat.v1`. Its implementation lives here instead, since a module
such as `contrib/` would otherwise shadow the legacy name `tf.contrib`.
"""

import sys

from tf1compat.legacy.pickled_paths import PickledPathFinder

sys.meta_path.append(PickledPathFinder())
