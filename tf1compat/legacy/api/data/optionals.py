"""The old names in `tf.data.experimental.Optional`."""

from operator import attrgetter

from tf1compat import patching
from tf1compat._tf import IS_TF1, tf

if not IS_TF1:
    _Optional, _WHEN = tf.data.experimental.Optional, "the old name is used, which is an error otherwise"
    patching.patch(
        _Optional, "none_from_structure", staticmethod(_Optional.empty), when=_WHEN, why="Today it is empty."
    )
    _spec = property(attrgetter("element_spec"))
    patching.patch(_Optional, "value_structure", _spec, when=_WHEN, why="Today it is element_spec.")
