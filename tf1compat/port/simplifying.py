"""Putting back the lists and comprehensions that the graph had unrolled."""

import ast
import copy
import re
from typing import Any, Dict, List, Optional, Sequence, Set, Tuple

_SHORTEST_SLICE = 4


class Simplifier(ast.NodeTransformer):
    def __init__(self, lists: Dict[Tuple[str, ...], str]) -> None:
        #: The source of each list that has a name, by the sources of its items.
        self.lists = dict(lists)
        #: The length of each list or tuple that a local name holds, by its source.
        self.lengths: Dict[str, int] = {}
        #: The lengths of those that were used item by item, so that their order matters.
        self.indexed: Set[int] = set()

    def expression(self, text: str) -> str:
        tree = self.visit(ast.parse(text.strip(), mode="eval").body)
        for subscript in [it for it in ast.walk(tree) if isinstance(it, ast.Subscript)]:
            length = self.lengths.get(ast.unparse(subscript.value), 0)
            self.indexed.add(length)
            if length > 4 and ast.unparse(subscript.slice) == str(length - 1):
                subscript.slice = ast.Constant(-1)
        return ast.unparse(tree)[1:-1] if isinstance(tree, ast.Tuple) and len(tree.elts) > 1 else ast.unparse(tree)

    def forget(self, name: str) -> None:
        """`name` is about to stand for something else."""
        self.lists = {
            items: whole
            for items, whole in self.lists.items()
            if name not in {it.partition("[")[0] for it in (whole, *items)}
        }

    def visit_Lambda(self, node: ast.Lambda) -> Any:
        self.generic_visit(node)
        body, names = node.body, [it.arg for it in node.args.args]
        if isinstance(body, ast.Call) and names and not body.keywords and list(map(ast.unparse, body.args)) == names:
            return body.func
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        mapped: Any = node.args[0] if ast.unparse(node.func) == "list" else None
        if mapped is not None and isinstance(mapped.args[0], ast.Lambda):
            function, items = mapped.args
            return ast.ListComp(function.body, [ast.comprehension(ast.Name(function.args.args[0].arg), items, [], 0)])
        # The switches of batch norm are off unless they are passed.
        node.keywords = [it for it in node.keywords if not re.fullmatch(r"update\w*=False", ast.unparse(it))]
        return node

    def visit_Tuple(self, node: ast.Tuple) -> Any:
        self.generic_visit(node)
        return self._whole(node.elts) or node

    def visit_List(self, node: ast.List) -> Any:
        self.generic_visit(node)
        whole = self._whole(node.elts)
        if whole is not None or len(node.elts) < 2:
            return whole or node
        columns: Dict[str, str] = {}
        item = self._common(node.elts, columns, {it.id for it in ast.walk(node) if isinstance(it, ast.Name)})
        if item is None or not columns:
            rest = self._whole(node.elts[1:]) if len(node.elts) > _SHORTEST_SLICE else None
            return node if rest is None else ast.List([node.elts[0], ast.Starred(rest, ast.Load())], ast.Load())
        source = next(iter(columns)) if len(columns) == 1 else f"zip({', '.join(columns)})"
        return ast.parse(f"[{ast.unparse(item)} for {', '.join(columns.values())} in {source}]", mode="eval").body

    def _whole(self, items: Sequence[Any]) -> Optional[Any]:
        """The list that `items` are, one by one."""
        texts = tuple(map(ast.unparse, items))
        name = self.lists.get(texts)
        if name is None and items and isinstance(items[0], ast.Subscript):
            name = self._slice(ast.unparse(items[0].value), texts)
        return None if name is None else ast.parse(name, mode="eval").body

    def _slice(self, base: str, texts: Tuple[str, ...]) -> Optional[str]:
        """The part of the list `base` that `texts` are."""
        every = tuple(f"{base}[{it}]" for it in range(self.lengths.get(base, 0)))
        if texts == every:
            return base
        if len(texts) < _SHORTEST_SLICE or texts[0] not in every:
            return None
        start, stop = every.index(texts[0]), every.index(texts[0]) + len(texts)
        if texts == every[start:stop]:
            return f"{base}[{start or ''}:{stop if stop < len(every) else ''}]"
        return f"{base}[::-1]" if texts == every[::-1] else None

    def _common(self, items: Sequence[Any], columns: Dict[str, str], taken: Set[str]) -> Optional[Any]:
        """One expression for all of `items`, with a loop variable wherever they run through a list."""
        first = items[0]
        if len(set(map(ast.dump, items))) == 1:
            return first
        whole = self._whole(items) if all(isinstance(it, (ast.Subscript, ast.Attribute)) for it in items) else None
        if whole is not None:
            source = ast.unparse(whole)
            letter = "v" if "variables" in source or "var_list" in source else source[0].lower()
            free = (
                it for it in (letter, "item", *(f"item_{n}" for n in range(9))) if it not in {*taken, *columns.values()}
            )
            return ast.Name(columns.setdefault(source, next(free)), ast.Load())
        if any(type(it) is not type(first) for it in items):
            return None
        merged = copy.copy(first)
        for field, value in ast.iter_fields(first):
            values = [getattr(it, field) for it in items]
            if isinstance(value, ast.AST):
                parts: List[Any] = [self._common(values, columns, taken)]
            elif isinstance(value, list) and len(set(map(len, values))) == 1:
                parts = [self._common(it, columns, taken) for it in zip(*values)]
            elif all(it == value for it in values):
                continue
            else:
                return None
            if any(it is None for it in parts):
                return None
            setattr(merged, field, parts if isinstance(value, list) else parts[0])
        return merged
