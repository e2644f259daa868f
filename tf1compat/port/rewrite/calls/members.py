"""The attributes, methods and operators that tensors, variables and shapes have lost or changed."""

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.evaluator import TENSORS
from tf1compat.port.analysis.flow import Node, Role
from tf1compat.port.rewrite import tidying
from tf1compat.port.rewrite.calls import keras
from tf1compat.port.rewrite.context import Context
from tf1compat.port.syntax import Expression, expression


def attribute(context: Context, original: cst.Attribute, updated: cst.Attribute) -> Expression:
    facts, name = context.facts, original.attr.value
    owner = original.value
    layer = context.definitions.class_for(original)
    if layer:
        return updated.with_changes(attr=cst.Name(layer))
    if name == "value" and (facts.has_role(owner, Role.SHAPE) or _is_dimension(owner)):
        return updated.value
    if name == "name" and facts.has_role(owner, Role.VARIABLE):
        return context.call("support.name_of", updated.value)
    if (
        name == "name"
        and isinstance(owner, cst.Attribute)
        and owner.attr.value == "op"
        and facts.has_role(owner.value, Role.VARIABLE)
    ):
        return expression("{name}[:-2]", name=context.call("support.name_of", updated.value.value))
    if name in ("output_types", "output_shapes") and facts.has_role(owner, Role.DATASET, Role.ITERATOR):
        return context.call(f"support.{name}", updated.value)
    if name == "eval" and context.is_in_gradient_function(original):
        return updated.with_changes(attr=cst.Name("numpy"))
    if name == "base_dtype" and syntax.code(owner).endswith("dtype"):
        return updated.value
    made = facts.made(original)
    if made and made.name == "Iterator.initializer":
        return updated.with_changes(attr=cst.Name("restart"))
    return updated


def _is_dimension(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.Subscript) and syntax.code(node.value).endswith((".shape", ".get_shape()"))


def comparison(context: Context, original: cst.Comparison, updated: cst.Comparison) -> Expression:
    """`==` and `in` compared tensors and variables by identity. In TensorFlow 2 they compare the elements."""
    (first, *others), facts = original.comparisons, context.facts
    if others or not facts.has_role(original.left, *TENSORS):
        return updated
    new = updated.comparisons[0]
    if isinstance(first.operator, (cst.Equal, cst.NotEqual)):
        if not all(isinstance(part, Node) for part in facts.values[original.left]):
            same = context.call("support.is_same", updated.left, new.comparator)
            return (
                same if isinstance(first.operator, cst.Equal) else syntax.operand(cst.UnaryOperation(cst.Not(), same))
            )
        return updated.with_changes(
            comparisons=[new.with_changes(operator=cst.Is() if isinstance(first.operator, cst.Equal) else cst.IsNot())]
        )
    if isinstance(first.operator, (cst.In, cst.NotIn)):
        left, right = expression("id({item})", item=updated.left), expression("map(id, {items})", items=new.comparator)
        return updated.with_changes(left=left, comparisons=[new.with_changes(comparator=right)])
    return updated


def augmented_assignment(context: Context, original: cst.AugAssign, updated: cst.AugAssign) -> cst.BaseSmallStatement:
    """`variable += x` gave the name a new tensor, and left the variable alone. TensorFlow 2 refuses it."""
    is_variable = context.facts.has_role(original.target, Role.VARIABLE)
    return tidying.spelled_out(updated, updated.target) if is_variable else updated


def method_call(context: Context, original: cst.Call, updated: cst.Call) -> Expression:
    """Rewrite the methods that tensors, variables and their helpers have lost, whatever object they are called on."""
    calls_own_method = any(not frame.is_callback for frame in context.facts.callees.get(original, ()))
    if not isinstance(updated.func, cst.Attribute) or not isinstance(original.func, cst.Attribute) or calls_own_method:
        return updated
    method, owner = updated.func.attr.value, updated.func.value
    if method == "get_shape" and not updated.args:
        is_weight = context.facts.has_role(original.func.value, Role.VARIABLE)
        return expression(
            f"{context.refer('tf.TensorShape')}({{owner}}.shape)" if is_weight else "{owner}.shape", owner=owner
        )
    if method == "as_list" and context.facts.has_role(getattr(original.func.value, "value", None), Role.VARIABLE):
        return syntax.call("list", owner)
    return keras.method_call(context, original, updated)
