"""The gradient of a Defun that has no `python_grad_func`.

TensorFlow leaves this to gradients written in C++, which cover few of today's op types and cannot be
differentiated again. Here the gradient is itself a Defun: the user's `grad_func`, or one that repeats
the body and differentiates it with the ordinary gradient functions.
"""

import weakref
from typing import Any, List, MutableMapping, Sequence, Set, Tuple

from tf1compat import locations
from tf1compat._tf import functions, gradient_registry, tf, v1
from tf1compat.errors import IneffectiveOverrideWarning, KnownDifferenceWarning
from tf1compat.gradients.evaluation import is_differentiable

_derived: MutableMapping[Any, Tuple[Any, List[int]]] = weakref.WeakKeyDictionary()


def derive(function: Any, input_types: Sequence[Any], source: Any) -> Tuple[Any, List[int]]:
    """A function from inputs and output gradients to input gradients, and the inputs for which it gives one."""
    if function not in _derived:
        kept: List[int] = []
        # The result must not keep `function` alive.
        arguments = (weakref.proxy(function), weakref.proxy(source), len(input_types), kept)

        def backward(*tensors: Any) -> List[Any]:
            return _differentiate(*arguments, tensors)

        derived = functions.Defined(backward, [], [*input_types, *functions.output_types(function)])
        derived.name  # noqa: B018 (traces it, which fills `kept`)
        _derived[function] = derived, kept
    return _derived[function]


def _differentiate(function: Any, source: Any, count: int, kept: List[int], tensors: Sequence[Any]) -> List[Any]:
    inputs, upstream = tensors[:count], tensors[count:]
    outputs = functions.inline(function, inputs, source, _drop_override)
    for op in v1.get_default_graph().get_operations():
        callee = functions.called_by(op)
        if callee is not None and callee.python_grad_func is not None:
            _warn_ignored("the python_grad_func of a Defun")
            functions.forget_python_gradient(op)
        if op.type == "Cast" and op.inputs[0].dtype.is_floating and _returns_to_floats(op.outputs[0]):
            text = (
                "a Defun casts floats to integers and back. Its gradient stops there, but in 1.x it went on, truncated."
            )
            locations.warn(KnownDifferenceWarning(f"{text} Give the Defun a gradient function."))
    pairs = [(output, grad) for output, grad in zip(outputs, upstream) if is_differentiable(output)]
    grads = v1.gradients([output for output, _ in pairs], list(inputs), [grad for _, grad in pairs])
    kept += [index for index, tensor in enumerate(inputs) if grads[index] is not None or tensor.dtype != tf.resource]
    return [tf.zeros_like(inputs[index]) if grads[index] is None else grads[index] for index in kept]


def _returns_to_floats(tensor: Any) -> bool:
    """Whether `tensor` is an integer from which a cast makes a float, directly or after more integer ops."""
    pending = [tensor]
    seen: Set[Any] = set()
    while pending:
        current = pending.pop()
        for op in set(current.consumers()) - seen if current.dtype.is_integer else ():
            if op.type == "Cast" and op.outputs[0].dtype.is_floating:
                return True
            seen.add(op)
            pending += op.outputs
    return False


def _drop_override(node: Any) -> None:
    # 1.x had no gradient at all for these two types, so there is no old number to keep.
    if gradient_registry.OVERRIDE in node.attr and not node.op.startswith(("IdentityN", "PyFunc")):
        _warn_ignored(f"the gradient override of {node.op!r}")
        del node.attr[gradient_registry.OVERRIDE]


def _warn_ignored(what: str) -> None:
    locations.warn(
        IneffectiveOverrideWarning(
            f"{what} is ignored inside the body of another Defun, as in TensorFlow 1.x. "
            "Give the outer Defun a gradient function, or make it a plain function."
        )
    )
