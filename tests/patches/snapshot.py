"""Prints how the loaded modules, classes and functions change as tf1compat is used, beside what it has recorded."""

import collections.abc
import contextlib
import gc
import importlib
import json
import sys
from types import FunctionType, ModuleType

import tf1compat
from tf1compat import patching
from tf1compat._tf import IS_TF1, behaviour, tf
from tools.write_patches import use_the_old_api

ABSENT = object()


def is_foreign(module_name):
    return str(module_name).partition(".")[0] not in ("tf1compat", "tests", "tools", "__main__", "wrapt")


def all_classes():
    found, pending = {}, [object]
    while pending:
        for subclass in type.__subclasses__(pending.pop()):
            if id(subclass) not in found:
                found[id(subclass)] = subclass
                pending.append(subclass)
    return found.values()


def attributes_of(owner):
    if isinstance(owner, FunctionType):
        return {"__code__": [owner.__code__, owner.__kwdefaults__]}
    return {**vars(owner), "meta_path": list(sys.meta_path)} if owner is sys else dict(vars(owner))


def snapshot():
    """Each foreign module, class and function by its id, with its attributes."""
    gc.unfreeze()
    owners = [module for name, module in sys.modules.items() if is_foreign(name) and type(module) is ModuleType]
    owners += [cls for cls in all_classes() if is_foreign(vars(cls).get("__module__"))]
    owners += [value for value in gc.get_objects() if type(value) is FunctionType and is_foreign(value.__module__)]
    return {id(owner): (owner, attributes_of(owner)) for owner in owners}


def is_same(name, old, new):
    if name in ("__code__", "meta_path") and type(old) is type(new) is list:
        return list(map(id, old)) == list(map(id, new))
    return old is new


def is_bookkeeping(name, old, new):
    """Whether Python makes this change by itself, as a submodule is imported or a class is inspected."""
    is_cache = name in ("__warningregistry__", "__slotnames__", "__annotations__")
    is_cache = is_cache or new is getattr(collections.abc, name, None)  # Python 3.7 copies these to `collections`.
    if name == "_CONFIG_VARS":  # `sysconfig` fills this in when it is first asked for a path.
        return old is None
    return old is ABSENT and (type(new) is ModuleType or is_cache)


def is_state(owner, name, old, new):
    """Whether a library may make this change as it runs: a counter, a cache or a lazily made global."""
    if any(type(new) is patch.value for patch in patching.applied):
        return True
    if name in ("__code__", "meta_path") or not is_foreign(getattr(new, "__module__", type(new).__module__)):
        return False
    is_code = callable(new) or hasattr(type(new), "__get__")
    return not is_code or (isinstance(owner, ModuleType) and old is None)


def compare(before, patches, ignoring=lambda *change: False):
    """What differs since the snapshot `before` but is not among `patches`, and the other way round."""
    recorded = {(id(patch.owner), patch.attribute): patch.target for patch in patches if patch.attribute.isidentifier()}
    changed, unrecorded = set(), []
    for owner, attributes in before.values():
        now = attributes_of(owner)
        for name in attributes.keys() | now.keys():
            old, new = attributes.get(name, ABSENT), now.get(name, ABSENT)
            if is_same(name, old, new):
                continue
            if (id(owner), name) in recorded:
                changed.add((id(owner), name))
            elif not is_bookkeeping(name, old, new) and not ignoring(owner, name, old, new):
                unrecorded.append(f"{getattr(owner, '__module__', '')} {owner.__name__}.{name}")
    finders = [finder for finder in sys.meta_path if type(finder).__module__.startswith("tf1compat")]
    unrecorded += [repr(finder) for finder in finders if not any(patch.value is finder for patch in patching.applied)]
    unchanged = [target for place, target in recorded.items() if place[0] in before and place not in changed]
    return {"changed": len(changed), "unrecorded": sorted(unrecorded), "unchanged": sorted(unchanged)}


def main():
    # A library has to be loaded before the snapshot, for the patches of it to show.
    if IS_TF1:
        dir(tf.contrib.slim)
    else:
        importlib.import_module("tf_keras.api._v1.keras")
        importlib.import_module("tf_keras.src.engine.base_layer_v1")
    before = snapshot()
    importlib.import_module("tf1compat.v1")
    on_import = compare(before, patching.applied)

    for library in () if IS_TF1 else ("tf_slim", "tensorflow_estimator.python.estimator.estimator_lib"):
        with contextlib.suppress(ImportError):  # It needs a bridge that is attached on first use.
            importlib.import_module(library)
    importlib.import_module("tf1compat.importer.in_process")
    # These are TensorFlow's own switches, which exchange some of its classes.
    behaviour.switch_to_tf1()
    before, earlier = snapshot(), len(patching.applied)
    tf1compat.install("1.15", legacy=["tools"])
    use_the_old_api()
    on_use = compare(before, patching.applied[earlier:], ignoring=is_state)
    unexplained = [f"{patch.file}:{patch.line}" for patch in patching.applied if not (patch.when and patch.why)]
    print(json.dumps({"import": on_import, "use": on_use, "unexplained": unexplained}))


if __name__ == "__main__":
    main()
