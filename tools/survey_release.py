"""Write down the names and signatures of the TensorFlow release that this Python has.

    OLD_PYTHON tools/survey_release.py FOLDER

writes FOLDER/<major>.<minor>.json, which the other tools here read. It runs on Python 3.6 and needs no tf1compat.
The file maps each module path below `tensorflow` to its names, and each name to a record:

    {"module": REAL_NAME}                           a module
    {"id": N, "home": MODULE, "signature": [...]}   a function or class; a public class also has "members"
    {}                                              anything else

A module that `import tensorflow` does not load is read from its source: its functions and classes have no "id",
and what it imports is {"imported": true}.
"""

import ast
import importlib
import inspect
import json
import os
import sys
from types import ModuleType
from typing import Any, Dict, Iterator, List, Optional, Tuple

import tensorflow as tf

Record = Dict[str, Any]

_DEEPEST_ALIAS = 3  # As in keras.datasets.mnist.
_PUBLISHED_TREES = {"keras", "estimator", "saved_model", "distributions"}
_PUBLISHED_MODULES = {"app.flags", "nn.rnn_cell", "nn.seq2seq", "train.queue_runner"}
_UNINTERESTING_PARTS = {"include", "_api", "api", "kernel_tests", "testdata", "__pycache__"}


def path_of(module_name: str) -> Optional[str]:
    root, _, path = module_name.partition(".")
    if root == "tensorflow_estimator":
        return path
    return path if root in ("tensorflow", "tensorflow_core") else None


def signature_of(value: Any) -> Optional[List[str]]:
    value = value.__init__ if inspect.isclass(value) else value
    while hasattr(value, "_tf_decorator"):
        value = value._tf_decorator.decorated_target
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return None
    return [
        str(parameter.replace(annotation=parameter.empty)).partition(" at 0x")[0]
        for parameter in parameters
        if parameter.name != "self"
    ]


def members_of(cls: type) -> Dict[str, Optional[List[str]]]:
    found = {name: getattr(cls, name, None) for name in dir(cls) if not name.startswith("__")}
    return {name: signature_of(member) if inspect.isroutine(member) else None for name, member in found.items()}


def describe(module: ModuleType, is_public: bool) -> Dict[str, Record]:
    records = {}
    for name in dir(module):
        if name.startswith("__"):
            continue
        try:
            value = getattr(module, name)
        except (AttributeError, ImportError):
            continue
        if issubclass(type(value), ModuleType):
            if path_of(value.__name__) is not None:
                records[name] = {"module": value.__name__}
        elif inspect.isclass(value) or inspect.isroutine(value):
            home = path_of(str(getattr(value, "__module__", "")))
            records[name] = {"id": id(value), "home": home, "signature": signature_of(value)}
            if is_public and inspect.isclass(value):
                records[name]["members"] = members_of(value)
        elif type(value).__module__ != "__future__":
            records[name] = {}
    return records


def is_meant(path: str, real: str) -> bool:
    """Return whether the private module `real` was meant to be public at `path`. Old releases leak others too."""
    parts = path.split(".")
    if real.endswith("_pb2") or parts[0] in ("platform", "sdca", "resources", "pywrap_tensorflow", "tools"):
        return len(parts) == 1
    if parts[0] == "contrib":
        return "keras" in parts or (real.startswith("contrib.") and len(parts) <= (4 if "learn" in parts else 3))
    return len(parts) == 1 or parts[0] in _PUBLISHED_TREES or path in _PUBLISHED_MODULES


def public_modules(module: ModuleType, path: str, aliases: int) -> Iterator[Tuple[str, Dict[str, Record]]]:
    records = describe(module, is_public=not path.startswith("contrib"))
    yield path, records
    for name, record in records.items():
        below = f"{path}.{name}".lstrip(".")
        real = path_of(record.get("module", ""))
        if not real or name.startswith("_") or name == "python" or below in ("core", "compat.v1", "compat.v2"):
            continue
        depth = aliases + (not real.endswith(below))
        if depth <= _DEEPEST_ALIAS and name not in path.split(".") and (real.endswith(below) or is_meant(below, real)):
            yield from public_modules(getattr(module, name), below, depth)


def source_files() -> Iterator[Tuple[str, str]]:
    root = os.path.dirname(os.path.dirname(os.path.dirname(inspect.getfile(tf.Graph))))
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = [subfolder for subfolder in subfolders if subfolder not in _UNINTERESTING_PARTS]
        for file in files:
            if file.endswith(".py") and not file.endswith("_test.py"):
                parts = os.path.relpath(os.path.join(folder, file[:-3]), root).split(os.sep)
                yield ".".join(part for part in parts if part != "__init__"), os.path.join(folder, file)


def defined_in(file: str, path: str) -> Dict[str, Record]:
    """Read the names of a module that nothing imported. Importing it might run a program."""
    with open(file, "rb") as source:
        try:
            statements = ast.parse(source.read()).body
        except SyntaxError:
            return {}
    records: Dict[str, Record] = {}
    for node in statements:
        if isinstance(node, ast.FunctionDef):
            records[node.name] = {"home": path, "signature": [argument.arg for argument in node.args.args]}
        elif isinstance(node, ast.ClassDef):
            records[node.name] = {"home": path, "signature": None}
        elif isinstance(node, ast.Assign):
            records.update((target.id, {}) for target in node.targets if isinstance(target, ast.Name))
        elif isinstance(node, ast.ImportFrom) and path_of(node.module or ""):
            records.update(
                (alias.asname or alias.name, {"imported": True}) for alias in node.names if alias.name != "*"
            )
    return {name: record for name, record in records.items() if not name.startswith("__")}


def survey() -> Dict[str, Dict[str, Record]]:
    is_today = tf.__version__.startswith("2.")
    if not is_today:
        tf.contrib = importlib.import_module("tensorflow.contrib")
    modules = dict(public_modules(tf.compat.v1 if is_today else tf, "", 0))
    for path, file in source_files():
        if path not in modules and not path.startswith(("compat.v1", "compat.v2")):
            loaded = sys.modules.get("tensorflow." + path)
            modules[path] = describe(loaded, is_public=False) if loaded else defined_in(file, path)
    return modules


if __name__ == "__main__":
    version = ".".join(tf.__version__.split(".")[:2])
    with open(os.path.join(sys.argv[1], version + ".json"), "w") as output:
        json.dump(survey(), output)
