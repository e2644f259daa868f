"""Custom gradients for a whole chain of ops: replacing the standard gradient, or changing it."""

from typing import Any, Callable, List, Optional, Sequence, Tuple

from tf1compat._tf import autograph, behaviour, gradient_registry, tf, v1
from tf1compat.aliases import Grad, Nested, Operation, Tensor, Tensors, Variable
from tf1compat.errors import GradientError
from tf1compat.gradients import overrides
from tf1compat.gradients.checks import CheckedGradient
from tf1compat.gradients.recorded import RecordedOp
from tf1compat.gradients.tensors import as_list, is_differentiable, is_input, tensors_of


def with_gradient(gradient: Callable) -> Callable[[Callable], Callable]:
    """Return a decorator that gives a function of tensors one gradient, in place of those of its ops.

    Args:
        gradient: A function `(op, *grads)` that returns one gradient, or None, for each of `op.inputs`.
            These are the positional tensor arguments and then the trainable variables that the function uses,
            in order of creation; `op.variables` lists the variables themselves.

    Keyword arguments are passed on as they are. Like any other tensor that the function captures, they get no gradient.
    """

    checked = CheckedGradient(gradient, kind="chain")

    def decorate(function: Callable) -> Callable:
        @autograph.wraps(function)
        def chain(*args: Any, **kwargs: Any) -> Nested:
            inputs = _inputs_among(args)
            result, variables = _with_variables(lambda: function(*_with_inputs(args, inputs), **kwargs), inputs)
            outputs = [tf.stop_gradient(output) for output in tf.nest.flatten(result)]
            return tf.nest.pack_sequence_as(result, _attach(outputs, inputs, variables, checked))

        return chain

    return decorate


def change_gradient(function: Callable, change: Callable[[Tensor, Nested], Tensor]) -> Callable:
    """Return `function`, with the gradient of each positional argument replaced by `change(standard, upstream)`.

    `standard` is the gradient that the argument would have had (zeros if none), and `upstream` is the gradient
    of the result. Variables that `function` captures keep their standard gradients.
    """

    @autograph.wraps(function)
    def changed(*args: Any, **kwargs: Any) -> Nested:
        # The backward pass meets the result first, and leaves its gradient here for when it reaches the arguments.
        waiting: List[Nested] = []

        def at_result(op: Operation, *grads: Grad) -> List[Grad]:
            waiting[:] = [tf.nest.pack_sequence_as(result, [_dense(grad) for grad in grads])]
            # Zeros for the arguments make sure that the backward pass reaches each of them.
            arguments = op.inputs[len(grads) :]
            return [*grads, *(tf.zeros_like(tensor) if is_differentiable(tensor) else None for tensor in arguments)]

        def at_arguments(op: Operation, *grads: Grad) -> List[Grad]:
            upstream = waiting.pop() if waiting else tf.nest.map_structure(tf.zeros_like, result)
            return [grad if grad is None else change(_dense(grad), upstream) for grad in grads]

        inputs = _copies(_inputs_among(args), CheckedGradient(at_arguments, change, "chain"))
        result = function(*_with_inputs(args, inputs), **kwargs)
        outputs = tf.nest.flatten(result)
        outputs = _attach(outputs, outputs + inputs, (), CheckedGradient(at_result, kind="internal"))
        return tf.nest.pack_sequence_as(result, outputs)

    return changed


def standard_gradient(op: Operation, *grads: Grad) -> Nested:
    """Return the gradients that `op` has without an override, for use inside an overriding gradient function.

    The result is a tensor for an op with one input, and otherwise a list.
    """
    if not gradient_registry.contains(op.type):
        raise GradientError(f"{op.type} has no standard gradient. For a chain of ops, use tf1compat.change_gradient.")
    function = gradient_registry.lookup(op.type)
    results = [None] * len(op.inputs) if function is None else as_list(function(op, *grads))
    return results[0] if len(results) == 1 else results


def _attach(
    outputs: Tensors, inputs: Tensors, variables: Sequence[Variable], gradient: CheckedGradient
) -> List[Tensor]:
    """Return copies of `outputs` whose gradients go to `inputs` and `variables` alone, by way of `gradient`."""
    count = len(outputs)

    def backward(op: Operation, *grads: Grad) -> List[Grad]:
        chain = RecordedOp("the chain", op.inputs[count:], op.outputs[:count], variables=variables)
        return [None] * count + gradient(chain, *grads[:count])

    tensors = [*outputs, *inputs, *map(tf.convert_to_tensor, variables)]
    return _copies(tensors, CheckedGradient(backward, gradient.source, gradient.kind))[:count]


def _copies(tensors: List[Tensor], gradient: CheckedGradient) -> List[Tensor]:
    with overrides.overridden("IdentityN", gradient):
        return tf.identity_n(tensors)


def _inputs_among(args: Sequence[object]) -> List[Tensor]:
    return [tf.convert_to_tensor(arg) for arg in args if is_input(arg)]


def _with_inputs(args: Sequence[object], inputs: Tensors) -> List[object]:
    remaining = iter(inputs)
    return [next(remaining) if is_input(arg) else arg for arg in args]


def _with_variables(compute: Callable[[], Nested], inputs: Tensors) -> Tuple[Nested, List[Variable]]:
    """Return the result of `compute()`, and the trainable variables that it used other than through `inputs`."""
    if behaviour.outside_sessions():
        with tf.GradientTape() as tape:
            result = compute()
        return result, list(tape.watched_variables())
    graph = v1.get_default_graph()
    start = graph.version
    result = compute()
    used = {id(tensor) for op in graph.get_operations()[start:] for tensor in op.inputs} - set(map(id, inputs))
    trainable = v1.trainable_variables()
    return result, [variable for variable in trainable if not used.isdisjoint(map(id, tensors_of(variable)))]


def _dense(grad: Grad) -> Optional[Tensor]:
    return grad if grad is None else tf.convert_to_tensor(grad)
