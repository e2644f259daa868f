"""Importing TensorFlow: without Keras, and with a clear message when it cannot be used."""

import importlib
import sys
from typing import Any

from tf1compat.errors import InstallationError

_SUPPORTED = "TensorFlow 2.15 or later, or 1.15"


class _WithoutKeras:
    """An import finder that refuses Keras.

    TensorFlow 2 imports Keras as it loads, only to have it register its optimizers early, and
    carries on if that fails. It is about 40% of the import time, and `tf.keras` loads on demand anyway.
    """

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name in ("keras.src", "tf_keras.src", "keras", "tf_keras") and _imported_by_tensorflow_root():
            raise ImportError(f"{name} is loaded on first use")


def _imported_by_tensorflow_root() -> bool:
    frame: Any = sys._getframe(2)
    while frame.f_globals["__name__"].partition(".")[0] in ("importlib", "_frozen_importlib", "tf1compat"):
        frame = frame.f_back
    return frame.f_globals["__name__"] == "tensorflow"


def load_tensorflow() -> Any:
    finder = _WithoutKeras()
    sys.meta_path.insert(0, finder)
    try:
        tf = importlib.import_module("tensorflow")
    except ImportError as error:
        raise InstallationError(
            f"cannot import TensorFlow ({error}). tf1compat needs {_SUPPORTED}: pip install tensorflow"
        ) from None
    finally:
        sys.meta_path.remove(finder)

    found = getattr(tf, "__version__", "0.0")
    version = tuple(int(part) for part in found.split(".")[:2])
    if version != (1, 15) and not (2, 15) <= version < (3, 0):
        raise InstallationError(
            f"TensorFlow {found} is not supported. tf1compat needs {_SUPPORTED}: pip install --upgrade tensorflow"
        )
    numpy_version = sys.modules["numpy"].__version__
    if version >= (2, 22) and numpy_version.startswith("1."):  # Its metadata allows the pair, so pip may install it.
        raise InstallationError(
            f'TensorFlow {found} is built for NumPy 2 and crashes on NumPy {numpy_version}: pip install "numpy==2.1.*"'
        )
    return tf
