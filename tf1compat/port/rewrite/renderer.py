"""Writing out statements and expressions with replacements, while all that is unchanged stays as it was written."""

import itertools
from dataclasses import dataclass, field
from typing import Callable, Dict, Iterable, List, Optional, Sequence, Set, Union

import libcst as cst
from libcst import BaseStatement as Line

from tf1compat.port import syntax
from tf1compat.port.rewrite import tidying
from tf1compat.port.rewrite.call import with_last_comma
from tf1compat.port.syntax import StatementNode

#: Stands in for an argument, an element or a parameter that is left out.
DROP = cst.RemoveFromParent()
Replacement = Union[cst.CSTNode, cst.RemovalSentinel, Callable[..., cst.CSTNode]]


@dataclass
class Layout:
    """Says which statements of a block are written, and what is changed in them."""

    keeps: Callable[[StatementNode], bool] = lambda node: True
    #: Whether a compound statement is left out, and only what it holds is written.
    unwraps: Callable[[StatementNode], bool] = lambda node: False
    #: Whether the code is part of a step.
    in_step: bool = True
    #: Whether tensors are left out, as they are from the setup of a split function.
    erases: bool = False
    replacements: Dict[cst.CSTNode, Replacement] = field(default_factory=dict)
    #: Lines to put before or after a statement, whether that is kept or not.
    before: Dict[StatementNode, List[Callable[..., Iterable[Line]]]] = field(default_factory=dict)
    after: Dict[StatementNode, List[Callable[..., Iterable[Line]]]] = field(default_factory=dict)
    #: Whether this layout takes over the comments of the statements that no other has written.
    keeps_comments: bool = False


class Rules:
    """The rewriting that does not depend on where a statement ends up."""

    def before_parts(self, renderer: "Renderer", node: cst.CSTNode) -> Optional[cst.CSTNode]:
        return None

    def after_parts(self, renderer: "Renderer", original: cst.CSTNode, updated: cst.CSTNode) -> Replacement:
        return updated

    def statement(self, renderer: "Renderer", node: StatementNode, lines: List[Line]) -> List[Line]:
        return lines

    def definition(self, renderer: "Renderer", node: Union[cst.FunctionDef, cst.ClassDef]) -> List[Line]:
        return [renderer.compound(node)]

    def context_item(
        self, renderer: "Renderer", node: cst.With, item: cst.WithItem, inside: Set[cst.CSTNode]
    ) -> Optional[cst.WithItem]:
        return renderer.render(item)


class Renderer:
    def __init__(self, rules: Rules, layout: Layout, claimed: Set[cst.CSTNode]) -> None:
        self.rules, self.layout = rules, layout
        #: The lines whose comments have been written somewhere.
        self._claimed = claimed
        #: Lines that a rule wants before and after the statement that is being written.
        self.prefix: List[Line] = []
        self.suffix: List[Line] = []
        #: The statements that have been written, or for which something has.
        self.written: Set[cst.CSTNode] = set()
        #: The call for which the making of its object is being written, and whether that happens in a layer.
        self.constructing: Optional[cst.CSTNode] = None
        self.in_layer = False

    def render(self, node: cst.CSTNode, replace: bool = True) -> cst.CSTNode:
        """Return `node` rewritten. Without `replace`, a replacement of `node` itself is passed over."""
        if replace and node in self.layout.replacements:
            replacement = self.layout.replacements[node]
            return replacement(self) if callable(replacement) else replacement
        new = self.rules.before_parts(self, node)
        return self.rules.after_parts(self, node, self.render_parts(node)) if new is None else new

    def render_parts(self, node: cst.CSTNode, skip: Sequence[str] = ()) -> cst.CSTNode:
        changes = {}
        for name in syntax.fields_of(node):
            value = getattr(node, name)
            if name in skip or (name in ("attr", "keyword") and isinstance(value, cst.Name)):
                continue
            if isinstance(value, cst.CSTNode):
                new = self.render(value)
                if new is DROP and name == "value" and isinstance(node, (cst.Arg, cst.Element, cst.DictElement)):
                    return DROP
                changes[name] = cst.Name("None") if new is DROP else new
            elif isinstance(value, (list, tuple)):
                new = [item for item in map(self.render, value) if item is not DROP]
                is_same = len(new) == len(value) and all(one is other for one, other in zip(new, value))
                changes[name] = (
                    value
                    if is_same
                    else with_last_comma(new, value)
                    if hasattr(value[-1], "comma") and len(new) < len(value)
                    else new
                )
        changes = {name: new for name, new in changes.items() if new is not getattr(node, name)}
        return node.with_changes(**changes) if changes else node

    def block(
        self, block: Union[cst.BaseSuite, cst.Module], skips: Callable[[cst.CSTNode], bool] = lambda line: False
    ) -> List[Line]:
        """Return the lines for `block`, of which there may be none."""
        lines: List[Line] = []
        waiting: List[cst.EmptyLine] = []
        after_gaps: Set[Line] = set()
        for line in [block] if isinstance(block, cst.SimpleStatementSuite) else block.body:
            if skips(line):
                continue
            is_simple = isinstance(line, (cst.SimpleStatementLine, cst.SimpleStatementSuite))
            produced = self._simple(line) if is_simple else self._around(line, self._compound_lines)
            leading = list(getattr(line, "leading_lines", ()))
            if line in self._claimed:
                leading = [empty for empty in leading if not empty.comment][:1]
            if not produced:
                if self.layout.keeps_comments:
                    waiting += leading + self._lost_comments(line)
                continue
            self._claimed.update([line] if self._owns(line) else [])
            own = leading if self._owns(line) or self.layout.keeps_comments else []
            above = _without_runs_of_blanks(waiting + own + list(produced[0].leading_lines), len(own))
            lines += [_with_leading(produced[0], above), *produced[1:]]
            after_gaps.update([lines[-len(produced)]] if waiting else [])
            waiting = []
        lines = _spaced(
            lines,
            2 if isinstance(block, cst.Module) else 1,
            {
                line.name.value
                for line in getattr(block, "body", ())
                if isinstance(line, (cst.FunctionDef, cst.ClassDef))
            },
            after_gaps,
        )
        if lines and any(empty.comment for empty in waiting):
            lines.append(cst.SimpleStatementLine([cst.Pass()], leading_lines=waiting))
        return lines

    def _owns(self, line: cst.CSTNode) -> bool:
        return not self.written.isdisjoint(
            [line, *(line.body if isinstance(line, (cst.SimpleStatementLine, cst.SimpleStatementSuite)) else ())]
        )

    def _lost_comments(self, line: cst.CSTNode) -> List[cst.EmptyLine]:
        """Return the comments in and beside `line` that no layout has written."""
        found = []
        for inner in syntax.walk(line):
            if isinstance(inner, cst.BaseStatement) and inner not in self._claimed:
                found += [empty for empty in inner.leading_lines if empty.comment and inner is not line]
                comment = getattr(getattr(inner, "trailing_whitespace", None), "comment", None)
                found += [cst.EmptyLine(comment=comment)] if comment else []
        return found

    def _around(self, node: StatementNode, write: Callable[[StatementNode], List[Line]]) -> List[Line]:
        before = [line for make in self.layout.before.get(node, ()) for line in make(self)]
        own = write(node)
        after = [line for make in self.layout.after.get(node, ()) for line in make(self)]
        return [*before, *own, *after]

    def _simple(self, line: Union[cst.SimpleStatementLine, cst.SimpleStatementSuite]) -> List[Line]:
        produced = [new for small in line.body for new in self._around(small, self._small_lines)]
        smalls = [small for new in produced if isinstance(new, cst.SimpleStatementLine) for small in new.body]
        if len(smalls) == len(produced) == len(line.body) and all(small in self.written for small in line.body):
            if len(smalls) == 1 or all(new is old for new, old in zip(smalls, line.body)):
                return [cst.SimpleStatementLine(smalls, trailing_whitespace=self._trailing(line))]
        produced = [_without_semicolon(new) for new in produced]
        if produced and self._owns(line) and isinstance(produced[-1], cst.SimpleStatementLine):
            produced[-1] = produced[-1].with_changes(trailing_whitespace=self._trailing(line))
        return produced

    def _trailing(self, line: Union[cst.SimpleStatementLine, cst.SimpleStatementSuite]) -> cst.TrailingWhitespace:
        return cst.TrailingWhitespace() if line in self._claimed else line.trailing_whitespace

    def _small_lines(self, node: StatementNode) -> List[Line]:
        if not self.layout.keeps(node):
            return []
        self.prefix, self.suffix = [], []
        small = self.render(node)
        lines = [*self.prefix, *([] if small is DROP else [cst.SimpleStatementLine([small])]), *self.suffix]
        lines = self.rules.statement(self, node, lines) if lines else lines
        self.written.update([node] if lines else [])
        return lines

    def _compound_lines(self, node: StatementNode) -> List[Line]:
        if isinstance(node, (cst.FunctionDef, cst.ClassDef)):
            lines = self.rules.definition(self, node) if self.layout.keeps(node) else []
        elif isinstance(node, cst.With):
            lines = self._with(node)
        elif isinstance(node, cst.If) and self.layout.unwraps(node):
            lines = [line for block in syntax.blocks_of(node) for line in self.block(block)]
            lines += self._compound_lines(node.orelse) if isinstance(node.orelse, cst.If) else []
        else:
            new = self.compound(node)
            lines = [new] if new else []
        self.written.update([node] if lines else [])
        return lines

    def _with(self, node: cst.With) -> List[Line]:
        outer, self.written = self.written, set()
        lines = self.block(node.body)
        inside, self.written = self.written, outer | self.written
        self.prefix = []
        items = (
            []
            if not lines or self.layout.unwraps(node)
            else [self.rules.context_item(self, node, item, inside) for item in node.items]
        )
        kept = [item for item in items if item]
        if not kept:
            return [*self.prefix, *lines]
        return [
            *self.prefix,
            node.with_changes(items=with_last_comma(kept, node.items), body=suite(node.body, lines), leading_lines=()),
        ]

    def compound(self, node: StatementNode) -> Optional[Line]:
        """Return a compound statement with its blocks rewritten, or None if nothing is left in them."""
        blocks: Dict[cst.CSTNode, List[Line]] = {block: self.block(block) for block in syntax.blocks_of(node)}
        further = self.compound(node.orelse) if isinstance(getattr(node, "orelse", None), cst.If) else None
        if isinstance(node, cst.Try) and not blocks[node.body]:
            return None
        if not any(blocks.values()) and not further and not isinstance(node, (cst.FunctionDef, cst.ClassDef)):
            return None

        def clause(part: cst.CSTNode) -> cst.CSTNode:
            body = blocks[part.body]
            if not body and isinstance(part, cst.ExceptHandler):
                body = Renderer(self.rules, Layout(), set()).block(part.body)
            return self.render_parts(part, ("body", "orelse", "handlers", "finalbody")).with_changes(
                body=suite(part.body, body)
            )

        new = clause(node).with_changes(leading_lines=())
        if isinstance(node, cst.Try):
            new = new.with_changes(
                handlers=[clause(handler) for handler in node.handlers],
                finalbody=node.finalbody and clause(node.finalbody),
            )
        orelse = getattr(node, "orelse", None)
        if isinstance(orelse, cst.If):
            return new.with_changes(orelse=further and further.with_changes(leading_lines=orelse.leading_lines))
        if isinstance(node, cst.If) and not blocks[node.body]:
            return new.with_changes(
                test=tidying.negated(new.test),
                body=clause(orelse).body,
                orelse=None,
                whitespace_before_test=cst.SimpleWhitespace(" "),
            )
        return new.with_changes(orelse=clause(orelse) if blocks[orelse.body] else None) if orelse else new


def suite(original: Optional[cst.CSTNode], lines: List[Line]) -> cst.BaseSuite:
    """Return a block of `lines`, laid out as `original` was."""
    lines = lines or [cst.parse_statement("pass")]
    footer: List[cst.EmptyLine] = []
    if (
        len(lines) > 1
        and syntax.code(lines[-1].with_changes(leading_lines=())).strip() == "pass"
        and lines[-1].leading_lines
    ):
        lines, footer = lines[:-1], list(lines[-1].leading_lines)
    if isinstance(original, cst.IndentedBlock):
        return original.with_changes(body=lines, footer=[*footer, *original.footer])
    if (
        isinstance(original, cst.SimpleStatementSuite)
        and len(lines) == 1
        and isinstance(lines[0], cst.SimpleStatementLine)
    ):
        return original.with_changes(body=lines[0].body)
    return cst.IndentedBlock(lines, footer=footer)


def _spaced(lines: List[Line], count: int, own: Set[str], after_gaps: Set[Line]) -> List[Line]:
    """Put blank lines around each function that is not the user's `own`, and where a statement after one has gone."""
    spaced = lines[:1]
    for previous, line in zip(lines, lines[1:]):
        is_new = any(isinstance(each, cst.FunctionDef) and each.name.value not in own for each in (previous, line))
        follows_definition = isinstance(previous, (cst.FunctionDef, cst.ClassDef)) and line in after_gaps
        if is_new or follows_definition:
            leading = list(itertools.dropwhile(lambda empty: not empty.comment, line.leading_lines))
            line = _with_leading(line, [cst.EmptyLine(indent=False)] * count + leading)
        spaced.append(line)
    return spaced


def _with_leading(line: Line, leading: Sequence[cst.EmptyLine]) -> Line:
    return line.with_changes(leading_lines=leading)


def _without_runs_of_blanks(lines: List[cst.EmptyLine], own: int) -> List[cst.EmptyLine]:
    if len(lines) == own:
        return lines
    limit = max(1, min(2, sum(not empty.comment for empty in lines[-own:]) if own else 1))
    kept: List[cst.EmptyLine] = []
    for empty in lines:
        if empty.comment or len(kept) < limit or any(earlier.comment for earlier in kept[-limit:]):
            kept.append(empty)
    return kept


def _without_semicolon(line: Line) -> Line:
    if not isinstance(line, cst.SimpleStatementLine):
        return line
    return line.with_changes(body=[small.with_changes(semicolon=cst.MaybeSentinel.DEFAULT) for small in line.body])
