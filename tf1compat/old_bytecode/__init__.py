"""Loading the functions that Python 2.7 to 3.7 stored with `marshal`, as Keras does for a `Lambda` layer."""

import marshal
import sys
from typing import Any

from tf1compat.errors import UnsupportedError
from tf1compat.old_bytecode import translation, unmarshalling


def loads(data: bytes) -> Any:
    """Do as `marshal.loads`, but translate the code of an old Python into this one's."""
    code = unmarshalling.old_code(data) if sys.version_info >= (3, 8) else None
    try:
        return marshal.loads(data) if code is None else translation.compiled(code)
    except (EOFError, ValueError, TypeError, SyntaxError) as error:
        layer = _layer_being_loaded()
        if layer is None:
            raise
        raise UnsupportedError(
            f"the function of the Lambda layer {layer!r} was stored as the bytecode of another Python, and cannot be "
            f"rebuilt ({error}). Build the model with the code that defined it, and call load_weights on this file."
        ) from None


def _layer_being_loaded() -> object:
    frame: Any = sys._getframe()
    while frame is not None:
        config = frame.f_locals.get("config")
        if isinstance(config, dict) and "function" in config:
            return config.get("name")
        frame = frame.f_back
    return None
