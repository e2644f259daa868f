"""`tf.flags` as in 1.15, which also takes what only the flags before absl allowed."""

import functools
import sys
from typing import Any, Dict, List, Optional, Sequence

from absl import flags

from tf1compat import locations
from tf1compat._tf import v1
from tf1compat.aliases import Function
from tf1compat.errors import KnownDifferenceWarning
from tf1compat.proxies import WriteThroughDict
from tf1compat.signatures import OldSignature

__all__ = ["FLAGS", "DEFINE_bool", "DEFINE_boolean", "DEFINE_float", "DEFINE_integer", "DEFINE_string"]

_DEFINE = OldSignature("name default help", {"flag_name": "name", "default_value": "default", "docstring": "help"})
_ABSL = flags.FLAGS
_SERIALIZER: Any = flags.ArgumentSerializer()

_defined: List[str] = []
_parsed_the_old_way = False


def _parse_flags(args: Optional[Sequence[str]] = None) -> List[str]:
    global _parsed_the_old_way
    _parsed_the_old_way = True
    return _ABSL(sys.argv if args is None else [*sys.argv[:1], *args], known_only=True)[1:]


def _parse_on_first_use() -> None:
    if not _ABSL.is_parsed():
        unknown = [word for word in _ABSL(sys.argv, known_only=True)[1:] if word.startswith("-")]
        if unknown:
            message = f"tf.flags ignores {' '.join(unknown)}, as it did until 1.4: no such flag is defined"
            locations.warn(KnownDifferenceWarning(message))


def _own_values() -> Dict[str, Any]:
    """Return the program's flags, without the dozens that absl and TensorFlow define for themselves."""
    return WriteThroughDict({name: _ABSL[name].value for name in _defined if name in _ABSL}, _assign)


def _assign(name: str, value: Any) -> None:
    if name == "__flags":
        _own_values().update(value)
    elif name == "__parsed":
        if value:
            _ABSL.mark_as_parsed()
    else:
        if name not in _ABSL:
            flags.DEFINE(flags.ArgumentParser(), name, None, "Set by the program.", serializer=_SERIALIZER)
            _defined.append(name)
        setattr(_ABSL, name, value)


class _Flags:
    """Stands in for absl's one set of flags."""

    def __getattribute__(self, name: str) -> Any:
        if name == "_parse_flags":
            return _parse_flags
        if name == "__parsed":
            return _ABSL.is_parsed()
        if name == "__dict__":
            members = {"__wrapped": _ABSL, "__flags": _own_values(), "__parsed": _ABSL.is_parsed()}
            return WriteThroughDict(members, _assign)
        # Since 1.5 this has held absl's objects, but then `_parse_flags` was gone.
        if name == "__flags" and _parsed_the_old_way:
            return _own_values()
        if name in _ABSL:
            _parse_on_first_use()
        return getattr(_ABSL, name)

    __setattr__: Any = staticmethod(_assign)
    # Python looks these up in the class, where `__getattribute__` cannot pass them on.
    __delattr__: Any = _ABSL.__delattr__
    __getitem__, __setitem__ = _ABSL.__getitem__, _ABSL.__setitem__
    __iter__, __len__, __call__ = _ABSL.__iter__, _ABSL.__len__, _ABSL.__call__
    __dir__, __str__ = _ABSL.__dir__, _ABSL.__str__


FLAGS = _Flags()


def _taking_any_default(define: Function) -> Function:
    """Let `define` take any default, as argparse did. `DEFINE_integer("limit", np.inf, ...)` is common."""

    @functools.wraps(define)
    def lenient(*args: Any, **kwargs: Any) -> Any:
        given = _DEFINE.keywords(args[:3], kwargs)
        name, default, help = given.pop("name"), given.pop("default"), given.pop("help")
        try:
            holder = define(name, default, help, *args[3:], **given)
        except flags.IllegalFlagValueError:
            if args[3:] or given or isinstance(default, str):
                raise
            holder = define(name, None, help)
            _ABSL[name].default = _ABSL[name].value = default
        _defined.append(name)
        return holder

    return lenient


DEFINE_string = _taking_any_default(v1.flags.DEFINE_string)
DEFINE_integer = _taking_any_default(v1.flags.DEFINE_integer)
DEFINE_float = _taking_any_default(v1.flags.DEFINE_float)
DEFINE_bool = DEFINE_boolean = _taking_any_default(v1.flags.DEFINE_boolean)

# So that absl files each flag under the program's module, which is what --help lists.
flags.disclaim_key_flags()
