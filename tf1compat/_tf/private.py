"""The one way to reach a private name of TensorFlow or of a library that we bridge."""

from typing import Any

from tf1compat import targets
from tf1compat._tf import tf
from tf1compat.errors import InstallationError


def require(feature: str, *paths: str) -> Any:
    """Return the first of `paths` ("module" or "module:attribute.attribute") that exists.

    A leading dot stands for `tensorflow.python`.
    Pass literal strings: the contract test finds each call and checks it on every supported version.
    """
    full_paths = [targets.absolute(path, "tensorflow.python") for path in paths]
    for path in full_paths:
        try:
            return targets.load(path)
        except (ImportError, AttributeError) as error:
            reason = error
    raise InstallationError(
        f"{feature} cannot work on TensorFlow {tf.__version__}: it needs {full_paths[0]} ({reason}). "
        "Install a TensorFlow version that the README lists, or a newer tf1compat."
    )
