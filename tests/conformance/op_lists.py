"""A short text for a list of ops, which make up most of the answers.

Each op is written `name=Type(inputs)`. Names are relative, as paths are: an op's to the scope of the op before it, and
an input's to the scope of its op. `name=` is left out where the name is the type. So "a/Sub = Sub(x, y)" followed by
"a/Abs = Abs(a/Sub)" is "a/Sub=Sub(../x,../y) Abs(Sub)".
"""

import collections
import posixpath
import re

Op = collections.namedtuple("Op", "name type inputs")


def as_text(ops):
    words, scope = [], "/"
    for op in ops:
        name = posixpath.relpath("/" + op.name, scope)
        scope = posixpath.dirname("/" + op.name)
        inputs = ",".join(posixpath.relpath("/" + tensor, scope) for tensor in op.inputs)
        words.append(f"{op.type}({inputs})" if name == op.type else f"{name}={op.type}({inputs})")
    return " ".join(words)


def parse(text):
    ops, scope = [], ""
    for word in text.split():
        name, op_type, inputs = re.fullmatch(r"(?:(.+)=)?(\w+)\((.*)\)", word).groups()
        name = _absolute(name or op_type, scope)
        scope = posixpath.dirname(name)
        ops.append(Op(name, op_type, [_absolute(tensor, scope) for tensor in inputs.split(",") if tensor]))
    return ops


def _absolute(name, scope):
    return posixpath.normpath(posixpath.join(scope, name))
