"""Write the list of patches into docs/development.md: python -m tools.write_patches

Patches that last only while `verify`, `port` or a test helper runs are not listed, nor those for Python 2 programs.
"""

from collections import defaultdict
from pathlib import Path
from typing import Dict, Iterable, List, Set, Tuple

import tf1compat
from tf1compat import patching
from tf1compat.patching import Patch
from tools.pages import replace_section

_PACKAGE = Path(tf1compat.__file__).parent
_LIBRARIES = {"tensorflow": "TensorFlow", "tf_keras": "tf-keras", "tf_slim": "tf-slim", "numpy": "NumPy"}


def use_the_old_api() -> None:
    """Do what an old program does, so that the patches that wait for their first use are made too."""
    import numpy  # noqa: F401
    import tensorflow as tf

    _ = tf.keras.Model, tf.nn.rnn_cell.GRUCell, tf.estimator.Estimator, tf.contrib.slim.conv2d, tf.contrib.data.Dataset
    x = tf.constant(1.0)
    with tf1compat.gradient_override_map({"Neg": lambda op, grad: grad}):
        y = -x
    with tf.Session() as session:
        session.run(tf.gradients(y, x))


def short_name(patch: Patch) -> str:
    """Return the class or the last part of the module, and the attribute."""
    return ".".join(patch.target.split(".")[-2:])


def table_of(patches: Iterable[Patch]) -> List[str]:
    """Return a Markdown table in which patches with the same condition and reason share a row."""
    rows: Dict[Tuple[str, str], Dict[str, None]] = defaultdict(dict)
    for patch in patches:
        rows[patch.when, patch.why][f"`{short_name(patch)}`"] = None
    lines = ["| Target | It acts only when | Why |", "|---|---|---|"]
    return lines + [f"| {', '.join(names)} | {when} | {why} |" for (when, why), names in rows.items()]


def swaps_by_folder(swaps: Iterable[Patch]) -> List[str]:
    functions: Dict[str, Set[object]] = defaultdict(set)
    for swap in swaps:
        functions[Path(swap.file).parent.relative_to(_PACKAGE).as_posix()].add(swap.owner)
    lines = ["| Folder | Functions whose code it swaps |", "|---|---:|"]
    return lines + [f"| `{folder}/` | {len(functions[folder])} |" for folder in sorted(functions)]


def as_markdown(patches: List[Patch]) -> str:
    by_library: Dict[str, List[Patch]] = defaultdict(list)
    for patch in sorted(patches, key=lambda patch: patch.target):
        if patch.attribute != "__code__":
            by_library[_LIBRARIES.get(patch.target.partition(".")[0], "Python and other libraries")].append(patch)
    lines = []
    for library in sorted(by_library, key=lambda name: (name != "TensorFlow", name)):
        lines += [f"**{library}**", "", *table_of(by_library[library]), ""]
    lines += ["**Code swaps.** `tf1compat explain NAME` gives the condition and the reason of each.", ""]
    return "\n".join([*lines, *swaps_by_folder(patch for patch in patches if patch.attribute == "__code__")])


def main() -> None:
    tf1compat.install("1.15", legacy=["tools", "__main__"])
    use_the_old_api()
    replace_section("development.md", "patches", as_markdown(patching.applied))


if __name__ == "__main__":
    main()
