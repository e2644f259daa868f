"""The support module of a port: those definitions of `port/support/` that its files use."""

import ast
import functools
from pathlib import Path
from typing import Dict, Iterable, NamedTuple, Set

#: The modules in an order in which each needs only earlier ones while it is imported.
_MODULES = """steps variables scopes initializers ops images losses metrics layers slim nets rnn attention decoding
    crf distributions optimizers summaries checkpoints monitors data queues columns text estimators canned keras_2
    flags mnist"""
_HEADER = '"""What this program needs of TensorFlow 1 that TensorFlow 2 and Keras 3 lack, or compute otherwise."""\n'


class _Definition(NamedTuple):
    text: str
    mentions: Set[str]
    is_import: bool


@functools.lru_cache(maxsize=None)
def _definitions() -> Dict[str, _Definition]:
    found = {}
    for module in _MODULES.split():
        source = (Path(__file__).parents[1] / "support" / f"{module}.py").read_text("utf-8")
        lines = source.splitlines()
        for node in ast.parse(source).body:
            start = min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))) - 1
            while lines[start - 1].startswith("#"):
                start -= 1
            mentions = {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
            is_import = isinstance(node, (ast.Import, ast.ImportFrom))
            definition = _Definition("\n".join(lines[start : node.end_lineno]), mentions, is_import)
            if isinstance(node, (ast.Import, ast.ImportFrom)) and "tf1compat" not in definition.text:
                start = f"from {node.module} import" if isinstance(node, ast.ImportFrom) else "import"
                for alias in node.names:
                    text = f"{start} {alias.name}" + (f" as {alias.asname}" if alias.asname else "")
                    found[alias.asname or alias.name] = definition._replace(text=text)
            elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
                found[node.name] = definition
            elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                found[node.targets[0].id] = definition
    return found


def _is_library(import_line: str) -> bool:
    return import_line.split()[1] in ("absl", "keras", "numpy", "tensorflow")


def support_module(used: Iterable[str]) -> str:
    definitions = _definitions()
    needed: Set[str] = set()
    pending = list(used)
    while pending:
        name = pending.pop()
        if name in definitions and name not in needed:
            needed.add(name)
            pending += definitions[name].mentions
    chosen = [definition for name, definition in definitions.items() if name in needed]
    imports = sorted(
        {part.text for part in chosen if part.is_import}, key=lambda line: (_is_library(line), line[0] == "f", line)
    )
    libraries = [line for line in imports if _is_library(line)]
    imports = [*imports[: -len(libraries) or None], *([""] if len(libraries) < len(imports) else []), *libraries]
    return (
        "\n".join([_HEADER, *imports]) + "".join(f"\n\n\n{part.text}" for part in chosen if not part.is_import) + "\n"
    )
