"""Writing what is left of a statement as a person would."""

from typing import List

import libcst as cst
from libcst import BaseStatement as Line

from tf1compat.port import syntax


def as_statements(line: Line) -> List[Line]:
    """Turn a line that builds a list or a dict only for the effects of its items into those items, or into a loop."""
    small = line.body[0] if isinstance(line, cst.SimpleStatementLine) and len(line.body) == 1 else None
    value = small.value if isinstance(small, cst.Expr) else None
    if isinstance(value, cst.Name):
        return []
    if isinstance(value, (cst.List, cst.Tuple, cst.Dict)):
        return [plain for element in value.elements for plain in as_statements(_line_for(element.value))]
    if isinstance(value, cst.ListComp) and not value.for_in.ifs and not value.for_in.inner_for_in:
        body = as_statements(_line_for(value.elt))
        return [cst.For(value.for_in.target, _on_its_own(value.for_in.iter), cst.IndentedBlock(body))] if body else []
    return [line]


def _line_for(value: syntax.Expression) -> Line:
    return cst.SimpleStatementLine([cst.Expr(_on_its_own(value))])


def _on_its_own(value: syntax.Expression) -> syntax.Expression:
    return syntax.operand(value) if "\n" in syntax.code(value) else value


def with_direct_return(body: List[Line]) -> List[Line]:
    """Join the last two lines of a function if they are `name = value` and `return name`."""
    smalls = [line.body[0] for line in body[-2:] if isinstance(line, cst.SimpleStatementLine) and len(line.body) == 1]
    if len(smalls) < 2 or not isinstance(smalls[0], cst.Assign) or not isinstance(smalls[1], cst.Return):
        return body
    if [syntax.code(part.target) for part in smalls[0].targets] != [smalls[1].value and syntax.code(smalls[1].value)]:
        return body
    return [*body[:-2], body[-2].with_changes(body=[cst.Return(smalls[0].value)])]


def spelled_out(statement: cst.AugAssign, target: syntax.Expression) -> cst.Assign:
    """Return `target = a + b` for `a += b`."""
    operator = getattr(cst, type(statement.operator).__name__[: -len("Assign")])()
    value = cst.BinaryOperation(statement.target, operator, syntax.operand(statement.value))
    return cst.Assign([cst.AssignTarget(target)], value)


def negated(test: syntax.Expression) -> syntax.Expression:
    if isinstance(test, cst.UnaryOperation) and isinstance(test.operator, cst.Not):
        return test.expression
    opposites = {
        cst.Equal: cst.NotEqual,
        cst.NotEqual: cst.Equal,
        cst.Is: cst.IsNot,
        cst.IsNot: cst.Is,
        cst.In: cst.NotIn,
        cst.NotIn: cst.In,
    }
    if (
        isinstance(test, cst.Comparison)
        and len(test.comparisons) == 1
        and type(test.comparisons[0].operator) in opposites
    ):
        (part,) = test.comparisons
        return test.with_changes(comparisons=[part.with_changes(operator=opposites[type(part.operator)]())])
    return cst.UnaryOperation(cst.Not(), syntax.operand(test))
