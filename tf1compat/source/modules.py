"""What is kept of one file once it is read: its uses of other modules, the names that it refers to, and its dialect."""

import ast
import collections
import functools
import operator
import os
from pathlib import Path
from typing import Dict, Iterator, List, Mapping, NamedTuple, Sequence, Set, Tuple

from tf1compat.source.caching import cached
from tf1compat.source.contexts import Context, contexts_in, is_main_block, main_block_of
from tf1compat.source.dialect_signs import Sign, signs_in
from tf1compat.source.files import shortened
from tf1compat.source.findings import Finding, Place
from tf1compat.source.nodes import called_name, name_of, string
from tf1compat.source.reading import ParsedCode, read
from tf1compat.source.uses import Use, uses_in


class Import(NamedTuple):
    #: The dotted name. Its last part may be a module or a name in one.
    name: str
    #: The number of leading dots.
    level: int
    place: Place
    context: Context


class ModuleSummary(NamedTuple):
    path: Path
    #: What could not be read or parsed.
    faults: List[Finding]
    #: These four are the parts of `Uses`.
    uses: List[Use]
    unbound_uses: List[Use]
    aliases: Dict[str, str]
    starred: List[str]
    imports: List[Import]
    #: The names and strings that its code mentions, by the functions and classes that the code stands in.
    mentions: Dict[Tuple[str, ...], Set[str]]
    #: Its string literals that could name a module.
    dotted_strings: Set[str]
    #: The names that it binds, and the modules that it imports.
    bound: Set[str]
    signs: List[Sign]
    #: The relative folders that it seems to put on `sys.path`.
    added_folders: List[str]
    has_main_block: bool
    #: Whether its top level does more than define names.
    has_statements: bool

    @property
    def name(self) -> str:
        """The last part of the name under which it is imported."""
        return self.path.absolute().parent.name if self.path.stem == "__init__" else self.path.stem


def read_module(path: Path) -> ModuleSummary:
    """Read a file, or recall it if it has not changed since."""
    status = os.stat(path) if os.path.exists(path) else None
    state = status and (status.st_ctime_ns, status.st_mtime_ns, status.st_size)
    return _recall(shortened(path), os.path.abspath(path), state)


@functools.lru_cache(maxsize=None)
def _recall(path: Path, absolute_path: str, state: object) -> ModuleSummary:
    return cached(("module", path, absolute_path), state, lambda: _read(path))


def _read(path: Path) -> ModuleSummary:
    units, faults = read(path)
    try:
        return _summarize(path, units, faults)
    except RecursionError:
        fault = Finding(Place(str(path), 1), "unreadable", path.name, "cannot be read: it is nested too deeply")
        return _summarize(path, [], [*faults, fault])


def _summarize(path: Path, units: Sequence[ParsedCode], faults: List[Finding]) -> ModuleSummary:
    contexts = contexts_in([unit.tree for unit in units], main_block_of(path))
    bound = {name for node in contexts for name in _names_bound_by(node)}
    uses, unbound_uses, aliases, starred = uses_in(str(path), units, contexts, bound)
    statements = [statement for unit in units for statement in unit.tree.body]
    return ModuleSummary(
        path=path,
        faults=faults,
        uses=uses,
        unbound_uses=unbound_uses,
        aliases=aliases,
        starred=starred,
        imports=list(_imports(path, contexts)),
        mentions=_mentions(contexts),
        dotted_strings={text for text in map(string, contexts) if text.replace(".", "_").isidentifier()},
        bound=bound,
        signs=signs_in(path, units, contexts, uses, bound),
        added_folders=[_folder_in(use.call) for use in uses if use.call and use.path.startswith("sys.path.")],
        has_main_block=any(map(is_main_block, statements)),
        has_statements=any(map(_does_something, statements)),
    )


def _imports(path: Path, contexts: Mapping[ast.AST, Context]) -> Iterator[Import]:
    for node, context in contexts.items():
        if isinstance(node, ast.Import):
            yield from (Import(alias.name, 0, Place(str(path), node.lineno), context) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                name = f"{node.module or ''}.{alias.name}".strip(".*")
                yield Import(name, node.level, Place(str(path), node.lineno), context)


def _mentions(contexts: Mapping[ast.AST, Context]) -> Dict[Tuple[str, ...], Set[str]]:
    mentions: Dict[Tuple[str, ...], Set[str]] = collections.defaultdict(set)
    for node, context in contexts.items():
        name = node.name if isinstance(node, ast.alias) and node.asname else name_of(node) or string(node)
        if name and not context.behind_test:
            mentions[context.inside].add(name)
    return mentions


def _names_bound_by(node: ast.AST) -> List[str]:
    if isinstance(node, (ast.Name, ast.Attribute)):
        return [] if isinstance(node.ctx, ast.Load) else [name_of(node)]
    if isinstance(node, ast.alias):
        return [node.name.partition(".")[0], node.asname or node.name]
    if isinstance(node, ast.ImportFrom):
        return [(node.module or "").partition(".")[0]]
    if isinstance(node, (ast.FunctionDef, ast.ClassDef, ast.ExceptHandler)):
        return [node.name or ""]
    return [node.arg] if isinstance(node, ast.arg) else []


def _folder_in(call: ast.Call) -> str:
    """Return the literal parts of a path, as in `sys.path.append(os.path.join(HERE, "..", "utils"))`."""
    literals = sorted(filter(string, ast.walk(call)), key=operator.attrgetter("lineno", "col_offset"))
    return "/".join(string(node).strip("/") for node in literals)


def _does_something(statement: ast.stmt) -> bool:
    is_call = isinstance(statement, ast.Expr) and bool(called_name(statement.value))
    return is_call or isinstance(statement, (ast.For, ast.While, ast.With))
