"""Write tf1compat/port/rewrite/renames.tsv: the old names whose very object TensorFlow 2 has under some name.

Run it with the oldest TensorFlow 2 that a port may run on.
"""

import inspect
import types
from pathlib import Path

import tensorflow as tf

TARGET = Path(__file__).parents[1] / "tf1compat" / "port" / "rewrite" / "renames.tsv"
SKIPPED = {"compat", "raw_ops", "keras", "estimator", "layers", "rnn_cell", "losses", "metrics", "optimizers"}
SKIPPED |= {"initializers", "flags", "app", "logging", "dtensor", "numpy", "lite", "tpu", "autograph", "xla", "mlir"}


def members(module: types.ModuleType, prefix: str = "") -> dict:
    found = {}
    for name in dir(module):
        if not name.startswith("_") and name not in SKIPPED:
            value = getattr(module, name)
            if not isinstance(value, types.ModuleType):
                found[prefix + name] = inspect.unwrap(value) if callable(value) else value
            elif value.__name__.startswith("tensorflow._api") and prefix.count(".") < 2:
                found.update(members(value, f"{prefix}{name}."))
    return found


def main() -> None:
    new = members(tf)
    names: dict = {}
    for name in sorted(new, key=lambda name: ("experimental" in name, name.count("."), len(name))):
        names.setdefault(id(new[name]), name)
    rows = [
        f"{old}\t{old if new.get(old) is value else names[id(value)]}\n"
        for old, value in sorted(members(tf.compat.v1).items())
        if new.get(old) is value or (id(value) in names and not isinstance(value, (int, str)))
    ]
    TARGET.write_text("# old name, new name. Written by tools/write_renames.py.\n" + "".join(rows))


if __name__ == "__main__":
    main()
