"""Evaluating expressions to all that they may be."""

import builtins
import operator
import re
from typing import Any, Callable, Dict, Hashable, List, Mapping, Optional, Sequence

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import (
    ANY_KEY,
    KEYS,
    NOTHING,
    UNKNOWN,
    Argument,
    Cell,
    Class,
    Constant,
    Frame,
    Function,
    Imported,
    Member,
    Node,
    Object,
    Read,
    Role,
    Value,
    constant,
    known,
    nodes_in,
    of_type,
    one,
)
from tf1compat.port.analysis.machine import Machine

_LITERALS = {"True": True, "False": False, "None": None}
_OPERATORS: Dict[type, Callable] = {
    cst.Add: operator.add,
    cst.Modulo: operator.mod,
    cst.Equal: operator.eq,
    cst.NotEqual: operator.ne,
    cst.Is: operator.eq,
    cst.IsNot: operator.ne,
    cst.In: lambda item, text: item in text,
}
#: Roles whose values an operator turns into a tensor.
TENSORS = (Role.INPUT, Role.TENSOR, Role.RANDOM, Role.EFFECT, Role.VARIABLE)
#: The functions that return lists of tensors, from which an index merely takes one.
_LISTS = ("split", "unstack", "unpack", "gradients", "nn.static_rnn", "contrib.legacy_seq2seq.rnn_decoder")
_UNSURE = object()


class Evaluator(Machine):
    """Evaluates all expressions but calls."""

    def call_expression(self, node: cst.Call) -> Value:
        raise NotImplementedError

    def submodule(self, package: Frame, name: str) -> Value:
        raise NotImplementedError

    def imported_member(self, owner: Imported, name: str) -> Value:
        raise NotImplementedError

    def node_member(self, owner: Node, name: str, expression: cst.CSTNode) -> Value:
        raise NotImplementedError

    def call_property(self, getter: Function, receiver: Object, expression: cst.CSTNode) -> Value:
        raise NotImplementedError

    def evaluate(self, node: cst.CSTNode) -> Value:
        value = getattr(self, f"_evaluate_{type(node).__name__}", self._evaluate_parts)(node)
        self.statement.values[node] = self.statement.values.get(node, NOTHING) | value
        return value

    def argument(self, node: syntax.Expression) -> Argument:
        return Argument(self.evaluate(node), node, self.statement.reads.get(node))

    def derive(self, node: cst.CSTNode, operands: Value, in_graph: bool = True) -> Value:
        """Return what an operator, or else (without `in_graph`) plain Python, makes of `operands`."""
        roles = {part.role for part in nodes_in(operands)}
        if in_graph and roles.intersection(TENSORS):
            return one(self.make(Role.TENSOR, "operator", node, operands))
        if roles & {Role.SHAPE, Role.TENSOR, Role.RANDOM, Role.EFFECT}:
            return one(self.make(Role.SHAPE, "shape", node, operands))
        return UNKNOWN

    def _evaluate_parts(self, node: cst.CSTNode) -> Value:
        parts = NOTHING
        for child in syntax.children(node):
            parts |= self.evaluate(child) if isinstance(child, syntax.Expression) else self._evaluate_parts(child)
        return self.derive(node, parts, in_graph=False) if isinstance(node, syntax.Expression) else parts

    def _evaluate_SimpleString(self, node: cst.SimpleString) -> Value:
        return constant(node.evaluated_value)

    _evaluate_Integer = _evaluate_Float = _evaluate_SimpleString

    def _evaluate_Call(self, node: cst.Call) -> Value:
        return self.call_expression(node)

    def _evaluate_Name(self, node: cst.Name) -> Value:
        if node.value in _LITERALS:
            return constant(_LITERALS[node.value])
        cell = self.cell_named(node.value)
        if cell.current:
            return self.read(node, [cell]).value
        if hasattr(builtins, node.value) or node.value == "xrange":
            return one(Imported(f"builtins.{node.value}"))
        for module in list(self.frame.enclosing())[-1].starred:
            if module.startswith("tensorflow"):
                return self.imported_member(Imported(module), node.value)
        return UNKNOWN

    def cell_named(self, name: str) -> Cell:
        for frame in self.frame.enclosing():
            if frame.is_module or name in frame.local_names or name in frame.cells:
                return frame.cell(name)
        raise AssertionError("every frame lies in a module")

    def _evaluate_Attribute(self, node: cst.Attribute) -> Value:
        return self.attribute(self.evaluate(node.value), node.attr.value, node)

    def attribute(self, owners: Value, name: str, node: cst.CSTNode) -> Value:
        cells: List[Cell] = []
        value = NOTHING
        for owner in in_order(owners):
            if isinstance(owner, Imported):
                value |= self.imported_member(owner, name)
            elif isinstance(owner, Node):
                value |= self.node_member(owner, name, node)
            elif isinstance(owner, Frame):
                value |= NOTHING if owner.cell(name).current else self.submodule(owner, name)
                cells.append(owner.cell(name))
            elif isinstance(owner, Object) and name in owner.fields:
                cells.append(owner.cell(owner.fields.index(name)))
            elif isinstance(owner, Object) and owner.is_instance and owner.cell(name).current:
                cells.append(owner.cell(name))
            elif isinstance(owner, Object) and owner.is_instance:
                value |= self.class_member(owner.lineage(), name, owner, node)
            elif isinstance(owner, Class):
                value |= self.class_member(list(owner.lineage()), name, owner, node)
            elif isinstance(owner, Member) and owner.name == "super" and owner.function:
                lineage = list(owner.receiver.lineage())
                start = next((i for i, cls in enumerate(lineage) if cls.frame is owner.function.parent), 0)
                value |= self.class_member(lineage[start + 1 :], name, owner.receiver, node)
            elif not (isinstance(owner, Constant) and owner.value is None):
                value |= one(Member(owner, name))
        return (value | self.read(node, cells).value if cells else value) or UNKNOWN

    def class_member(self, lineage: List[Class], name: str, receiver: Hashable, node: cst.CSTNode) -> Value:
        cell = next((cls.frame.cells[name] for cls in lineage if name in cls.frame.cells), None)
        if cell is None:
            return one(Member(receiver, name))
        value = NOTHING
        for member in in_order(cell.value):
            if not isinstance(member, Function) or "builtins.staticmethod" in member.decorators:
                value |= one(member)
            elif "builtins.classmethod" in member.decorators:
                value |= one(Member(getattr(receiver, "type", receiver), name, member))
            elif not isinstance(receiver, Object):
                value |= one(member)
            elif "builtins.property" in member.decorators:
                value |= self.call_property(member, receiver, node)
            else:
                value |= one(Member(receiver, name, member))
        return value

    def _evaluate_Subscript(self, node: cst.Subscript) -> Value:
        owners, key = self.evaluate(node.value), self.key(node)
        is_slice = isinstance(node.slice[0].slice, cst.Slice)
        value = NOTHING
        cells: List[Cell] = []
        for owner in of_type(owners, Object):
            positions = _positions(owner, node)
            if owner.is_instance:
                value |= UNKNOWN
            elif positions is not None and is_slice:
                reads = [self.read(node, [owner.cell(old)], record=False, part=old) for old in positions]
                value |= one(
                    self.record(
                        "tuple", node, {new: Argument(read.value, None, read) for new, read in enumerate(reads)}
                    )
                )
            elif positions is not None:
                cells.append(owner.cell(positions[0]))
            elif is_slice:
                value |= one(self.container("list", node, self.items(one(owner), node)))
            elif known(key, ANY_KEY) in owner.cells and not owner.cell(ANY_KEY).current:
                cells.append(owner.cell(known(key, ANY_KEY)))
            else:
                owner.keys.update([(self.statement, node.slice[0].slice.value)] if nodes_in(key) else [])
                value |= self.items(one(owner), node, keys=False)
        nodes = frozenset(of_type(owners, Node))
        if any(part.role is Role.VARIABLES for part in nodes):
            value |= nodes if is_slice else self.items(nodes, node)
        elif any(part.role in (Role.METRIC, Role.INITIALIZER, Role.UPDATE) for part in nodes) or (
            nodes and all(part.name in _LISTS for part in nodes)
        ):
            value |= nodes
        elif nodes or not of_type(owners, Object):
            value |= self.derive(node, nodes | key)
        return (value | self.read(node, cells).value if cells else value) or UNKNOWN

    def key(self, node: cst.Subscript) -> Value:
        if len(node.slice) == 1 and isinstance(node.slice[0].slice, cst.Index):
            return self.evaluate(node.slice[0].slice.value)
        return UNKNOWN.union(*map(self._evaluate_parts, node.slice))

    def items(self, containers: Value, node: cst.CSTNode, keys: bool = True) -> Value:
        """Return what a loop over `containers` may get. Without `keys`, a dict gives its values."""
        value = NOTHING
        for owner in in_order(containers):
            if isinstance(owner, Object) and owner.type == "dict" and keys:
                value |= owner.cell(KEYS).value | UNKNOWN
            elif isinstance(owner, Object) and not owner.is_instance:
                value = value.union(*(cell.value for key, cell in owner.cells.items() if key != KEYS))
            elif isinstance(owner, Node) and owner.role is Role.VARIABLES:
                value |= one(self.make(Role.VARIABLE, "collected", node, one(owner)))
            elif isinstance(owner, Node):
                value |= one(owner)
            else:
                value |= UNKNOWN
        return value

    def container(self, type: str, node: cst.CSTNode, items: Value, part: Hashable = None) -> Object:
        made = self.allocate(type, node, part)
        self.write(made.cell(ANY_KEY), items, replace=False)
        return made

    def record(self, type: str, node: cst.CSTNode, items: Mapping[Any, Argument], part: Hashable = None) -> Object:
        made = self.allocate(type, node, part)
        for key, item in items.items():
            self.write(made.cell(key), item.value, None, item.node, item.read)
        return made

    def _evaluate_List(self, node: cst.List) -> Value:
        type = "tuple" if isinstance(node, cst.Tuple) else "list"
        items = [self.argument(element.value) for element in node.elements]
        if any(isinstance(element, cst.StarredElement) for element in node.elements):
            return one(self.container(type, node, NOTHING.union(*(item.value for item in items))))
        return one(self.record(type, node, dict(enumerate(items))))

    _evaluate_Tuple = _evaluate_Set = _evaluate_List

    def _evaluate_Dict(self, node: cst.Dict) -> Value:
        made = self.allocate("dict", node)
        for element in node.elements:
            if isinstance(element, cst.DictElement):
                key = Argument(self.evaluate(element.key), element.key)
                self.store(made, key, self.argument(element.value), None)
            else:
                self.merge(made, self.evaluate(element.value))
        return one(made)

    def store(self, owner: Object, key: Argument, item: Argument, target: Optional[cst.CSTNode]) -> None:
        if known(key.value, ANY_KEY) is ANY_KEY:
            owner.keys.add((self.statement, key.node))
            self.write(owner.cell(KEYS), key.value, replace=False)
            self.write(owner.cell(ANY_KEY), item.value, replace=False)
        else:
            self.write(owner.cell(known(key.value)), item.value, target, item.node, item.read)

    def merge(self, owner: Object, others: Value) -> None:
        """Add the entries of the dicts `others` to `owner`."""
        for other in of_type(others, Object):
            owner.keys |= other.keys if other.type == "dict" else {(self.statement, None)}
            for key, cell in list(other.cells.items()):
                if other.type == "dict":
                    self.write(owner.cell(key), cell.value, replace=False)
            if other.type != "dict":
                for pair in of_type(self.items(one(other), other.node), Object):
                    self.write(owner.cell(KEYS), pair.cell(0).value, replace=False)
                    self.write(owner.cell(ANY_KEY), pair.cell(1).value, replace=False)

    def _evaluate_ListComp(self, node: cst.ListComp) -> Value:
        frame = self.frame
        hidden: Dict[str, Optional[Cell]] = {}
        loop: Optional[cst.CompFor] = node.for_in
        while loop:
            items = self.items(self.evaluate(loop.iter), loop)
            for name in syntax.target_names(loop.target):
                hidden.setdefault(name, frame.cells.get(name))
                frame.cells[name] = frame.cell((name, node))
            self.assign(loop.target, Argument(items))
            for condition in loop.ifs:
                self.evaluate(condition.test)
            loop = loop.inner_for_in
        if isinstance(node, cst.DictComp):
            made = self.container("dict", node, self.evaluate(node.value))
            made.keys.add((self.statement, node.key))
            self.write(made.cell(KEYS), self.evaluate(node.key), replace=False)
        else:
            made = self.container("list", node, self.evaluate(node.elt))
        for name, cell in hidden.items():
            del frame.cells[name]
            if cell:
                frame.cells[name] = cell
        return one(made)

    _evaluate_SetComp = _evaluate_GeneratorExp = _evaluate_DictComp = _evaluate_ListComp

    def _evaluate_Lambda(self, node: syntax.FunctionNode) -> Value:
        function = self.statement.values.get(node)
        made = next(iter(function)) if function else Function(node, self.frame, self.tick())
        if not function:
            self.functions.append(made)
        for parameter in syntax.parameters_of(node):
            if parameter.default:
                made.defaults[parameter.name.value] = self.evaluate(parameter.default)
        return one(made)

    _evaluate_FunctionDef = _evaluate_Lambda

    def _evaluate_BinaryOperation(self, node: cst.BinaryOperation) -> Value:
        return self.operate(node, node.operator, self.evaluate(node.left), self.evaluate(node.right))

    def operate(self, node: cst.CSTNode, operation: cst.CSTNode, left: Value, right: Value) -> Value:
        operands = left | right
        if isinstance(known(left), str):
            text = _fold(operation, left, right)
            return self.derive(node, operands, in_graph=False) if text is _UNSURE else constant(text)
        if isinstance(operation, (cst.Add, cst.Multiply, cst.AddAssign)) and of_type(operands, Object):
            if not any(part.role in TENSORS for part in of_type(operands, Node)):
                joined = frozenset(part for part in operands if isinstance(part, (Object, Node)))
                return one(self.container("list", node, self.items(joined, node)))
        if operands and all(getattr(part, "role", None) is Role.VARIABLES for part in operands):
            return operands
        return self.derive(node, operands)

    def _evaluate_UnaryOperation(self, node: cst.UnaryOperation) -> Value:
        operand = self.evaluate(node.expression)
        if isinstance(node.operator, cst.Not):
            shapes = frozenset(part for part in of_type(operand, Node) if part.role is Role.SHAPE)
            return self.derive(node, shapes, in_graph=False) if truth(operand) is None else constant(not truth(operand))
        return self.derive(node, operand)

    def _evaluate_Comparison(self, node: cst.Comparison) -> Value:
        left = self.evaluate(node.left)
        operands = [self.evaluate(part.comparator) for part in node.comparisons]
        operation = node.comparisons[0].operator
        if isinstance(operation, (cst.Is, cst.IsNot)) and operands == [constant(None)]:
            if all(isinstance(part, (Node, Object, Function)) for part in left):
                return constant(isinstance(operation, cst.IsNot))
            return (
                UNKNOWN
                if known(left, _UNSURE) is _UNSURE
                else constant((known(left) is None) == isinstance(operation, cst.Is))
            )
        result = _fold(operation, left, operands[0]) if len(operands) == 1 else _UNSURE
        if result is not _UNSURE:
            return constant(result)
        orders = isinstance(operation, (cst.LessThan, cst.LessThanEqual, cst.GreaterThan, cst.GreaterThanEqual))
        return self.derive(node, left.union(*operands), in_graph=orders)

    def _evaluate_BooleanOperation(self, node: cst.BooleanOperation) -> Value:
        left, right = self.evaluate(node.left), self.evaluate(node.right)
        if truth(left) is None:
            return left | right
        return left if truth(left) == isinstance(node.operator, cst.Or) else right

    def _evaluate_IfExp(self, node: cst.IfExp) -> Value:
        test, chosen, other = truth(self.evaluate(node.test)), self.evaluate(node.body), self.evaluate(node.orelse)
        if test is not None:
            return chosen if test else other
        return chosen | other

    def assign(self, target: cst.CSTNode, item: Argument) -> None:
        if isinstance(target, cst.Name):
            self.write(self.cell_named(target.value), item.value, target, item.node, item.read)
        elif isinstance(target, cst.Attribute):
            owners = [owner for owner in self.evaluate(target.value) if isinstance(owner, (Object, Frame, Class))]
            if not owners:
                self.outside_stores.append((self.statement, target))
            for owner in in_order(frozenset(owners)):
                cell = (owner.frame if isinstance(owner, Class) else owner).cell(target.attr.value)
                self.write(cell, item.value, target, item.node, item.read, replace=len(owners) == 1)
        elif isinstance(target, cst.Subscript):
            containers, key = self.evaluate(target.value), self.key(target)
            for container in of_type(containers, Object):
                self.store(container, Argument(key, getattr(target.slice[0].slice, "value", None)), item, target)
        elif isinstance(target, (cst.Tuple, cst.List)):
            self._unpack(target.elements, item)

    def _unpack(self, targets: Sequence[cst.BaseElement], item: Argument) -> None:
        records = [owner for owner in of_type(item.value, Object) if _length(owner) == len(targets)]
        others = self.items(item.value - set(records), item.node or targets[0])
        if isinstance(item.node, (cst.Tuple, cst.List)) and len(records) == 1:
            for target, element in zip(targets, item.node.elements):
                value = self.statement.values[element.value]
                self.assign(target.value, Argument(value, element.value, self.statement.reads.get(element.value)))
            return
        is_passed_on = bool(records) and not others and not records[0].statement.frame.only_makes_inputs
        for position, target in enumerate(targets):
            read: Optional[Read] = self.read(target, [owner.cell(position) for owner in records], record=False)
            assert read
            self.assign(target.value, Argument(read.value | others, None, read if is_passed_on else None))


def in_order(value: Value) -> list:
    return sorted(value, key=lambda item: (type(item).__name__, getattr(item, "order", 0)))


def truth(value: Value) -> Optional[bool]:
    """Return whether `value` is true, or None if that depends on the run."""
    if value and all(isinstance(part, (Function, Class)) for part in value):
        return True
    return None if known(value, _UNSURE) is _UNSURE else bool(known(value))


def _length(owner: Object) -> Optional[int]:
    keys = [key for key, cell in owner.cells.items() if cell.current]
    return len(keys) if owner.type != "dict" and all(isinstance(key, int) for key in keys) else None


def _positions(owner: Object, node: cst.Subscript) -> Optional[Sequence[int]]:
    """Return the positions that an index or a slice of written-out numbers takes from a tuple."""
    length, text = _length(owner), "".join(map(syntax.code, node.slice)).replace(" ", "")
    if owner.type != "tuple" or not length or not re.fullmatch(r"(-?\d+)?(:(-?\d+)?)?", text):
        return None
    bounds = [int(bound) if bound else None for bound in text.split(":")]
    return range(length)[slice(*bounds)] if ":" in text else [int(text) % length]


def _fold(operation: cst.CSTNode, left: Value, right: Value) -> object:
    operands = known(left, _UNSURE), known(right, _UNSURE)
    if type(operation) not in _OPERATORS or _UNSURE in operands:
        return _UNSURE
    try:
        return _OPERATORS[type(operation)](*operands)
    except (TypeError, ValueError):
        return _UNSURE
