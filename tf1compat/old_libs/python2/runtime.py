"""Running Python 2 code: its builtins, the helpers that its translation calls, and `eval`, `exec` and the like."""

import __future__

import builtins
import functools
import sys
from types import CodeType, FrameType, ModuleType
from typing import Any, Optional, Union

from tf1compat import locations
from tf1compat.old_libs.python2 import (
    Namespace,
    attributes,
    classes,
    comparison,
    dicts,
    division,
    files,
    formatting,
    functions,
    hashing,
    imports,
    is_python2,
    ordering,
    sets,
    startup,
    strings,
    type_tests,
)
from tf1compat.source.compiling import compile_python2, compile_python2_string
from tf1compat.source.python2 import EXEC_LOCALS
from tf1compat.source.python2.text import Text, as_bytes, as_text, as_unicode


def python2_builtins() -> Namespace:
    """Return the builtins for Python 2 code. Each module gets its own copy, so that no other code sees them."""
    return {**vars(builtins), **BUILTINS, **HELPERS}


def eval_(
    source: Union[Text, CodeType], globals: Optional[Namespace] = None, locals: Optional[Namespace] = None
) -> Any:
    return _evaluate(source, globals, locals, sys._getframe(1))


def input_(prompt: Text = "") -> Any:
    return _evaluate(files.raw_input(prompt), None, None, sys._getframe(1))


def compile_(source: Any, filename: str, mode: str, *args: Any, **kwargs: Any) -> Any:
    if args or kwargs or mode == "single" or not isinstance(source, (str, bytes)):
        return compile(source, filename, mode, *args, **kwargs)
    return _compiled(source, mode, sys._getframe(1), filename)


def exec_(source: Any, globals: Optional[Namespace] = None, locals: Optional[Namespace] = None) -> None:
    caller = sys._getframe(1)
    _execute(_compiled(source.read() if hasattr(source, "read") else source, "exec", caller), globals, locals, caller)


def execfile(path: Text, globals: Optional[Namespace] = None, locals: Optional[Namespace] = None) -> None:
    with open(path, "rb") as file:
        code = compile_python2(file.read(), as_text(path), attributes.NAMES)
    caller = locations.calling_frame()  # A Python 3 program calls it through `fallbacks`.
    if globals is None and not is_python2(caller.f_globals):
        globals, locals = caller.f_globals, caller.f_locals
    _execute(code, globals, locals, caller)


def load_source(name: str, pathname: Text, file: object = None) -> ModuleType:
    """Run a file of Python 2 as a module, as `imp.load_source` did."""
    module = sys.modules.setdefault(name, ModuleType(name))
    module.__file__ = as_text(pathname)
    execfile(pathname, vars(module))
    return module


def locals_() -> Namespace:
    """Return the caller's locals without the names that translation added, since programs store or pass them on."""
    frame = sys._getframe(1)
    names = _visible_locals(frame)
    if names is frame.f_globals or (type(names) is dict and not any(name.startswith("__python2_") for name in names)):
        return names
    return {name: value for name, value in names.items() if not name.startswith("__python2_")}


def _compiled(source: Union[Text, CodeType], mode: str, caller: FrameType, filename: str = "<string>") -> CodeType:
    """Compile source, with the features that the caller's module imported from `__future__`."""
    if isinstance(source, CodeType):
        return source
    features = [name for name in __future__.all_feature_names if caller.f_globals.get(name) is vars(__future__)[name]]
    return compile_python2_string(as_unicode(source), filename, mode, attributes.NAMES, frozenset(features))


def _evaluate(
    source: Union[Text, CodeType], globals: Optional[Namespace], locals: Optional[Namespace], caller: FrameType
) -> Any:
    code = _compiled(source, "eval", caller)
    if globals is None:
        globals, locals = caller.f_globals, _visible_locals(caller) if locals is None else locals
    _give_builtins(globals)
    if locals is not None and any(isinstance(constant, CodeType) for constant in code.co_consts):
        globals = {**globals, **locals}  # A list comprehension could see the locals.
    return eval(code, globals, locals)


def _visible_locals(frame: Any) -> Namespace:
    """Return a frame's locals. A list comprehension had no frame of its own, so it sees those around it."""
    if frame.f_code.co_name == "<listcomp>":
        return {**_visible_locals(frame.f_back), **frame.f_locals}
    return frame.f_locals


def _execute(code: CodeType, globals: Optional[Namespace], locals: Optional[Namespace], caller: FrameType) -> None:
    if globals is not None:
        _give_builtins(globals)
        exec(code, globals, locals)
    elif EXEC_LOCALS not in caller.f_locals:
        exec(code, caller.f_globals, caller.f_locals)
    else:
        bound = caller.f_locals[EXEC_LOCALS]
        bound.update({name: value for name, value in caller.f_locals.items() if name != EXEC_LOCALS})
        exec(code, caller.f_globals, bound)
        # The function copies its own variables back itself. The others are for `eval` and `locals()`.
        own = {*caller.f_code.co_varnames, *caller.f_code.co_cellvars, *caller.f_code.co_freevars}
        caller.f_locals.update({name: value for name, value in bound.items() if name not in own})


def _give_builtins(globals: Namespace) -> None:
    """Put Python 2's builtins into `globals`, or only the helpers if the program has taken the builtins away."""
    if is_python2(globals):
        return
    given = globals.get("__builtins__", builtins)
    is_restricted = given is None or (isinstance(given, dict) and "__import__" not in given)
    globals["__builtins__"] = {**(given or {}), **HELPERS} if is_restricted else python2_builtins()


#: What `source.python2` makes translated code call.
HELPERS = {
    "__python2_add__": strings.add,
    "__python2_add_in_place__": strings.add_in_place,
    "__python2_bytes__": as_bytes,
    "__python2_callee__": functions.callee,
    "__python2_comparable__": strings.as_comparable,
    "__python2_dict_comprehension__": dicts.comprehension,
    "__python2_dict_display__": dicts.display,
    "__python2_divide__": division.divide,
    "__python2_divide_in_place__": division.divide_in_place,
    "__python2_dividing__": division.Dividing,
    "__python2_exception__": functions.exception,
    "__python2_greater__": comparison.greater,
    "__python2_greater_or_equal__": comparison.greater_or_equal,
    "__python2_is_in__": strings.is_in,
    "__python2_iterable__": ordering.as_iterable,
    "__python2_keywords__": lambda keywords: dicts.inserted(keywords.items()),
    "__python2_less__": comparison.less,
    "__python2_less_or_equal__": comparison.less_or_equal,
    "__python2_link__": comparison.Link,
    "__python2_modulo__": formatting.modulo,
    "__python2_lookup_key__": strings.as_lookup_key,
    "__python2_owner__": attributes.owner_of,
    "__python2_print__": formatting.print_statement,
    "__python2_set__": sets.Set,
    "__python2_start__": startup.start,
    "__python2_text__": as_text,
}

BUILTINS = {
    "__build_class__": classes.build_class,
    "__import__": imports.import_statement,
    "StandardError": Exception,
    "apply": lambda function, arguments=(), options=None: function(*arguments, **(options or {})),
    "basestring": type_tests.BaseString,
    "buffer": lambda data: memoryview(as_bytes(data)),
    "bytes": str,
    "chr": strings.character,
    "cmp": comparison.cmp,
    "compile": compile_,
    "dict": dicts.Dict,
    "eval": eval_,
    "exec": exec_,
    "execfile": execfile,
    "file": files.File,
    "filter": functions.filter_,
    "format": formatting.format_,
    "frozenset": sets.FrozenSet,
    "hasattr": functions.hasattr_,
    "hash": hashing.hash_,
    "input": input_,
    "intern": lambda string: sys.intern(as_text(string)),
    "isinstance": type_tests.isinstance_,
    "issubclass": type_tests.issubclass_,
    "iter": functions.iter_,
    "locals": locals_,
    "long": int,
    "map": functions.map_,
    "max": comparison.max_,
    "min": comparison.min_,
    "oct": lambda number: oct(number).replace("o", "") if number else "0",
    "open": files.open_,
    "ord": strings.ordinal,
    "print": formatting.print_function,
    "range": functions.range_,
    "raw_input": files.raw_input,
    "reduce": functools.reduce,
    "reload": functions.reload,
    "repr": formatting.repr_,
    "round": functions.round_,
    "set": sets.Set,
    "sorted": comparison.sorted_,
    "sum": functions.sum_,
    "unichr": chr,
    "unicode": type_tests.Unicode,
    "xrange": range,
    "zip": functions.zip_,
}
