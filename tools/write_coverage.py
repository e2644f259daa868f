"""Write docs/api-coverage.md, by looking up every public name of real 1.15 here: python -m tools.write_coverage"""

from pathlib import Path
from typing import Iterator, List, NamedTuple

from tf1compat import versions
from tf1compat._tf import behaviour, tf
from tf1compat.history import names as history
from tf1compat.legacy import namespace

_PAGE = Path(__file__).parent.parent / "docs" / "api-coverage.md"
_INTRODUCTION = """\
# API coverage

Each public module of TensorFlow 1.15, and how many of its names `tf1compat run` provides on TensorFlow {version}.
A name counts if it resolves; the tests say whether it gives the old numbers. `tf1compat check` tells you whether your
code uses one of the gaps. To write this page again, run `python -m tools.write_coverage`.

The names come from real 1.15.5. They leave out names with a leading underscore, private modules, and modules that
`tf.contrib` leaks. A package counts together with its submodules.

| Part | Provided | Of | Share |
|---|---:|---:|---:|
"""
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


def total_row(title: str, modules: List[Module]) -> str:
    provided, total = sum(module.provided for module in modules), sum(module.total for module in modules)
    return f"| {title} | {provided} | {total} | {provided / total:.1%} |\n"


def row(module: Module) -> str:
    name, gaps = f"tf.{module.path}".rstrip("."), ", ".join(f"`{gap}`" for gap in module.gaps)
    return f"| `{name}` | {module.provided} | {module.total} | {gaps} |\n"


def section(title: str, modules: List[Module]) -> str:
    rows = [row(module) for module in modules if module.provided]
    absent = ", ".join(
        f"`tf.{module.path}` ({module.total})" for module in modules if module.total and not module.provided
    )
    table = f"\n## {title}\n\n| Module | Provided | Of | Gaps |\n|---|---:|---:|---|\n{''.join(rows)}"
    return table + (f"\nNot provided at all, with the number of names in each: {absent}.\n" if absent else "")


def main() -> None:
    behaviour.hide_deprecation_notices()
    behaviour.switch_to_tf1()
    core = [measure(path) for path in ["", *sorted(members(""))] if is_module(path) and path != "contrib"]
    contrib = [measure(path) for path in sorted(members("contrib")) if is_module(path)]
    parts = {"Outside `tf.contrib`": core, "`tf.contrib`": contrib}
    text = _INTRODUCTION.format(version=tf.__version__) + "".join(total_row(*part) for part in parts.items())
    _PAGE.write_text(text + "".join(section(*part) for part in parts.items()))


if __name__ == "__main__":
    main()
