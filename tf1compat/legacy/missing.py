"""The error for a name that the legacy namespace lacks."""

from tf1compat.errors import MissingNameError


def missing_name(path: str) -> MissingNameError:
    return MissingNameError(f"tensorflow.{path} does not exist")
