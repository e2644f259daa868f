"""Write tf1compat/history/positions.tsv from the surveys in a folder: python -m tools.write_positions FOLDER

A public function or class gets a row if a later release put new optional parameters before old ones. Those
whose required parameters changed places are in tf1compat/legacy/api/, where the arguments decide.
"""

import sys
from pathlib import Path
from typing import Any, Dict, Iterator, List, Optional, Sequence, Tuple

from tools.surveys import OLD_VERSIONS, PACKAGE, Survey, read_current, read_old

_HEADER = "# path, first release with another order, parameters before it. Written by tools/write_positions.py.\n"

_MODULES = ("", "image", "linalg", "losses", "math", "metrics", "nn", "random", "sparse", "strings", "summary", "train")
# TensorFlow makes instances of these itself, which would not be instances of a wrapper's subclass.
_SKIPPED = ("TensorArray", "RaggedTensor", "Variable")
# And these changed twice, or only in their experimental parameters.
_SKIPPED += ("get_local_variable", "function")
# A parameter that kept its place under a new name.
_RENAMED = {
    **dict.fromkeys(("dim", "concat_dim", "reduction_indices"), "axis"),
    **dict(keep_dims="keepdims", thresh="threshold", fn1="true_fn", fn2="false_fn", delimiter="sep"),
    **dict(seq_dim="seq_axis", batch_dim="batch_axis"),
}


def parameters(record: Optional[Dict[str, Any]]) -> List[str]:
    return [
        parameter.partition("=")[0]
        for parameter in (record or {}).get("signature") or ()
        if not parameter.startswith("*")
    ]


def order_of(old: Dict[str, Any], hosts: Sequence[List[str]]) -> Optional[str]:
    """Return the old parameters, with "_" for those that are still in place, or None if there is to be no row."""
    names = parameters(old)
    for place, name in enumerate(names):
        if not all(host[place : place + 1] in ([name], [_RENAMED.get(name)]) for host in hosts):
            if "=" in old["signature"][place] and all(set(names[place:]) <= set(host) for host in hosts):
                return ",".join(["_"] * place + names[place:]) if names[0] != "_sentinel" else None
            return None
    return None


def rows(releases: Dict[str, Survey], hosts: Sequence[Survey]) -> Iterator[Tuple[str, str, str]]:
    for module in _MODULES:
        for name in sorted(set(hosts[0][module]) - set(_SKIPPED)):
            today = [parameters(host[module].get(name)) for host in hosts]
            orders = [order_of(releases[version].get(module, {}).get(name, {}), today) for version in OLD_VERSIONS]
            for order, next_order, next_version in zip(orders, [*orders[1:], None], [*OLD_VERSIONS[1:], ""]):
                if order and order != next_order:
                    yield f"{module}.{name}".lstrip("."), next_version, order


def main(folder: Path) -> None:
    releases = read_old(folder)
    found = rows(releases, [releases["1.15"], *read_current(folder).values()])
    text = "".join("\t".join(row) + "\n" for row in found)
    (PACKAGE / "history" / "positions.tsv").write_text(_HEADER + text)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
