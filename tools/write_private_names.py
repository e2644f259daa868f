"""Write tf1compat/legacy/data/private_names.tsv from the surveys in a folder.

Usage: python -m tools.write_private_names FOLDER

The folder needs a survey of every old release and of each TensorFlow 2 that is tested. A private name gets a row if

- it was a public function or class under another name, so that it gets the same repairs as the public one; or
- it is gone from its module, and every TensorFlow 2 has one definition of that name with the same parameters; or
- it is a module that another one used to import.

With `--left` it lists the functions and classes that found no successor instead.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any, Dict, Iterator, List, NamedTuple, Optional, Sequence, Tuple

from tools.surveys import PACKAGE, Survey, read_current, read_old

_HEADER = "# applies on, old module, new module, names. Written by tools/write_private_names.py.\n"

# These live on in other distributions, and have tables of tsuccessor own.
_LIBRARIES = (
    *("keras", "layers", "estimator", "nn.rnn_cell"),
    *("python.keras", "python.layers", "python.estimator", "python.ops.rnn_cell", "python.ops.seq2seq"),
)
# SWIG's output, converters' internals and programs. What they share with a module of today is chance.
_NOT_API = ("python.pywrap_tensorflow_internal", "python.autograph.", "python.debug.examples", "python.kernel_tests")
# Each of these stands for a whole public module; see legacy/api/python.py.
_ALIASES = ("python.ops.standard_ops", "python.platform.flags")
# These leaked hundreds of names from elsewhere, of which only the public ones were meant.
_STAR_IMPORTERS = ("python", "python.pywrap_tensorflow")
_NOT_PUBLIC = (
    *("python", "contrib", "core", "compiler", "tools", "examples", "models", "lite.", "raw_ops"),
    *("platform", "pywrap_tensorflow", "resources", "sdca"),
)
# Old code imports modules through these, as in `from tensorflow.python.ops.rnn import rnn_cell_impl`.
_LEAKING = re.compile(r"python(\.(ops|framework|training)\.(?!gen_)\w+)?")


class OldName(NamedTuple):
    module: str
    name: str
    #: Its record in the last release that had it.
    record: Dict[str, Any]
    #: Its public paths in that release, and in the last release in which it had any.
    public: List[str]
    once_public: List[str]


def parameters(record: Dict[str, Any]) -> List[str]:
    return [
        parameter.partition("=")[0]
        for parameter in record.get("signature") or ()
        if not parameter.startswith(("*", "name="))
    ]


def accepts(new: Dict[str, Any], old: Dict[str, Any]) -> bool:
    kept = [parameter for parameter in parameters(old) if parameter != "name"]
    return parameters(new)[: len(kept)] == kept


def old_names(releases: Dict[str, Survey]) -> List[OldName]:
    found: Dict[Tuple[str, str], OldName] = {}
    for survey in releases.values():
        public = defaultdict(list)
        for module in sorted(survey, key=len):
            for name, record in survey[module].items():
                if "id" in record and not name.startswith("_") and not module.startswith(_NOT_PUBLIC + _LIBRARIES):
                    public[record["id"]].append(f"{module}.{name}".lstrip("."))
        for module, records in survey.items():
            if module.partition(".")[0] == "python" and not module.startswith(_LIBRARIES + _NOT_API + _ALIASES):
                for name, record in records.items():
                    paths, earlier = public.get(record.get("id"), []), found.get((module, name))
                    once = paths or (earlier.once_public if earlier else [])
                    found[module, name] = OldName(module, name, record, paths, once)
    return list(found.values())


def public_successor(old: OldName, last: Survey, hosts: Sequence[Survey]) -> Optional[str]:
    """Return the public name for `old`. One that it no longer had counts too, if it takes the same calls."""
    # That does not hold for a generated function, which stands for one op type.
    candidates = old.public if ".gen_" in old.module else old.once_public
    for path in sorted(candidates, key=lambda candidate: not f".{candidate}".endswith(f".{old.name}")):
        module, _, name = path.rpartition(".")
        if all(name in host.get(module, ()) for host in hosts):
            if old.public or (name == old.name and accepts(last[module][name], old.record)):
                return f"tf.{path}"
    return None


class Successors:
    """Where the given releases, all of them, define each name."""

    def __init__(self, hosts: Sequence[Survey]) -> None:
        self.hosts = hosts
        self.homes: Dict[str, List[str]] = defaultdict(list)
        for module, records in hosts[-1].items():
            if module.startswith("python.") and not module.startswith(_LIBRARIES + _NOT_API):
                for name, record in records.items():
                    if record.get("home") == module and self.have(module, name):
                        self.homes[name].append(module)

    def have(self, module: str, name: str) -> bool:
        return all(name in host.get(module, ()) for host in self.hosts)

    def have_module(self, module: str) -> bool:
        return all(module in host for host in self.hosts)

    def of(self, old: OldName) -> Optional[str]:
        is_op = ".gen_" in old.record["home"]
        # Hidden ops had an underscore until 1.7, and other functions have gained or lost one in place.
        for name in dict.fromkeys([old.name, old.name.lstrip("_"), f"_{old.name}"]):
            homes = [home for home in self.homes.get(name, ()) if (".gen_" in home) == is_op]
            homes = [home for home in homes if is_op or accepts(self.hosts[-1][home][name], old.record)]
            if old.record["home"] in homes:
                return f"tensorflow.{old.record['home']}.{name}"
            if name.startswith("_") and not is_op:  # Helpers in distant packages share a name by chance.
                homes = [home for home in homes if home.split(".")[:2] == old.record["home"].split(".")[:2]]
            if len(homes) == 1 and (is_op or name == old.name):
                return f"tensorflow.{homes[0]}.{name}"
        return None


def targets(names: List[OldName], last: Survey, hosts: Sequence[Survey]) -> Iterator[Tuple[OldName, Optional[str]]]:
    successors = Successors(hosts)
    moved_to = defaultdict(set)
    constants = []
    for old in names:
        public = public_successor(old, last, [last, *hosts])
        if public:
            yield old, public
        elif successors.have(old.module, old.name) or successors.have_module(f"{old.module}.{old.name}"):
            continue
        elif "module" in old.record:
            real = old.record["module"].partition(".")[2]
            if _LEAKING.fullmatch(old.module) and real.startswith("python.") and successors.have_module(real):
                if not old.name.startswith("_") and not real.startswith(_NOT_API):
                    yield old, f"tf.{real}"
        elif old.name.endswith("_eager_fallback") or old.module in _STAR_IMPORTERS:
            continue
        elif old.record.get("home"):
            target = successors.of(old)
            if target and old.record["home"] == old.module:
                moved_to[old.module].add(target.partition(".")[2].rpartition(".")[0])
            yield old, target
        elif not old.record and not old.name.startswith("_"):
            constants.append(old)
    # A constant has no signature to know it by, so it is looked for only where its neighbours went.
    for old in constants:
        homes = [home for home in sorted(moved_to[old.module]) if successors.have(home, old.name)]
        if homes:
            yield old, f"tensorflow.{homes[0]}.{old.name}"


def main(folder: Path, list_left: bool) -> None:
    releases = read_old(folder)
    names, last = old_names(releases), releases["1.15"]
    applies = defaultdict(list)
    for label, hosts in (("1", [last]), ("2", list(read_current(folder).values()))):
        for old, target in targets(names, last, hosts):
            if target or (list_left and label == "2" and old.record["home"] == old.module):
                applies[old.module, old.name, target].append(label)
    rows = defaultdict(list)
    for (module, name, target), labels in applies.items():
        home, _, new_name = (target or f".{name}").rpartition(".")
        # A name that has no successor in TensorFlow 2 gets no row for real 1.15 either, so that the two agree.
        if (target is None) == list_left and "2" in labels:
            rows[",".join(labels), module, home].append(name if name == new_name else f"{name}={new_name}")
    text = "".join("\t".join([*key, " ".join(sorted(rows[key]))]) + "\n" for key in sorted(rows))
    if list_left:
        print(text)
    else:
        (PACKAGE / "legacy" / "data" / "private_names.tsv").write_text(_HEADER + text)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--left" in sys.argv)
