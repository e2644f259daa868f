"""The user's files as syntax trees, found by the names under which the program imports them."""

from pathlib import Path
from typing import Callable, Dict, Iterator, List, Optional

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
            def on_leave(self, original_node, updated_node):  # type: ignore[no-untyped-def]
                result = change(original_node, updated_node)
                if original_node in lines:
                    for node in result.nodes if isinstance(result, cst.FlattenSentinel) else [result]:
                        lines[node] = lines[original_node]
                return result

        self.tree = self.tree.visit(Transformer())
        self._index()


class Files:
    """The modules below `folder` that have been asked for."""

    def __init__(self, folder: Path, read: Callable[[Path], bytes]) -> None:
        self.folder, self._read = folder, read
        self.loaded: Dict[Path, File] = {}

    def at(self, path: Path) -> File:
        if path not in self.loaded:
            parts = path.relative_to(self.folder).with_suffix("").parts
            name = ".".join(parts[:-1] if parts[-1] == "__init__" else parts)
            self.loaded[path] = File(path, name, self._read(path))
        return self.loaded[path]

    def find(self, name: str, beside: Path) -> Optional[Path]:
        """Return the file of the module `name`, or its folder if it is a package without a file."""
        for root in (beside, self.folder):
            base = root.joinpath(*name.split("."))
            for path in (base / "__init__.py", base.with_name(f"{base.name}.py")):
                if path.is_file():
                    return path
            if base.is_dir() and next(base.rglob("*.py"), None):
                return base
        return None
