"""The layers and optimizers that generated code builds on. A folder gets only those that its model uses."""

import ast
import functools
import pkgutil
from typing import Dict, Iterable, Iterator, List, Set

from tf1compat.session.walks import reachable

FILES = ("layers", "optimizers")


def template(name: str) -> str:
    return (pkgutil.get_data(__package__, f"templates/{name}.py") or b"").decode("utf-8")


@functools.lru_cache(maxsize=None)
def _definitions(name: str) -> Dict[str, str]:
    source = template(name)
    found = (it for it in ast.parse(source).body if isinstance(it, (ast.FunctionDef, ast.ClassDef)))
    return {it.name: ast.get_source_segment(source, it) or "" for it in found}


def names() -> Set[str]:
    return {name for file in FILES for name in _definitions(file)}


def names_in(source: str) -> Iterator[str]:
    return (it.id for it in ast.walk(ast.parse(source)) if isinstance(it, ast.Name))


def imports(used: Set[str]) -> List[str]:
    wanted = {file: sorted(used.intersection(_definitions(file))) for file in FILES}
    return [f"from {file} import {', '.join(names)}" for file, names in wanted.items() if names]


def excerpt(file: str, used: Iterable[str]) -> str:
    """The template `file` with just the definitions in `used` and those that they need; empty if there are none."""
    definitions = _definitions(file)
    needed = set(definitions).intersection(reachable(used, lambda name: names_in(definitions.get(name, ""))))
    source = template(file)
    header = source[: source.index(next(iter(definitions.values())))]
    return header + "\n\n\n".join(text for name, text in definitions.items() if name in needed) + "\n" if needed else ""
