"""Following the names that a module takes from the project's other modules, or from a star import, to their library."""

from typing import Dict, List, Optional, Sequence

from tf1compat.source.modules import ModuleSummary
from tf1compat.source.uses import Use


def uses_through_imports(module: ModuleSummary, project: Sequence[ModuleSummary]) -> List[Use]:
    """Return the module's uses, with `utils.slim.conv2d` as `tensorflow.contrib.slim.conv2d` and so on."""
    by_name = {other.name: other for other in project if other is not module}
    starred = _starred(module, by_name, set())
    found = [use._replace(path=_resolved(use.path, by_name)) for use in module.uses]
    for use in module.unbound_uses:
        first, dot, rest = use.path.partition(".")
        path = starred.get(first) or _in_starred_library(module, first)
        if path:
            found.append(use._replace(path=_resolved(path + dot + rest, by_name)))
    return found


def _starred(module: ModuleSummary, by_name: Dict[str, ModuleSummary], seen: set) -> Dict[str, str]:
    aliases: Dict[str, str] = {}
    for name in {path.rpartition(".")[2] for path in module.starred} & by_name.keys() - seen:
        aliases.update({**_starred(by_name[name], by_name, seen | {name}), **by_name[name].aliases})
    return aliases


def _in_starred_library(module: ModuleSummary, name: str) -> Optional[str]:
    """Return the path of a name that can only have come from a module of TensorFlow."""
    is_certain = len(module.starred) == 1 and module.starred[0].partition(".")[0] == "tensorflow"
    return f"{module.starred[0]}.{name}" if is_certain else None


def _resolved(path: str, by_name: Dict[str, ModuleSummary], depth: int = 5) -> str:
    parts = path.split(".")
    for index, (owner, name) in enumerate(zip(parts, parts[1:]) if depth and parts[0] != "tensorflow" else ()):
        if owner in by_name and name in by_name[owner].aliases:
            return _resolved(".".join([by_name[owner].aliases[name], *parts[index + 2 :]]), by_name, depth - 1)
    return path
