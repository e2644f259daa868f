"""Finding the `open` calls whose files hold pickles, which Python 3 reads and writes as bytes."""

import re
from typing import Optional, Set

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.files import File

_PICKLING = re.compile(r"(?:c?[pP]ickle|pkl|pk)\.(load|loads|dump)")


def pickling(node: cst.CSTNode) -> Optional[str]:
    """Return "load", "loads" or "dump" for a call of that function of `pickle`."""
    match = _PICKLING.fullmatch(syntax.code(node.func)) if isinstance(node, cst.Call) else None
    return match[1] if match else None


def opened_for_pickles(file: File) -> Set[cst.CSTNode]:
    opened = set()
    for call in file.parents:
        position = {"load": 0, "dump": 1}.get(pickling(call) or "")
        if isinstance(call, cst.Call) and position is not None and position < len(call.args):
            stream = call.args[position].value
            opened.add(_last_value(file, stream) if isinstance(stream, cst.Name) else stream)
    return {call for call in opened if isinstance(call, cst.Call) and syntax.code(call.func) in ("open", "file")}


def in_binary_mode(call: cst.Call) -> cst.Call:
    arguments = list(call.args)
    if len(arguments) == 1:
        return call.with_changes(args=[*arguments, cst.Arg(syntax.string("rb"))])
    mode = arguments[1].value
    if isinstance(mode, cst.SimpleString) and "b" not in mode.raw_value:
        arguments[1] = arguments[1].with_changes(value=cst.SimpleString(f"{mode.quote}{mode.raw_value}b{mode.quote}"))
    return call.with_changes(args=arguments)


def _last_value(file: File, name: cst.Name) -> Optional[cst.CSTNode]:
    """Return what an assignment or a `with` has last bound `name` to, further up in the file."""
    value = None
    for node in syntax.walk(file.tree):
        if node is name:
            break
        if isinstance(node, cst.WithItem) and node.asname and node.asname.name.deep_equals(name):
            value = node.item
        elif isinstance(node, cst.Assign) and node.targets[0].target.deep_equals(name):
            value = node.value
    return value
