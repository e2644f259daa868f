"""Attributes that objects had in Python 2, or that meant something else there.

Translated code reads `owner.name`, for each name in `NAMES`, as `owner_of(owner, "name").name`. A rule looks at what
the owner is, and either gives the old attribute or leaves the owner alone. So a program's own `next` or `values` is
never touched.
"""

import collections.abc
import functools
import operator
import os
import re
import types
from typing import Any, Callable, Dict, List

from tf1compat.aliases import Function
from tf1compat.old_libs.python2 import comparison, dicts, files, formatting, strings
from tf1compat.old_libs.python2.library import pandas, tensorflow
from tf1compat.old_libs.python2.library import re as old_re
from tf1compat.old_libs.python2.ordering import as_iterable
from tf1compat.source.python2 import STRING_METHODS
from tf1compat.source.python2.text import as_text

#: Takes the owner and the name. Returns the attribute, or NotImplemented if the owner's own is right.
Rule = Callable[[Any, str], Any]

_OLD_STRING_METHODS: Dict[str, Function] = {
    "decode": strings.decode,
    "encode": strings.encode,
    "format": formatting.format_method,
    "join": lambda separator, parts: strings.join(separator, as_iterable(parts)),
    "splitlines": strings.splitlines,
    "translate": strings.translate,
}
_RENAMED = {
    "func_closure": "__closure__",
    "func_code": "__code__",
    "func_defaults": "__defaults__",
    "func_dict": "__dict__",
    "func_doc": "__doc__",
    "func_globals": "__globals__",
    "func_name": "__name__",
    "im_class": "__self__.__class__",
    "im_func": "__func__",
    "im_self": "__self__",
}
_VIEWS = (collections.abc.KeysView, collections.abc.ValuesView, collections.abc.ItemsView)
_PATTERN = type(re.compile(""))


def owner_of(owner: object, name: str) -> Any:
    """Return an object whose attribute `name` is what that of `owner` was in Python 2."""
    for rule in _RULES[name]:
        attribute = rule(owner, name)
        if attribute is not NotImplemented:
            holder = types.SimpleNamespace()
            setattr(holder, name, attribute)
            return holder
    return owner


def _given_text(function: Function) -> Function:
    return lambda *args, **kwargs: function(*map(as_text, args), **kwargs)


def _string_method(owner: object, name: str) -> object:
    if not isinstance(owner, (str, bytes)):
        return NotImplemented
    method = getattr(as_text(owner), name)
    if name in ("endswith", "startswith"):
        return lambda affix, *bounds: method(
            tuple(map(as_text, affix)) if type(affix) is tuple else as_text(affix), *bounds
        )
    return _given_text(method)


def _old_string_method(owner: object, name: str) -> object:
    if owner is str:
        return _OLD_STRING_METHODS[name]
    is_string = isinstance(owner, (str, bytes)) and not hasattr(getattr(type(owner), name, None), "__code__")
    return functools.partial(_OLD_STRING_METHODS[name], owner) if is_string else NotImplemented


def _path_function(owner: object, name: str) -> object:
    return _given_text(owner.join) if owner is os.path else NotImplemented


def _pattern_method(owner: object, name: str) -> object:
    if not isinstance(owner, _PATTERN):
        return NotImplemented
    if name in ("split", "sub", "subn"):
        return functools.partial(getattr(old_re, name), owner)
    return lambda string, *bounds: getattr(old_re.suited_to(string, owner), name)(as_text(string), *bounds)


def _listing_method(owner: object, name: str) -> object:
    """Make `keys`, `values` and `items` return lists."""
    if type(owner) is dict:  # A library made it.
        owner = dicts.inserted(owner.items())
    elif not (isinstance(owner, (dict, super, collections.abc.Mapping)) or owner is dicts.Dict):
        return NotImplemented
    method = getattr(owner, name)
    if not isinstance(method, (types.MethodType, types.BuiltinMethodType, types.FunctionType)):
        return NotImplemented

    def listing(*args: Any, **kwargs: Any) -> Any:
        result = method(*args, **kwargs)
        return list(result) if isinstance(result, _VIEWS) else result

    return listing


def _copy(owner: object, name: str) -> object:
    return functools.partial(dicts.Dict, owner) if type(owner) is dict else NotImplemented


def _mapping_method(owner: Any, name: str) -> object:
    """Supply `has_key`, `iteritems`, `viewkeys` and the like for a mapping that a library made."""
    if isinstance(owner, super):
        is_lacking = isinstance(owner.__self__, collections.abc.Mapping) and not hasattr(owner, name)  # type: ignore[attr-defined]
    else:
        is_lacking = isinstance(owner, collections.abc.Mapping) and not hasattr(type(owner), name)
    if not is_lacking:
        return NotImplemented
    if name == "has_key":
        return lambda key: owner.__contains__(strings.as_lookup_key(key))
    view = getattr(dicts.inserted(owner.items()) if type(owner) is dict else owner, name[len("iter") :])
    return view if name.startswith("view") else lambda: iter(view())


def _next(owner: Any, name: str) -> object:
    is_iterator = hasattr(owner if isinstance(owner, super) else type(owner), "__next__")
    return owner.__next__ if is_iterator and not hasattr(owner, "next") else NotImplemented


def _sort(owner: Any, name: str) -> object:
    is_list = isinstance(owner, list) and type(owner).sort is list.sort
    return functools.partial(comparison.sort, owner) if is_list else NotImplemented


def _message(owner: object, name: str) -> object:
    if isinstance(owner, BaseException) and not hasattr(owner, name):
        return owner.args[0] if len(owner.args) == 1 else ""
    return NotImplemented


def _renamed(owner: object, name: str) -> object:
    if isinstance(owner, types.FunctionType) and name == "im_func":  # It was an unbound method.
        return owner
    is_function = isinstance(owner, (types.FunctionType, types.MethodType))
    return operator.attrgetter(_RENAMED[name])(owner) if is_function else NotImplemented


def _reading_method(owner: object, name: str) -> object:
    if type(owner).__name__ != "ZipFile" and not files.is_stream(owner):
        return NotImplemented
    method = getattr(owner, "__iter__" if name == "xreadlines" else name)

    def read(*args: Any, **kwargs: Any) -> Any:
        data = method(*args, **kwargs)
        # The pieces of a binary file are all left as bytes, so that they can be added up.
        is_piece = name == "read" and args and isinstance(args[0], int) and not isinstance(owner, files.StringIO)
        return data if is_piece else files.as_read(owner, data)

    return read


def _writing_method(owner: object, name: str) -> object:
    if not files.is_stream(owner):
        return NotImplemented
    return functools.partial(files.write if name == "write" else files.writelines, owner)


def _list_of_strings(owner: Any, name: str) -> object:
    is_array_of_bytes = type(owner).__name__ == "ndarray" and owner.dtype.kind == "S"
    return strings.as_comparable(owner).tolist if is_array_of_bytes else NotImplemented


_RULES: Dict[str, List[Rule]] = collections.defaultdict(list)
for _rule, _names in {
    _string_method: STRING_METHODS,
    _old_string_method: _OLD_STRING_METHODS,
    _path_function: ["join"],
    _pattern_method: ["findall", "finditer", "match", "search", "split", "sub", "subn"],
    _listing_method: ["items", "keys", "values"],
    _mapping_method: ["has_key", "iteritems", "iterkeys", "itervalues", "viewitems", "viewkeys", "viewvalues"],
    _copy: ["copy"],
    _next: ["next"],
    _sort: ["sort"],
    _message: ["message"],
    _renamed: _RENAMED,
    _reading_method: ["getvalue", "read", "readline", "readlines", "xreadlines"],
    _writing_method: ["write", "writelines"],
    _list_of_strings: ["tolist"],
    **pandas.RULES,
    **tensorflow.RULES,
}.items():
    for _name in _names:
        _RULES[_name].append(_rule)

NAMES = frozenset(_RULES)
