"""The direction of imports between the parts of the package, and the one room for private names."""

import ast
import functools
from pathlib import Path

import pytest

import tf1compat

PACKAGE = Path(tf1compat.__file__).parent
FILES = sorted(PACKAGE.rglob("*.py"))

# A part imports only from the rows above its own.
ROWS = [
    {"aliases", "errors", "patching", "targets", "wording"},
    {"child_processes", "files", "locations", "memory", "progress", "numerics", "versions"},
    {"changes", "name_tables", "proxies", "signatures"},
    {"_tf", "history", "old_bytecode"},
    {"session"},
    {"gradients"},
    {"legacy"},
    {"v1"},
    {"source"},
    {"old_libs"},
    {"graph"},
    {"speed"},
    {"environment", "importer"},
    {"check", "explain", "setup", "verify", "recording"},
    {"port"},
    {"testing"},
    {"cli"},
    {"__init__", "__main__"},
]
RANK = {part: rank for rank, row in enumerate(ROWS) for part in row}


@functools.lru_cache(maxsize=None)
def imports():
    return list(_imports())


def _imports():
    """(part, imported dotted name, place) for every import statement in the package."""
    for file in FILES:
        part = Path(file.relative_to(PACKAGE).parts[0]).stem
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, (ast.Import, ast.ImportFrom)) and not getattr(node, "level", 0):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((part, prefix + alias.name, f"{file}:{node.lineno}") for alias in node.names)


def test_parts_import_only_from_the_rows_above():
    upward = []
    for part, name, place in imports():
        package, imported = [*name.split("."), ""][:2]
        if package == "tf1compat" and imported in RANK and imported != part and RANK[imported] >= RANK[part]:
            upward.append(place)
    assert upward == []


def module_name(file):
    return ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).replace(".__init__", "")


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and under TYPE_CHECKING count too."""
    modules = {module_name(file) for file in FILES}
    needs = {name: set() for name in modules}
    for _, name, place in imports():
        importer = module_name(Path(place.rpartition(":")[0]))
        imported = name if name in modules else name.rpartition(".")[0]
        if importer in needs and imported in needs and imported != importer:
            needs[importer].add(imported)
    # What remains, once the modules that need none of the rest or that none of the rest needs are gone, is circles.
    while True:
        needed = set().union(*needs.values())
        remaining = {name: needs[name] & needs.keys() for name in needs if needs[name] and name in needed}
        if remaining == needs:
            break
        needs = remaining
    assert needs == {}


def test_only_one_part_imports_the_insides_of_tensorflow():
    private = ("tensorflow.python", "tensorflow_estimator.python", "tf_keras.src", "keras.src", "tf1compat._tf.private")
    assert [place for part, name, place in imports() if name.startswith(private) and part != "_tf"] == []


def private_names():
    for file in FILES:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "require":
                arguments = [ast.literal_eval(argument) for argument in node.args]
                marks = [pytest.mark.tf2_only] if "v2" in file.relative_to(PACKAGE).parts else []
                yield pytest.param(file, arguments, id=arguments[1], marks=marks)


@pytest.mark.parametrize(("file", "arguments"), private_names())
def test_each_private_name_that_we_rely_on_exists(file, arguments):
    from tf1compat._tf.private import require
    from tf1compat.legacy.namespace import tf1

    if "v2" in file.parts:
        assert tf1.estimator.Estimator  # This loads Keras, and bridges the package of the estimators.
    __import__(module_name(file))
    assert require(*arguments) is not None


def test_a_lost_private_name_is_reported_with_its_feature_and_the_version():
    from tf1compat._tf import tf
    from tf1compat._tf.private import require

    with pytest.raises(ImportError, match=f"Juggling cannot work on TensorFlow {tf.__version__}: it needs .*balls"):
        require("Juggling", "tensorflow.python.framework.ops:balls")
