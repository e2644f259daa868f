"""Recognising code that both Pythons parse, but that works only in Python 2."""

import ast
import collections
import enum
from typing import AbstractSet, Dict, Iterable, Mapping, NamedTuple, Optional, Set, Tuple

from tf1compat.source.contexts import Context
from tf1compat.source.nodes import called_name, name_of

_BUILTINS = {"basestring", "execfile", "raw_input", "unichr", "unicode", "xrange"}
# These are also everyday words, or what `from library import *` may bring.
_BUILTINS_IF_CALLED = {"cmp", "file", "long", "reduce", "reload"}
# With the number of their arguments, which tells `d.iteritems()` from `six.iteritems(d)`.
_DICT_METHODS = {"has_key": 1, "iteritems": 0, "iterkeys": 0, "itervalues": 0}
_DICT_MAKERS = {"Counter", "OrderedDict", "defaultdict", "dict"}
_LIST_METHODS = {"append", "extend", "insert", "remove", "reverse", "sort"}
_TAKE_FLOAT_SLICES = {"c_", "ix", "loc", "mgrid", "ogrid", "r_"}
# A frame or a series has `iteritems()`, and its `keys()` can be indexed.
_HAS_DICT_LOOKALIKES = "pandas"

#: A variable: the first line of its function, and its name. An attribute is one variable throughout a file.
_Variable = Tuple[int, str]


class _Result(enum.Enum):
    """What an expression gives, as far as the Pythons differ over it."""

    OTHER = "anything else"
    DICT = "a dict"
    QUOTIENT = "the result of /"
    RANGE = "the result of range()"
    ITERATOR = "the result of map(), filter() or zip()"
    DICT_VIEW = "the result of a dict's keys(), values() or items()"
    PROBABLE_DICT_VIEW = "the result of keys() or items()"


_LISTS_IN_PYTHON2 = {_Result.RANGE, _Result.ITERATOR, _Result.DICT_VIEW, _Result.PROBABLE_DICT_VIEW}
_BUILTIN_RESULTS = {"range": _Result.RANGE, **dict.fromkeys(("filter", "map", "zip"), _Result.ITERATOR)}


class Idiom(NamedTuple):
    message: str
    #: It is none in a program that defines or imports one of these names.
    unless: Tuple[str, ...] = ()


class Idioms:
    """Finds the idioms of one file, whose code binds the names `bound`."""

    def __init__(self, contexts: Mapping[ast.AST, Context], bound: AbstractSet[str]) -> None:
        self._contexts = contexts
        self._bound = bound
        self._assigned: Dict[_Variable, Set[_Result]] = collections.defaultdict(set)
        values: Dict[ast.AST, ast.expr] = {}
        for node, context in contexts.items():
            if isinstance(node, ast.Assign):
                values.update(dict.fromkeys(node.targets, node.value))
            elif isinstance(node, ast.arg):
                self._assigned[context.function, node.arg].add(_Result.OTHER)
            elif isinstance(node, (ast.Name, ast.Attribute)) and isinstance(node.ctx, ast.Store):
                value = self._value_of(values.get(node))
                self._assigned[self._variable(node)].add(value)

    def idiom_at(self, node: ast.AST) -> Optional[Idiom]:
        if isinstance(node, ast.Name) and node.id in _BUILTINS:
            return self._builtin(node.id)
        if isinstance(node, ast.Call):
            return self._call(node)
        if isinstance(node, ast.Subscript):
            return self._subscript(node)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            return self._sum(node)
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and called_name(node.value) == "shuffle":
            return self._used_as_list(next(iter(node.value.args), None))
        return None

    def _builtin(self, name: str) -> Optional[Idiom]:
        imports_all = "*" in self._bound
        if name in self._bound or (imports_all and name in _BUILTINS_IF_CALLED):
            return None
        return Idiom(f"only Python 2 has {name}", (name, "past") if imports_all else ())

    def _call(self, call: ast.Call) -> Optional[Idiom]:
        name = called_name(call)
        if isinstance(call.func, ast.Name):
            if name in _BUILTINS_IF_CALLED:
                return self._builtin(name)
            if name == "range":
                return self._used_as_integers(call.args)
        elif isinstance(call.func, ast.Attribute):
            if _DICT_METHODS.get(name) == len(call.args):
                is_dict = self._value_of(call.func.value) is _Result.DICT
                return Idiom(f"only Python 2's dicts have {name}()", () if is_dict else (name, _HAS_DICT_LOOKALIKES))
            if name in _LIST_METHODS and self._value_of(call.func.value) in _LISTS_IN_PYTHON2:
                return self._used_as_list(call.func.value)
        if name in ("sort", "sorted") and any(keyword.arg == "cmp" for keyword in call.keywords):
            return Idiom("only Python 2 sorts by cmp")
        if call.args and name in ("array", "asarray", "len") and self._value_of(call.args[0]) is _Result.ITERATOR:
            return self._used_as_list(call.args[0])
        if call.args and name == "reshape":
            return self._used_as_integers(getattr(call.args[-1], "elts", ()))
        return None

    def _subscript(self, subscript: ast.Subscript) -> Optional[Idiom]:
        value = self._value_of(subscript.value)
        reads_a_range = value is _Result.RANGE and isinstance(subscript.ctx, ast.Load)
        if value in _LISTS_IN_PYTHON2 and not reads_a_range:
            return self._used_as_list(subscript.value)
        if name_of(subscript.value) in _TAKE_FLOAT_SLICES:
            return None
        slices = [node for node in ast.walk(subscript.slice) if isinstance(node, ast.Slice)]
        return self._used_as_integers(end for piece in slices for end in (piece.lower, piece.upper))

    def _sum(self, addition: ast.BinOp) -> Optional[Idiom]:
        # A range can be added to an array in either Python, so both terms have to be lists.
        terms = (addition.left, addition.right)
        if all(isinstance(term, (ast.List, ast.ListComp)) or self._used_as_list(term) for term in terms):
            return self._used_as_list(addition.left) or self._used_as_list(addition.right)
        return None

    def _used_as_list(self, node: Optional[ast.AST]) -> Optional[Idiom]:
        value = self._value_of(node)
        if value not in _LISTS_IN_PYTHON2:
            return None
        unless = (_HAS_DICT_LOOKALIKES,) if value is _Result.PROBABLE_DICT_VIEW else ()
        return Idiom(f"{value.value} is used as a list", unless)

    def _used_as_integers(self, nodes: Iterable[Optional[ast.AST]]) -> Optional[Idiom]:
        if any(self._value_of(node) is _Result.QUOTIENT for node in nodes):
            return Idiom("the result of / is used as an integer")
        return None

    def _value_of(self, node: Optional[ast.AST]) -> _Result:
        if isinstance(node, (ast.Name, ast.Attribute)):
            variable = self._variable(node)
            values = self._assigned.get(variable) or self._assigned.get((0, variable[1]), set())
            return next(iter(values)) if len(values) == 1 else _Result.OTHER
        if isinstance(node, ast.BinOp) and self._is_quotient(node):
            return _Result.QUOTIENT
        if isinstance(node, (ast.Dict, ast.DictComp)) or called_name(node) in _DICT_MAKERS:
            return _Result.DICT
        return self._result_of(node) if isinstance(node, ast.Call) else _Result.OTHER

    def _result_of(self, call: ast.Call) -> _Result:
        name = called_name(call)
        if name in self._bound:
            return _Result.OTHER
        if isinstance(call.func, ast.Name):
            return _BUILTIN_RESULTS.get(name, _Result.OTHER)
        if isinstance(call.func, ast.Attribute) and name in ("items", "keys", "values") and not call.args:
            if self._value_of(call.func.value) is _Result.DICT:
                return _Result.DICT_VIEW
            if name != "values":  # Those of a tf.Operation are a tuple in either Python.
                return _Result.PROBABLE_DICT_VIEW
        return _Result.OTHER

    def _is_quotient(self, operation: ast.BinOp) -> bool:
        if isinstance(operation.op, ast.Div):
            return "division" not in self._bound
        terms = (operation.left, operation.right)
        keeps_floats = isinstance(operation.op, (ast.Add, ast.Sub, ast.Mult))
        return keeps_floats and any(self._value_of(term) is _Result.QUOTIENT for term in terms)

    def _variable(self, node: ast.AST) -> _Variable:
        if isinstance(node, ast.Attribute):
            return 0, f"{name_of(node.value)}.{node.attr}"
        return self._contexts[node].function, name_of(node)
