"""The packages that a project declares, in its requirements files, its setup.py or its conda file."""

import ast
import re
from pathlib import Path
from typing import Dict, Iterable, Iterator, List

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from tf1compat.source import reading
from tf1compat.source.nodes import string
from tf1compat.source.pins import declaration_lines


def declared_requirements(folders: List[Path], known: Iterable[str]) -> Dict[str, Requirement]:
    """Return them by canonical name. A conda package counts only if it is `known` to have that name on PyPI too.

    Options, paths and URLs are passed over, so nothing is installed from a place that the project chooses.
    """
    found: Dict[str, Requirement] = {}
    for text in _texts(folders, set(map(canonicalize_name, known))):
        try:
            requirement = Requirement(text)
        except InvalidRequirement:
            continue
        if not requirement.url:
            found.setdefault(canonicalize_name(requirement.name), requirement)
    return found


def _texts(folders: List[Path], known: set) -> Iterator[str]:
    pip_indent = None
    for place, line in declaration_lines(folders):
        item = re.match(r"(\s*)-\s*([\w.-]+)(\S*)", line)
        if place.file.endswith(".txt"):
            yield line.partition(";")[0].strip()
        elif place.file.endswith((".yml", ".yaml")) and item:
            if item[2] + item[3] == "pip:":
                pip_indent = len(item[1])
            elif pip_indent is not None and len(item[1]) > pip_indent:
                yield item[2] + item[3]
            elif canonicalize_name(item[2]) in known:
                pip_indent = None
                yield item[2] + re.sub(r"^==?([\d.]*\d).*", r"==\1.*", item[3])
    for folder in folders:
        for unit in reading.read(folder / "setup.py")[0]:
            for node in ast.walk(unit.tree):
                if _names_requirements(node):
                    yield from filter(None, map(string, ast.walk(node)))


def _names_requirements(node: ast.AST) -> bool:
    if isinstance(node, ast.Assign) and isinstance(node.value, (ast.List, ast.Tuple)):
        return (
            re.fullmatch(r"(install_)?(requires|required_packages|reqs)", getattr(node.targets[0], "id", ""), re.I)
            is not None
        )
    return isinstance(node, ast.keyword) and node.arg == "install_requires" and isinstance(node.value, ast.List)
