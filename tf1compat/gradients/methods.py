"""`custom_gradient` with the argument handling of 1.15, and on methods."""

import functools
import inspect
from typing import Any, Callable, Dict, List, Optional, Sequence, Tuple

from tf1compat._tf import autograph, behaviour, gradient_registry, tf
from tf1compat.aliases import Function, Grad, Nested, Operation, Tensor, TensorLike, Tensors, Variable
from tf1compat.gradients.checks import CheckedGradient, name_of
from tf1compat.gradients.recorded import RecordedOp
from tf1compat.gradients.tensors import is_input


def custom_gradient(f: Optional[Callable] = None) -> Callable:
    """Decorate a function or method that returns `(result, grad_fn)`, so that `grad_fn` gives its gradient.

    As in 1.15 each argument becomes one tensor: a list is stacked, not treated as several arguments.
    """
    if f is None:
        return custom_gradient

    @autograph.wraps(f)
    def decorated(*args: Any, **kwargs: Any) -> Nested:
        # The first argument of a method is its object or class, which is no input.
        bound = args[:1] if args and not is_input(args[0]) else ()
        return _apply(functools.partial(f, *bound), args[len(bound) :], kwargs)

    return decorated


def _apply(f: Callable, args: Sequence[TensorLike], kwargs: Dict[str, object]) -> Nested:
    # 1.15 converted nothing and checked nothing when it ran eagerly.
    as_given = tf.executing_eagerly() and behaviour.is_tf1()
    grad_fns = []

    def forward(*inputs: Tensor, **options: object) -> Tuple[Nested, Function]:
        result, grad_fn = f(*inputs, **options)
        grad_fns.append(grad_fn)
        return result, grad_fn if as_given else _checked(grad_fn, name_of(f), inputs, tf.nest.flatten(result))

    forward.__name__ = name_of(f)
    result = tf.custom_gradient(forward)(*(args if as_given else map(tf.convert_to_tensor, args)), **kwargs)
    if not tf.executing_eagerly():
        # The function that TensorFlow registers hides the user's, by which `sites` names the gradient.
        name = gradient_registry.override_of(tf.nest.flatten(result)[0].op)
        gradient_registry.lookup(name).source = grad_fns[0]
    return result


def _checked(grad_fn: Callable, name: str, inputs: Tensors, outputs: Tensors) -> Callable:
    """Return `grad_fn` with the checks of `CheckedGradient`, in the form that `tf.custom_gradient` takes."""

    def backward(*grads: Grad, variables: Sequence[Variable] = ()) -> Nested:
        def flat(op: Operation, *upstream: Grad) -> List[Grad]:
            if not variables:
                return tf.nest.flatten(grad_fn(*upstream))
            for_inputs, for_variables = grad_fn(*upstream, variables=variables)
            return [*tf.nest.flatten(for_inputs), *for_variables]

        op = RecordedOp(name, [*inputs, *variables], outputs)
        results = CheckedGradient(flat, grad_fn)(op, *grads)
        return (results[: len(inputs)], results[len(inputs) :]) if variables else results

    # TensorFlow reads from the signature whether the function is ready for variables.
    parameters = inspect.signature(grad_fn).parameters
    if "variables" in parameters or any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return lambda *grads, **variables: backward(*grads, **variables)
    return lambda *grads: backward(*grads)
