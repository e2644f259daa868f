"""Noting, for each op, the library calls and the user's functions that made it, and the user's names for it.

A trace function sees a library call however it was reached: by any alias, under an older signature,
or from inside another library. It also sees the arguments with their defaults filled in.
"""

import contextlib
import inspect
import sys
from dataclasses import dataclass, field
from typing import Any, Collection, Dict, Iterator, List, NamedTuple, Optional, Tuple

from tf1compat import locations
from tf1compat._tf import tf
from tf1compat._tf.construction import watching_ops, without_autograph
from tf1compat._tf.swapping import original_running_in
from tf1compat.locations import Location

_COMPREHENSIONS = ("<listcomp>", "<dictcomp>", "<setcomp>", "<genexpr>")
# A longer list is data, and not worth searching for tensors.
_LONGEST_LIST = 1000
# Lines without a new op after which a frame is left alone: it has gone on to other work.
_PATIENCE = 40


@dataclass(eq=False)
class Call:
    """One call of a user's function or of a library function that a rule knows."""

    #: "dropout", or "BasicLSTMCell.call" for a method.
    name: str
    code: Any
    is_users: bool
    arguments: Dict[str, Any]
    result: Any = None
    #: A library function's variables as it returned.
    final: Dict[str, Any] = field(default_factory=dict)
    ops: List[Any] = field(default_factory=list)
    #: Ops before this position were made by statements whose results are already named.
    named_up_to: int = 0
    idle_lines: int = 0
    has_returned: bool = False


class OpOrigin(NamedTuple):
    position: int
    #: The calls under way, outermost first, each with the line that it had reached.
    lines: Dict[Call, int]

    def location(self, call: Optional[Call] = None) -> Optional[Location]:
        """The line in `call`, or else the innermost line of the user's."""
        if call not in self.lines:
            call = next((it for it in reversed(list(self.lines)) if it.is_users), None)
        return None if call is None else Location(call.code.co_filename, self.lines[call])


class Trace:
    def __init__(self, known_functions: Collection[str]) -> None:
        self._known = {name.rpartition(".")[2] for name in known_functions}
        #: Set before the program is stopped, so that the functions it is in do not seem to have returned.
        self.is_stopped = False
        self._outermost: Any = None
        self._running: Dict[Any, Call] = {}
        self._origins: Dict[Any, OpOrigin] = {}
        self._names: Dict[Any, Dict[Call, str]] = {}
        #: The library calls that made ops, in the order in which they returned.
        self.calls: List[Call] = []

    @contextlib.contextmanager
    def recording(self, outermost: Any) -> Iterator[None]:
        """Trace what this thread does below the frame `outermost`."""
        previous, self._outermost = sys.gettrace(), outermost
        with watching_ops(self._on_op), without_autograph():
            sys.settrace(self._on_call)
            try:
                yield
            finally:
                sys.settrace(previous)

    def origin(self, op: Any) -> OpOrigin:
        return self._origins.get(op) or OpOrigin(0, {})

    def names(self, value: Any) -> Dict[Call, str]:
        """What each of the user's functions called a tensor, op or variable, or a nest of them."""
        return self._names.get(_key(value), {})

    def name(self, value: Any, within: Optional[Call] = None) -> Tuple[Optional[Call], Optional[str]]:
        """The outermost function that made `value` and named it, but none outside `within`, and that name."""
        names, key = self.names(value), _key(value)
        callers = list(self.origin(_newest_op(key)).lines) if names else []
        start = callers.index(within) if within in callers else 0
        return next(((call, names[call]) for call in callers[start:] if call in names), (None, None))

    def nests(self) -> List[Tuple[tuple, str]]:
        """The tuples and lists of tensors that the user named, such as an RNN's state, with their last names."""
        return [(key, list(names.values())[-1]) for key, names in self._names.items() if isinstance(key, tuple)]

    def _on_call(self, frame: Any, event: str, argument: Any) -> Any:
        code = frame.f_code
        rerouted = original_running_in(frame) if code.co_kwonlyargcount else None
        if rerouted is None and (code.co_name not in self._known or _is_users(code)):
            return None
        if rerouted is None:
            arguments = _arguments(frame)
            name = _qualified_name(code, arguments.get("self"))
        elif rerouted.__name__ in self._known:
            arguments, name = _bound(rerouted, frame.f_locals), rerouted.__qualname__
        else:
            return None
        arguments = {key: list(it) if type(it) is list else it for key, it in arguments.items()}
        self._running[frame] = Call(name, code, False, arguments)
        frame.f_trace_lines = False
        return self._on_library_event

    def _on_library_event(self, frame: Any, event: str, argument: Any) -> None:
        if event == "return":
            call = self._running.pop(frame)
            if call.ops:
                call.result = list(argument) if type(argument) is list else argument
                call.final = {**call.arguments, **frame.f_locals}
                self.calls.append(call)

    def _on_op(self, op: Any) -> None:
        lines = []
        frame: Any = sys._getframe(1)
        while frame is not None and frame is not self._outermost:
            call = self._running.get(frame)
            if call is None and _is_users(frame.f_code):
                call = self._follow(frame)
            if call is not None:
                call.ops.append(op)
                call.idle_lines, frame.f_trace_lines = 0, call.is_users
                lines.append((call, frame.f_lineno))
            frame = frame.f_back
        self._origins[op] = OpOrigin(len(self._origins), dict(reversed(lines)))

    def _follow(self, frame: Any) -> Call:
        """A user's function is followed only from its first op on, so that loading data stays fast."""
        call = self._running[frame] = Call(frame.f_code.co_name, frame.f_code, True, _arguments(frame))
        call.named_up_to = len(self._origins)
        for name, value in call.arguments.items():
            if _key(value) is not None:
                self._names.setdefault(_key(value), {}).setdefault(call, name)
        frame.f_trace = self._on_user_event
        return call

    def _on_user_event(self, frame: Any, event: str, argument: Any) -> None:
        call = self._running.get(frame)
        if call is None:
            return
        found = False
        for name, value in _bindings(frame.f_locals):
            key = _key(value)
            if key is not None and self.origin(_newest_op(key)).position >= call.named_up_to:
                self._names.setdefault(key, {}).setdefault(call, name)
                found = True
        if found:
            call.named_up_to = len(self._origins)
        call.idle_lines += 1
        frame.f_trace_lines = call.idle_lines < _PATIENCE
        if event == "return":
            del self._running[frame]
            call.result, call.has_returned = argument, call.name != "<module>" and not self.is_stopped


def _is_users(code: Any) -> bool:
    file = code.co_filename
    return code.co_name not in _COMPREHENSIONS and locations.is_user_file(file)


def _arguments(frame: Any) -> Dict[str, Any]:
    code, values = frame.f_code, frame.f_locals
    return {it: values[it] for it in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount] if it in values}


def _bound(function: Any, given: Dict[str, Any]) -> Dict[str, Any]:
    try:
        bound = inspect.signature(function).bind(*given["args"], **given["kwargs"])
    except TypeError:  # The call itself is about to say so.
        return {}
    bound.apply_defaults()
    return {name: it for name, it in bound.arguments.items() if name != "kwargs"}


def _qualified_name(code: Any, owner: Any) -> str:
    for cls in type(owner).__mro__:
        method: Any = vars(cls).get(code.co_name)
        if getattr(inspect.unwrap(method), "__code__", None) == code:
            return f"{cls.__name__}.{code.co_name}"
    return code.co_name


def _bindings(variables: Dict[str, Any]) -> Iterator[Tuple[str, Any]]:
    """A frame's variables, with the attributes of `self` and the items of small dicts."""
    for name, value in [*getattr(variables.get("self"), "__dict__", {}).items(), *variables.items()]:
        if isinstance(value, dict) and len(value) < _LONGEST_LIST and not name.startswith("__"):
            yield from ((f"{name}_{key}", item) for key, item in value.items() if isinstance(key, (str, int)))
        elif name != "_":
            yield name, value


def _key(value: Any) -> Any:
    """A hashable stand-in for something in a graph, and None for anything else."""
    # `type`, since isinstance would make a lazy module or a mock do work.
    kind = type(value)
    if issubclass(kind, (list, tuple)):
        if not 0 < len(value) < _LONGEST_LIST or _key(value[0]) is None:
            return None
        keys = tuple(key for key in map(_key, value) if key is not None)
        return keys[0] if len(keys) == 1 else keys
    if issubclass(kind, tf.Variable):
        return None if tf.executing_eagerly() else value.op
    if issubclass(kind, tf.IndexedSlices):
        return _key(value.values)
    if issubclass(kind, tf.TensorArray):
        return _key(value.flow)
    is_symbolic = issubclass(kind, tf.Tensor) and tf.is_symbolic_tensor(value)
    return value if is_symbolic or issubclass(kind, tf.Operation) else None


def _newest_op(key: Any) -> Any:
    return _newest_op(key[-1]) if isinstance(key, tuple) else getattr(key, "op", key)
