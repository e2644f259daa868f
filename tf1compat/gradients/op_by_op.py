"""The gradient of a Defun that has no `python_grad_func`.

TensorFlow leaves this to gradients written in C++, which cover few of today's op types and cannot be
differentiated again. Here the gradient is itself a Defun: the user's `grad_func`, or one that repeats
the body and differentiates it with the ordinary gradient functions.
"""

import weakref
from typing import Dict, List, MutableMapping, Sequence, Tuple

from tf1compat import locations
from tf1compat._tf import functions, gradient_registry, tf, v1
from tf1compat._tf.functions import GraphFunction
from tf1compat.aliases import DType, Graph, Message, Operation, Tensor, Tensors
from tf1compat.errors import IneffectiveOverrideWarning, KnownDifferenceWarning
from tf1compat.gradients.tensors import is_differentiable
from tf1compat.session.walks import reachable

_CAST_WARNING = (
    "a Defun casts floats to integers and back. Its gradient stops there, but in 1.x it went on, truncated. "
    "Give the Defun a gradient function."
)

_derived: MutableMapping[GraphFunction, Tuple[GraphFunction, List[int]]] = weakref.WeakKeyDictionary()


def derive(function: GraphFunction, input_types: Sequence[DType], graph: Graph) -> Tuple[GraphFunction, List[int]]:
    """Build the gradient function of `function`, which was called in `graph`.

    Return a function from its inputs and output gradients to input gradients, and the positions of those inputs.
    """
    if function not in _derived:
        kept: List[int] = []
        # The result must not keep `function` alive.
        body = weakref.proxy(function), weakref.proxy(graph)

        def backward(*tensors: Tensor) -> List[Tensor]:
            gradients = _differentiate(*body, tensors[: len(input_types)], tensors[len(input_types) :])
            kept.extend(gradients)
            return list(gradients.values())

        derived = functions.Defined(backward, [], [*input_types, *functions.output_types(function)])
        derived.name  # noqa: B018 (traces it, which fills `kept`)
        _derived[function] = derived, kept
    return _derived[function]


def _differentiate(function: GraphFunction, graph: Graph, inputs: Tensors, upstream: Tensors) -> Dict[int, Tensor]:
    """Repeat the body on `inputs`, and return their gradients by position. A handle that has none is left out."""
    outputs = functions.inline(function, inputs, graph, _drop_override)
    for op in v1.get_default_graph().get_operations():
        callee = functions.called_by(op)
        if callee is not None and callee.python_grad_func is not None:
            _warn_ignored("the python_grad_func of a Defun")
            functions.forget_python_gradient(op)
        if op.type == "Cast" and op.inputs[0].dtype.is_floating and _returns_to_floats(op.outputs[0]):
            locations.warn(KnownDifferenceWarning(_CAST_WARNING))
    pairs = [(output, grad) for output, grad in zip(outputs, upstream) if is_differentiable(output)]
    grads = v1.gradients([output for output, _ in pairs], list(inputs), [grad for _, grad in pairs])
    kept = [index for index, tensor in enumerate(inputs) if grads[index] is not None or tensor.dtype != tf.resource]
    return {index: tf.zeros_like(inputs[index]) if grads[index] is None else grads[index] for index in kept}


def _returns_to_floats(tensor: Tensor) -> bool:
    """Return whether `tensor` is an integer from which a cast makes a float, directly or after more integer ops."""

    def readers(tensors: Tensors) -> List[Operation]:
        return [op for read in tensors if read.dtype.is_integer for op in read.consumers()]

    later = reachable(readers([tensor]), lambda op: readers(op.outputs))
    return any(op.type == "Cast" and op.outputs[0].dtype.is_floating for op in later)


def _drop_override(node: Message) -> None:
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
