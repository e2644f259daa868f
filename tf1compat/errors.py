"""The errors and warnings that tf1compat raises."""

import errno


class Tf1compatError(Exception):
    """Base of our errors. The message alone tells the user what to do."""


class UsageError(Tf1compatError, ValueError):
    """An argument, option or file that the user gave cannot be used."""


class InstallationError(Tf1compatError, ImportError):
    """TensorFlow, or a library that a feature stands on, is missing or of a version we cannot use."""


class MissingLibraryError(InstallationError, ModuleNotFoundError):
    """Old code imports a library that is missing, or too new for it."""


class UnsupportedError(Tf1compatError, NotImplementedError):
    """Old code asks for something that tf1compat does not do."""


class MissingNameError(Tf1compatError, AttributeError):
    """The legacy namespace lacks a name. It is an AttributeError so that `hasattr` probes still work."""


class GradientError(Tf1compatError, ValueError):
    """A custom gradient is ill-formed or cannot be computed."""


class Tf1compatWarning(UserWarning):
    """Base of our warnings; `--strict` turns all of them into errors."""


class IneffectiveOverrideWarning(Tf1compatWarning):
    """A `gradient_override_map` block changed no gradient."""


class KnownDifferenceWarning(Tf1compatWarning):
    """A result may differ from the one that the emulated version gave."""


class StopProgram(BaseException):
    """Raised into a program by a command that has seen enough. `except Exception` does not catch it."""


def first_line(error: BaseException) -> str:
    """Return the first line of an error's message, without the node that TensorFlow names in front of it."""
    lines = str(getattr(error, "message", error)).strip().splitlines()
    return lines[0].rpartition("}} ")[2][:300] if lines else type(error).__name__


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
