"""The user's files as syntax trees, found by the names under which the program imports them."""

from pathlib import Path
from typing import Callable, Dict, Iterator, List, Mapping, Optional, Sequence, Set

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

from tf1compat.port import syntax


class File:
    """One module of the program."""

    def __init__(self, path: Path, name: str, source: bytes) -> None:
        self.path, self.name = path, name
        self.tree = cst.parse_module(source)
        positions = MetadataWrapper(self.tree, unsafe_skip_copy=True).resolve(PositionProvider)
        self._lines = {node: range(span.start.line, span.end.line + 1) for node, span in positions.items()}
        self._index()

    def _index(self) -> None:
        self.parents = {child: node for node in syntax.walk(self.tree) for child in syntax.children(node)}
        aliases = [node for node in self.parents if isinstance(node, cst.ImportAlias)]
        self._imported = {alias.evaluated_alias or alias.evaluated_name.partition(".")[0] for alias in aliases}
        self.names = {node.value for node in self.parents if isinstance(node, cst.Name)}

    def is_imported(self, node: cst.CSTNode) -> bool:
        """Return whether `node` is a name that an import binds, or a chain of attributes of one."""
        while isinstance(node, cst.Attribute):
            node = node.value
        return isinstance(node, cst.Name) and node.value in self._imported

    def line(self, node: cst.CSTNode) -> int:
        """Return the line of the user's file that `node` comes from."""
        return self.lines(node)[0]

    def lines(self, node: cst.CSTNode) -> range:
        known = (self._lines[outer] for outer in (node, *self.ancestors(node)) if outer in self._lines)
        return next(known, range(1, 2))

    def ancestors(self, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def contains(self, outer: cst.CSTNode, node: cst.CSTNode) -> bool:
        return outer is node or any(ancestor is outer for ancestor in self.ancestors(node))

    def are_in_other_branches(self, one: cst.CSTNode, other: cst.CSTNode) -> bool:
        """Return whether the innermost node that holds both is an `if`, so that only one of them runs."""
        return isinstance(next((outer for outer in self.ancestors(one) if self.contains(outer, other)), None), cst.If)

    def function_of(self, node: cst.CSTNode) -> Optional[cst.CSTNode]:
        return next((outer for outer in self.ancestors(node) if isinstance(outer, (cst.FunctionDef, cst.Lambda))), None)

    def control_around(self, node: cst.CSTNode) -> List[syntax.StatementNode]:
        """Return the compound statements around `node` within its function, outermost first."""
        found = []
        for outer in self.ancestors(node):
            if isinstance(outer, (cst.FunctionDef, cst.Lambda, cst.ClassDef)):
                break
            if isinstance(outer, syntax.CONTROL):
                found.append(outer)
        return found[::-1]

    def transform(self, change: Callable[[cst.CSTNode, cst.CSTNode], object]) -> None:
        """Replace each node by `change(node, node with changed children)`, and remember which line it was on."""
        lines = self._lines

        class Transformer(cst.CSTTransformer):
            def on_leave(self, original_node: cst.CSTNode, updated_node: cst.CSTNode) -> object:
                result = change(original_node, updated_node)
                if original_node in lines:
                    for node in result.nodes if isinstance(result, cst.FlattenSentinel) else [result]:
                        lines[node] = lines[original_node]
                return result

        self.tree = self.tree.visit(Transformer())
        self._index()


class Files:
    """The modules of a program that have been asked for.

    Args:
        sources: The text of each file, by its path below the program's folder.
        search_path: The folders in which the program finds its modules.
    """

    def __init__(self, sources: Mapping[Path, bytes], search_path: Sequence[Path]) -> None:
        self._sources, self.search_path = sources, search_path
        self._folders = {folder for path in sources for folder in path.parents}
        self.loaded: Dict[Path, File] = {}

    def at(self, path: Path) -> File:
        if path not in self.loaded:
            self.loaded[path] = self._read(path)
        return self.loaded[path]

    def _read(self, path: Path) -> File:
        root = next(folder for folder in (*self.search_path, Path()) if folder in path.parents)
        parts = path.relative_to(root).with_suffix("").parts
        return File(path, ".".join(parts[:-1] if parts[-1] == "__init__" else parts), self._sources[path])

    def is_folder(self, path: Path) -> bool:
        return path in self._folders

    def defining(self, names: Set[str], beside: Path) -> List[File]:
        """Return the modules that define all of `names`, in the first folder of the search path that has any."""
        for root in dict.fromkeys((beside, *self.search_path)):
            for folder in (root, *sorted(inner for inner in self._folders if inner.parent == root)):
                paths = [path for path in sorted(self._sources) if path.parent == folder]
                likely = [path for path in paths if all(name.encode() in self._sources[path] for name in names)]
                files = [self.loaded.get(path) or self._read(path) for path in likely]
                found = [self.at(file.path) for file in files if names <= syntax.assigned_names(file.tree)]
                if found:
                    return found
        return []

    def find(self, name: str, beside: Path) -> Optional[Path]:
        """Return the file of the module `name`, or its folder if it is a package without a file."""
        for root in (beside, *self.search_path) if name else ():
            base = root.joinpath(*name.split("."))
            for path in (base / "__init__.py", base.with_name(f"{base.name}.py"), base):
                if path in self._sources or path in self._folders:
                    return path
        return None
