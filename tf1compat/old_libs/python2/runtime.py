"""The builtins of a Python 2 module. Each such module gets its own copy, so no other code sees them."""

import builtins
import functools
import sys
from typing import Any, Dict

from tf1compat.old_libs.python2 import (
    attributes,
    classes,
    comparison,
    dicts,
    division,
    evaluation,
    files,
    formatting,
    functions,
    hashing,
    imports,
    iteration,
    sets,
    startup,
    strings,
    type_tests,
)
from tf1compat.source.python2.text import as_bytes, as_text


def python2_builtins() -> Dict[str, Any]:
    return {**vars(builtins), **_BUILTINS, **HELPERS}


#: What `semantics` and `scopes` make translated code call.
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
    "__python2_iterable__": iteration.as_iterable,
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

_BUILTINS = {
    "__build_class__": classes.build_class,
    "__import__": imports.import_statement,
    "StandardError": Exception,
    "apply": lambda function, arguments=(), options=None: function(*arguments, **(options or {})),
    "basestring": type_tests.BaseString,
    "buffer": lambda data: memoryview(as_bytes(data)),
    "bytes": str,
    "chr": strings.character,
    "cmp": comparison.cmp,
    "compile": evaluation.compile_,
    "dict": dicts.Dict,
    "eval": evaluation.eval_,
    "exec": evaluation.exec_,
    "execfile": evaluation.execfile,
    "file": files.File,
    "filter": functions.filter_,
    "format": formatting.format_,
    "frozenset": sets.FrozenSet,
    "hasattr": functions.hasattr_,
    "hash": hashing.hash_,
    "input": evaluation.input_,
    "intern": lambda string: sys.intern(as_text(string)),
    "isinstance": type_tests.isinstance_,
    "issubclass": type_tests.issubclass_,
    "iter": functions.iter_,
    "locals": evaluation.locals_,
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
