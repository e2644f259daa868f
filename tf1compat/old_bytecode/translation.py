"""Turning old bytecode into Python source, with one statement for each instruction.

The source keeps the old stack in the list `_s`, and the place of the next instruction in `_at`.
"""

import inspect
import keyword
import re
from types import CodeType
from typing import Dict, Iterator, List, NamedTuple

from tf1compat.old_bytecode.unmarshalling import OldCode

_FIRST_WITH_ARGUMENT = 90
_OPERATORS = {19: "**", 20: "*", 22: "%", 23: "+", 24: "-", 25: "", 26: "//", 27: "/", 62: "<<", 63: ">>", 64: "&"}
_OPERATORS.update({65: "^", 66: "|", 16: "@"})
_IN_PLACE = {17: 16, 28: 26, 29: 27, 55: 23, 56: 24, 57: 20, 59: 22, 67: 19, 75: 62, 76: 63, 77: 64, 78: 65, 79: 66}
_COMPARISONS = ("<", "<=", "==", "!=", ">", ">=", "in", "not in", "is", "is not")

# In these, {n} is the instruction's argument, and {next} the place after it.
_SHARED = {
    1: "_s.pop()",
    2: "_s[-2:] = _s[-1], _s[-2]",
    3: "_s[-3:] = _s[-1], _s[-3], _s[-2]",
    4: "_s.append(_s[-1])",
    9: "pass",
    10: "_s[-1] = +_s[-1]",
    11: "_s[-1] = -_s[-1]",
    12: "_s[-1] = not _s[-1]",
    15: "_s[-1] = ~_s[-1]",
    **{code: f"_s[-2:] = [_s[-2] {sign} _s[-1]]" for code, sign in _OPERATORS.items()},
    **{code: f"_s[-2] {_OPERATORS[plain]}= _s[-1]; _s.pop()" for code, plain in _IN_PLACE.items()},
    25: "_s[-2:] = [_s[-2][_s[-1]]]",
    60: "_s[-2][_s[-1]] = _s[-3]; del _s[-3:]",
    68: "_s[-1] = _b.iter(_s[-1])",
    83: "return _s.pop()",
    86: "_s[-1] = yield _s[-1]",
    87: "_loops.pop()",
    80: "_at, _n = _loops.pop(); del _s[_n:]; continue",
    120: "_loops.append(({next} + {n}, _b.len(_s)))",
    92: "_s[-1:] = _b.list(_s[-1])[::-1]",
    93: "_s.append(_b.next(_s[-1], _s))\nif _s[-1] is _s: del _s[-2:]; _at = {next} + {n}; continue",
    102: "_s.append(_b.tuple(_take({n})))",
    103: "_s.append(_take({n}))",
    104: "_s.append(_b.set(_take({n})))",
    110: "_at = {next} + {n}; continue",
    111: "if not _s[-1]: _at = {n}; continue\n_s.pop()",
    112: "if _s[-1]: _at = {n}; continue\n_s.pop()",
    113: "_at = {n}; continue",
    114: "if not _s.pop(): _at = {n}; continue",
    115: "if _s.pop(): _at = {n}; continue",
    130: "raise _take({n})[0]",
    133: "_s.append(_b.slice(*_take({n})))",
    108: "_s[-2:] = [_b.__import__({name!r}, _b.globals(), None, _s[-1], _b.max(_s[-2], 0))]",
    109: "_s.append(_s[-1].{name})",
    106: "_s[-1] = _s[-1].{name}",
    116: "_s.append({name})",
    124: "_s.append({local})",
    125: "{local} = _s.pop()",
    135: "_s.append(None)",
    136: "_s.append({cell})",
    137: "{cell} = _s.pop()",
    146: "_s[-1 - {n}].add(_s[-1]); _s.pop()",
    147: "_s[-2 - {n}][_s[-1]] = _s[-2]; del _s[-2:]",
}
# Until 3.5, a call's argument counted positional and keyword arguments, and each keyword was on the stack.
_OLD_CALL = "_k = _take({n} >> 8 << 1); _k = _b.dict(_b.zip(_k[::2], _k[1::2])); _a = _take({n} & 255); "
_OLD_CALLS = {
    131: _OLD_CALL + "_s[-1] = _s[-1](*_a, **_k)",
    140: "_v = _s.pop(); " + _OLD_CALL + "_s[-1] = _s[-1](*_a, *_v, **_k)",
    141: "_w = _s.pop(); " + _OLD_CALL + "_s[-1] = _s[-1](*_a, **_k, **_w)",
    142: "_v, _w = _take(2); " + _OLD_CALL + "_s[-1] = _s[-1](*_a, *_v, **_k, **_w)",
}
_DIVIDE = "_v, _w = _take(2); _s.append(_v // _w if _b.type(_v) is _b.type(_w) is _b.int else _v / _w)"
_PYTHON2 = {
    **_SHARED,
    **_OLD_CALLS,
    **dict.fromkeys((21, 58), _DIVIDE),
    30: "_s[-1] = _s[-1][:]",
    31: "_s[-2:] = [_s[-2][_s[-1]:]]",
    32: "_s[-2:] = [_s[-2][:_s[-1]]]",
    33: "_s[-3:] = [_s[-3][_s[-2]:_s[-1]]]",
    54: "_s[-3][_s[-1]] = _s[-2]; del _s[-2:]",
    71: "_b.print(_s.pop(), end=' ')",
    72: "_b.print()",
    94: "_s[-1 - {n}].append(_s[-1]); _s.pop()",
    99: "_s += _s[-{n}:]",
    105: "_s.append({{}})",
    132: "_s[-1].__defaults__ = _b.tuple(_s[-1 - {n} : -1]); del _s[-1 - {n} : -1]",
    134: "_s[-1].__defaults__ = _b.tuple(_s[-2 - {n} : -2]); del _s[-2 - {n} : -1]",
}
_PYTHON35 = {
    **_SHARED,
    **_OLD_CALLS,
    5: "_s += _s[-2:]",
    105: "_k = _take(2 * {n}); _s.append(_b.dict(_b.zip(_k[::2], _k[1::2])))",
    132: "_s.pop(); " + _PYTHON2[132],
    134: "_s.pop(); " + _PYTHON2[134],
    145: _PYTHON2[94],
    149: "_s.append([_v for _w in _take({n}) for _v in _w])",
    **dict.fromkeys((152, 158), "_s.append(_b.tuple(_v for _w in _take({n}) for _v in _w))"),
    **dict.fromkeys((150, 151), "_s.append({{_k: _v for _w in _take({n}) for _k, _v in _w.items()}})"),
}
_PYTHON36 = {
    **_PYTHON35,
    **dict.fromkeys((131, 161), "_a = _take({n}); _s[-1] = _s[-1](*_a)"),
    132: "_v, _ = _take(2); _a = _take(_b.bin({n}).count('1')); _s.append(_v)\nif {n} & 1: _v.__defaults__ = _a[0]",
    141: "_k = _s.pop(); _k = _b.dict(_b.zip(_k, _take(_b.len(_k)))); _a = _take({n} - _b.len(_k)); "
    "_s[-1] = _s[-1](*_a, **_k)",
    142: "_k = _s.pop() if {n} & 1 else {{}}; _a = _s.pop(); _s[-1] = _s[-1](*_a, **_k)",
    155: "_v = _s.pop() if {n} & 4 else ''; _s[-1] = _b.format(_b.repr(_s[-1]) if {n} & 2 else _s[-1], _v)",
    156: "_k = _s.pop(); _s.append(_b.dict(_b.zip(_k, _take({n}))))",
    157: "_s.append(''.join(_take({n})))",
    160: _SHARED[106],
}
_LOAD_CONSTANT, _COMPARE, _RETURN = 100, 107, 83
_PROLOGUE = """\
import builtins as _b
_s, _loops, _at = [], [], 0
def _take(count):
    taken = _s[_b.len(_s) - count :]
    del _s[_b.len(_s) - count :]
    return taken"""


class _Instruction(NamedTuple):
    place: int
    code: int
    argument: int
    next: int


def compiled(code: OldCode) -> CodeType:
    """Return code for this Python that does the same, and has the same parameters and free variables."""
    lines = [f"def _outer({', '.join(map(_name, code.free_names))}):", *_indented(_definition(code, "_function"))]
    module = compile("\n".join(lines), f"<{code.name} of {code.file}>", "exec")
    outer = next(filter(inspect.iscode, module.co_consts))
    function = next(filter(inspect.iscode, outer.co_consts))
    return function.replace(co_name=code.name)


def _definition(code: OldCode, name: str) -> List[str]:
    names = list(map(_name, code.local_names))
    count = code.argument_count + code.keyword_only_count
    extra = iter(names[count:])
    star = [f"*{next(extra)}"] if code.flags & inspect.CO_VARARGS else ["*"] * bool(code.keyword_only_count)
    stars = [f"**{next(extra)}"] if code.flags & inspect.CO_VARKEYWORDS else []
    parameters = [*names[: code.argument_count], *star, *names[code.argument_count : count], *stars]
    body = _PROLOGUE.split("\n") + [f"nonlocal {_name(free)}" for free in code.free_names]
    steps = []
    for instruction in _instructions(code):
        steps += [f"if _at <= {instruction.place}:", *_indented(_statement(code, instruction))]
    return [f"def {name}({', '.join(parameters)}):", *_indented([*body, "while True:", *_indented(steps)])]


def _statement(code: OldCode, instruction: _Instruction) -> List[str]:
    argument = instruction.argument
    if instruction.code == _LOAD_CONSTANT:
        constant = code.constants[argument]
        if isinstance(constant, OldCode):
            return [*_definition(constant, "_inner"), "_s.append(_inner)"]
        return [f"_s.append({_literal(constant)})"]
    if instruction.code == _COMPARE and argument < len(_COMPARISONS):
        return [f"_s[-2:] = [_s[-2] {_COMPARISONS[argument]} _s[-1]]"]
    template = _templates(code).get(instruction.code)
    if template is None:
        raise ValueError(f"{code.name} has the instruction {instruction.code}, as for a `try` or a `with`")
    tables = {"name": code.names, "local": code.local_names, "cell": code.cell_names + code.free_names}
    names = {field: _name(table[argument]) for field, table in tables.items() if "{" + field in template}
    if "name!r" in template:  # A module's name has dots.
        names["name"] = code.names[argument]
    return template.format(n=argument, next=instruction.next, **names).split("\n")


def _templates(code: OldCode) -> Dict[int, str]:
    return _PYTHON2 if code.is_python2 else _PYTHON36 if _has_words(code) else _PYTHON35


def _has_words(code: OldCode) -> bool:
    """Return whether each instruction has two bytes, as since Python 3.6. The last one returns."""
    return not code.is_python2 and code.instructions[-1] != _RETURN


def _instructions(code: OldCode) -> Iterator[_Instruction]:
    data, place, start, extension = code.instructions, 0, 0, 0
    while place < len(data):
        size = 1 if _has_words(code) else 2 * (data[place] >= _FIRST_WITH_ARGUMENT)
        argument = extension | int.from_bytes(data[place + 1 : place + 1 + size], "little")
        operation, place = data[place], place + 1 + size
        if operation == (145 if code.is_python2 else 144):
            extension = argument << 8 * size
        else:
            yield _Instruction(start, operation, argument, place)
            start, extension = place, 0


def _literal(value: object) -> str:
    if isinstance(value, (tuple, frozenset)):
        return f"({''.join(f'{_literal(item)}, ' for item in value)})"
    return f"_b.{type(value).__name__}({repr(value)!r})" if isinstance(value, (float, complex)) else repr(value)


def _name(name: str) -> str:
    """Return a name that is an identifier today. A comprehension's argument was ".0"."""
    name = {"xrange": "range", "long": "int", "unicode": "str"}.get(name, re.sub(r"\W", "_", name))
    return f"{name}_" if keyword.iskeyword(name) and name not in ("True", "False", "None") else name


def _indented(lines: List[str]) -> List[str]:
    return [f"    {line}" for line in lines]
