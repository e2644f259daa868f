"""`HParams`: a set of typed hyperparameters that command-line text or JSON can override."""

import json
import numbers
import re
from typing import Any, Dict, Mapping, Optional, Tuple

from tf1compat.errors import UnsupportedError

_TARGET = r"(?P<name>[a-zA-Z][\w.]*)(?:\[\s*(?P<index>\d+)\s*\])?"
_CLAUSE = re.compile(_TARGET + r"\s*=\s*(?:(?P<one>[^,\[]*)|\[(?P<many>[^\]]*)\])(?:,\s*|$)")
_TRUTH = {"true": True, "True": True, "false": False, "False": False}

#: The value of a hyperparameter: usually a number, a string, a bool or a list of one of them.
Value = Any


def parse_values(values: str, type_map: Mapping[str, type], ignore_unknown: bool = False) -> Dict[str, Value]:
    """Read "a=1,b=[2,3],c[0]=4" as {"a": 1, "b": [2, 3], "c": {0: 4}}."""
    parsed: Dict[str, Value] = {}
    rest = values
    while rest:
        clause = _CLAUSE.match(rest)
        if clause is None:
            raise ValueError(f"Malformed hyperparameter value: {rest}")
        rest = rest[clause.end() :]
        name, index, one, many = clause.groups()
        if name not in type_map:
            if ignore_unknown:
                continue
            raise ValueError(f"Unknown hyperparameter type for {name}")
        if many is None:
            value = _read(name, type_map[name], one)
        elif index is None:
            value = [_read(name, type_map[name], text) for text in re.findall("[^ ,]+", many)]
        else:
            raise ValueError(f"{name}[{index}] is one element, so it cannot be given a list")
        holder: dict = parsed if index is None else parsed.setdefault(name, {})
        key = name if index is None else int(index)
        if not isinstance(holder, dict) or key in holder:
            raise ValueError(f"{name} is assigned more than once in {values!r}")
        holder[key] = value
    return parsed


def _read(name: str, value_type: type, text: str) -> Value:
    try:
        if value_type is bool:
            return _TRUTH[text] if text in _TRUTH else bool(int(text))
        return value_type(text)
    except ValueError:
        raise ValueError(f"hyperparameter {name} is of type {value_type.__name__}, which {text!r} is not") from None


def _convert(name: str, value_type: type, value: Value) -> Value:
    """Convert `value` to `value_type`, unless that would change its meaning, as 1.5 to 1 or True to 1.0 would."""
    if type(value) is value_type or value_type is type(None):
        return value
    families: Tuple[Any, ...] = ((str, bytes), numbers.Integral, numbers.Number)
    leaves_family = any(issubclass(value_type, family) and not isinstance(value, family) for family in families)
    if leaves_family or issubclass(value_type, bool) != isinstance(value, bool):
        raise ValueError(f"hyperparameter {name} is of type {value_type.__name__}, which {value!r} is not")
    return value_type(value)


class HParams:
    """Hyperparameters, each of which is an attribute and keeps the type of its first value."""

    def __init__(self, hparam_def: object = None, model_structure: object = None, **kwargs: Any) -> None:
        if hparam_def:
            _refuse_proto()
        # Old subclasses and pickles rely on these two attribute names.
        self._hparam_types: Dict[str, Tuple[type, bool]] = {}
        self._model_structure = model_structure
        for name, value in kwargs.items():
            self.add_hparam(name, value)

    def add_hparam(self, name: str, value: Value) -> None:
        if getattr(self, name, None) is not None:
            raise ValueError(f"Hyperparameter name is reserved: {name}")
        is_list = isinstance(value, (list, tuple))
        if is_list and not value:
            raise ValueError(f"hyperparameter {name} cannot start as an empty list, which shows no type")
        self._hparam_types[name] = (type(value[0] if is_list else value), is_list)
        setattr(self, name, value)

    def set_hparam(self, name: str, value: Value) -> None:
        setattr(self, name, self._checked(name, value))

    def del_hparam(self, name: str) -> None:
        if hasattr(self, name):
            del self._hparam_types[name]
            delattr(self, name)

    def get(self, key: str, default: Value = None) -> Value:
        if key not in self:
            return default
        if default is not None:
            self._checked(key, default)
        return getattr(self, key)

    def values(self) -> Dict[str, Value]:
        return {name: getattr(self, name) for name in self._hparam_types}

    def override_from_dict(self, values_dict: Mapping[str, Value]) -> "HParams":
        for name, value in values_dict.items():
            self.set_hparam(name, value)
        return self

    def set_from_map(self, values_map: Mapping[str, Value]) -> "HParams":
        return self.override_from_dict(values_map)

    def parse(self, values: str) -> "HParams":
        type_map = {name: value_type for name, (value_type, _) in self._hparam_types.items()}
        return self.override_from_dict(parse_values(values, type_map))

    def parse_json(self, values_json: str) -> "HParams":
        return self.override_from_dict(json.loads(values_json))

    def to_json(
        self, indent: Optional[int] = None, separators: Optional[Tuple[str, str]] = None, sort_keys: bool = False
    ) -> str:
        return json.dumps(self.values(), indent=indent, separators=separators, sort_keys=sort_keys)

    def get_model_structure(self) -> object:
        return self._model_structure

    def set_model_structure(self, model_structure: object) -> None:
        self._model_structure = model_structure

    def to_proto(self, export_scope: Optional[str] = None) -> None:
        _refuse_proto()

    @staticmethod
    def from_proto(hparam_def: object, import_scope: Optional[str] = None) -> None:
        _refuse_proto()

    def __contains__(self, key: str) -> bool:
        return key in self._hparam_types

    def __str__(self) -> str:
        return ",".join(f"{name}={value}" for name, value in self.values().items())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({sorted(self.values().items())})"

    def _checked(self, name: str, value: Value) -> Value:
        value_type, is_list = self._hparam_types[name]
        if is_list != isinstance(value, list):
            raise ValueError(f"hyperparameter {name} takes {'a list' if is_list else 'one value'}, not {value!r}")
        return [_convert(name, value_type, item) for item in value] if is_list else _convert(name, value_type, value)


def _refuse_proto() -> None:
    raise UnsupportedError("HParams cannot be read from or written to an HParamDef; use to_json() and parse_json()")
