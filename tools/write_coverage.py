"""Write the missing names into docs/keras-and-contrib.md: python -m tools.write_coverage

It looks up every public name of real 1.15 in the legacy namespace.
"""

import textwrap
from typing import Iterator, List, NamedTuple

from tf1compat import versions
from tf1compat._tf import behaviour, tf
from tf1compat.history import names as history
from tf1compat.legacy import namespace
from tools.pages import replace_section

_SUMMARY = (
    "On TensorFlow {version}, tf1compat provides {core} public names that real 1.15.5 had outside `tf.contrib`, "
    "and {contrib} inside it. A name counts if it can be looked up. A package counts together with its "
    "submodules, and modules that lack nothing are not listed."
)
_PRIVATE = {"python", "core", "compiler", "tools", "examples", "pywrap_tensorflow", "v1", "v2"}
# In `tf.contrib`, only these have public submodules.
_NESTED = ("contrib.keras", "contrib.distributions.bijectors")


class Module(NamedTuple):
    path: str
    total: int
    gaps: List[str]

    @property
    def provided(self) -> int:
        return self.total - len(self.gaps)


def members(module: str) -> Iterator[str]:
    for name, (_, last) in history.names_in(module).items():
        if last == versions.DEFAULT and not name.startswith("_") and name not in _PRIVATE:
            yield f"{module}.{name}".lstrip(".")


def is_module(path: str) -> bool:
    return bool(history.names_in(path))


def names_below(module: str) -> Iterator[str]:
    for path in members(module):
        if not is_module(path):
            yield path
        elif module and (not path.startswith(("contrib", "lite")) or path.startswith(_NESTED)):
            yield from names_below(path)


def resolves(path: str) -> bool:
    try:
        namespace.resolve(path)
    except (AttributeError, ImportError):
        return False
    return True


def measure(module: str) -> Module:
    paths = list(names_below(module))
    return Module(module, len(paths), sorted(path[len(module) :].lstrip(".") for path in paths if not resolves(path)))


def share_provided(modules: List[Module]) -> str:
    provided, total = sum(module.provided for module in modules), sum(module.total for module in modules)
    return f"{provided:,} of {total:,} ({provided / total:.1%})"


def row(module: Module) -> str:
    name, gaps = f"tf.{module.path}".rstrip("."), ", ".join(f"`{gap}`" for gap in module.gaps)
    return f"| `{name}` | {module.provided} of {module.total} | {gaps} |"


def as_markdown(core: List[Module], contrib: List[Module]) -> str:
    summary = _SUMMARY.format(version=tf.__version__, core=share_provided(core), contrib=share_provided(contrib))
    incomplete = [module for module in core + contrib if module.gaps]
    rows = [row(module) for module in incomplete if module.provided]
    table = "\n".join(["| Module | Provided | Missing |", "|---|---|---|", *rows])
    absent = ", ".join(f"`tf.{module.path}`" for module in incomplete if not module.provided)
    return "\n\n".join([textwrap.fill(summary, 120), table, textwrap.fill(f"Missing altogether are {absent}.", 120)])


def main() -> None:
    behaviour.hide_deprecation_notices()
    behaviour.switch_to_tf1()
    core = [measure(path) for path in ["", *sorted(members(""))] if is_module(path) and path != "contrib"]
    contrib = [measure(path) for path in sorted(members("contrib")) if is_module(path)]
    replace_section("keras-and-contrib.md", "coverage", as_markdown(core, contrib))


if __name__ == "__main__":
    main()
