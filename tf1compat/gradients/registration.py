"""`RegisterGradient`, which refuses the names that the emulated version had taken, not those that are taken today."""

import sys
from types import CodeType
from typing import Callable, Dict, NamedTuple, Optional, Union

from tf1compat import locations, versions
from tf1compat._tf import gradient_registry
from tf1compat.aliases import Function
from tf1compat.errors import KnownDifferenceWarning
from tf1compat.gradients.checks import CheckedGradient
from tf1compat.history.names import taken_since


class _Statement(NamedTuple):
    """The place in the user's code that registered a name."""

    code: CodeType
    line: int
    in_cell: bool

    def repeats(self, earlier: "_Statement") -> bool:
        """Return whether this is `earlier` run again, or comes from an edited version of its cell or module."""
        if self.code is earlier.code:
            return self.line == earlier.line
        same_place = (self.code.co_filename, self.code.co_name) == (earlier.code.co_filename, earlier.code.co_name)
        return same_place or (self.in_cell and earlier.in_cell)


_statements: Dict[str, _Statement] = {}
_names: Dict[Callable, str] = {}


class RegisterGradient:
    """A decorator that registers a gradient function `(op, *grads)` for an op type, or under a name for override maps.

    A name can be registered once, but running the same statement or notebook cell again replaces the function.
    """

    def __init__(self, op_type: str) -> None:
        if not isinstance(op_type, str):
            raise TypeError("op_type must be a string")
        self._op_type = op_type

    def __call__(self, f: Optional[Function]) -> Optional[Function]:
        name, statement = self._op_type, _current_statement()
        function = f if f is None else CheckedGradient(f)
        if name in _statements:
            _check_repeat(name, statement, f)
        elif gradient_registry.contains(name):
            _check_takeover(name)
        gradient_registry.put(name, function)
        _statements[name] = statement
        return f


def NotDifferentiable(op_type: str) -> None:
    """Declare that ops of this type have no gradient."""
    RegisterGradient(op_type)(None)


class RegisterShape(RegisterGradient):
    """Accepts a shape function and ignores it, as TensorFlow did once every op's shapes came from C++."""

    def __call__(self, f: Optional[Function]) -> Optional[Function]:
        return f


def name_for(gradient: Union[str, Callable]) -> str:
    """Return the name by which a graph refers to `gradient`; a function is given one on first use."""
    if isinstance(gradient, str):
        return gradient
    if gradient not in _names:
        _names[gradient] = f"tf1compat/{len(_names)}"
        gradient_registry.put(_names[gradient], function_for(gradient))
    return _names[gradient]


def function_for(gradient: Union[str, Callable]) -> Optional[Callable]:
    """Return the checked function behind a name or a function, or None if the name stands for "not differentiable"."""
    function = gradient_registry.lookup(gradient) if isinstance(gradient, str) else gradient
    return function if function is None or isinstance(function, CheckedGradient) else CheckedGradient(function)


def _check_repeat(name: str, statement: _Statement, function: Optional[Function]) -> None:
    """Refuse a second statement that registers `name`, and warn if the first one runs again with a new closure."""
    earlier = _statements[name]
    if not statement.repeats(earlier):
        place = locations.Location(earlier.code.co_filename, earlier.line)
        raise KeyError(f"Registering two gradient with name '{name}'! (Previous registration was at {place})")
    if statement.code is earlier.code and getattr(function, "__closure__", None):
        locations.warn(
            KnownDifferenceWarning(
                f"the gradient '{name}' is registered again, and the new function now serves every op that names it. "
                "TensorFlow 1.x raised KeyError and kept the first. Give each function a name of its own."
            )
        )


def _check_takeover(name: str) -> None:
    """Refuse to replace the gradient that TensorFlow has under `name`, unless the emulated version had none."""
    function = gradient_registry.lookup(name)
    code = getattr(function, "__code__", None)
    since = taken_since(name)
    complaint = f"Registering two gradient with name '{name}'!"
    if since == versions.VERSIONS[0] or (code is not None and locations.is_user_file(code.co_filename)):
        raise KeyError(f"{complaint} (TensorFlow's registry has it already)")
    if since is not None and since <= versions.current():
        raise KeyError(f"{complaint} (It is TensorFlow's since {since}. Older code needs --emulate {since.previous})")


def _current_statement() -> _Statement:
    frame = sys._getframe(1)
    while frame.f_code.co_filename == __file__ and frame.f_back:
        frame = frame.f_back
    in_cell = frame.f_code.co_filename.startswith("<") or "__file__" not in frame.f_globals
    return _Statement(frame.f_code, frame.f_lineno, in_cell)
