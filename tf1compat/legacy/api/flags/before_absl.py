"""`tf.flags` and `tf.app.run` as they were until 1.4."""

import argparse
import sys
from typing import Any, Callable, Iterable, List, Optional, Sequence, Set

_global_parser = argparse.ArgumentParser()
_required: Set[str] = set()


class _FlagValues:
    """The values, parsed from the command line on first use. Old code reads `__flags` and `__parsed` directly."""

    def __init__(self) -> None:
        vars(self).update({"__flags": {}, "__parsed": False})

    def _parse_flags(self, args: Optional[Sequence[str]] = None) -> List[str]:
        parsed, others = _global_parser.parse_known_args(args)
        vars(self)["__flags"].update(vars(parsed))
        vars(self)["__parsed"] = True
        for name in sorted(_required):
            if getattr(parsed, name, None) is None:
                raise AttributeError(f"Flag --{name} must be specified.")
        return others

    def __getattr__(self, name: str) -> Any:
        # A copy that is being unpickled has no values yet.
        values = _values(self) if vars(self) else {}
        if name not in values:
            raise AttributeError(name)
        return values[name]

    def __setattr__(self, name: str, value: object) -> None:
        _values(self)[name] = value


def _values(flags: _FlagValues) -> dict:
    if not vars(flags)["__parsed"]:
        flags._parse_flags()
    return vars(flags)["__flags"]


FLAGS = _FlagValues()


def _definer(value_type: type) -> Callable[[str, object, str], None]:
    def define(flag_name: str, default_value: object, docstring: str) -> None:
        _global_parser.add_argument(f"--{flag_name}", type=value_type, default=default_value, help=docstring)

    return define


DEFINE_string = _definer(str)
DEFINE_integer = _definer(int)
DEFINE_float = _definer(float)


def DEFINE_boolean(flag_name: str, default_value: object, docstring: str) -> None:
    """Define a flag that takes `--name`, `--noname`, `--name=false` and, unlike absl, `--name false`."""
    options: Any = dict(type=_truth, nargs="?", const=True)
    _global_parser.add_argument(f"--{flag_name}", default=default_value, help=docstring, **options)
    _global_parser.add_argument(f"--no{flag_name}", dest=flag_name.replace("-", "_"), action="store_false")


DEFINE_bool = DEFINE_boolean


def _truth(text: str) -> bool:
    return text.lower() in ("1", "t", "true")


def mark_flag_as_required(flag_name: str) -> None:
    _required.add(flag_name)


def mark_flags_as_required(flag_names: Iterable[str]) -> None:
    _required.update(flag_names)


def run(main: Optional[Callable[[List[str]], Any]] = None, argv: Optional[Sequence[str]] = None) -> None:
    others = FLAGS._parse_flags(argv[1:] if argv else None)
    sys.exit((main or sys.modules["__main__"].main)([*sys.argv[:1], *others]))
