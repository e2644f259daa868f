"""Calling a user's gradient function, and saying plainly what is wrong with what it returned."""

import functools
import inspect
from typing import Callable, List, Optional

from tf1compat import locations
from tf1compat._tf import tf
from tf1compat.aliases import Grad, Operation
from tf1compat.errors import GradientError, Tf1compatWarning
from tf1compat.gradients import evaluation
from tf1compat.gradients.tensors import as_list, is_differentiable
from tf1compat.session.eval_in_gradients import has_evaluated


class CheckedGradient:
    """A gradient function `(op, *grads)` that may use `.eval()`, and whose results are checked.

    `source` is what the user wrote, if `function` only adapts it. `kind` is for `sites.Site`.
    """

    def __init__(self, function: Callable, source: Optional[Callable] = None, kind: Optional[str] = None) -> None:
        if not callable(function):
            raise GradientError(f"a gradient function must be callable, but got {function!r}")
        self.function, self.source, self.kind = function, source or function, kind

    def __call__(self, op: Operation, *grads: Grad) -> List[Grad]:
        try:
            return evaluation.call_gradient(self._call, self.source, op, grads)
        except GradientError as error:
            raise error from None  # 1.15 calls this while it handles an unrelated exception.

    def __str__(self) -> str:
        where = defined_at(self.source)
        return f"the gradient function {name_of(self.source)}" + (f" ({where})" if where else "")

    def _call(self, op: Operation, *grads: Grad) -> List[Grad]:
        try:
            returned = self.function(op, *grads)
        except TypeError as error:
            # Explain only an error in passing the arguments, not one inside the function.
            if error.__traceback__ is None or error.__traceback__.tb_next is not None:
                raise
            raise GradientError(
                f"{self} must take the op and one gradient for each of the {len(grads)} outputs of {op.type}: {error}"
            ) from None
        results = as_list(returned)
        if op.inputs is None:  # For some op types a tape keeps no inputs.
            return results
        if len(results) != len(op.inputs):
            raise GradientError(
                f"{self} returned {len(results)} values, but {op.type} has {len(op.inputs)} inputs. "
                "Return one gradient for each input, captured ones included, and None for an input that has none."
            )
        return [self._checked_result(result, index, op) for index, result in enumerate(results)]

    def _checked_result(self, result: Grad, index: int, op: Operation) -> Grad:
        tensor = op.inputs[index]
        if isinstance(result, tf.Variable):
            result = tf.convert_to_tensor(result)
        if result is None or tensor is None or not is_differentiable(tensor):
            return result
        if not isinstance(result, (tf.Tensor, tf.IndexedSlices)):
            raise GradientError(
                f"{self} returned a {type(result).__name__} for input {index} of {op.type}. "
                "Return a tensor (see tf.convert_to_tensor) or None."
            )
        if has_evaluated() and result.dtype.is_floating:
            # It was computed in NumPy, whose rules for mixing float32 and float64 have changed since.
            result = tf.cast(result, tensor.dtype.base_dtype)
        if result.dtype.base_dtype != tensor.dtype.base_dtype:
            complaint = (
                f"{self} returned {result.dtype.name} for input {index} of {op.type}, which is "
                f"{tensor.dtype.base_dtype.name}. Convert it with tf.cast, or return None."
            )
            # 1.15 accepted any dtype, and failed only if another op then took the gradient.
            locations.warn(Tf1compatWarning(complaint), defined_at(self.source))
        if isinstance(result, tf.Tensor) and not result.shape.is_compatible_with(tensor.shape):
            raise GradientError(
                f"{self} returned shape {result.shape} for input {index} of {op.type}, which has shape {tensor.shape}."
            )
        return result


def name_of(function: Callable) -> str:
    return getattr(_innermost(function), "__name__", type(function).__name__)


def defined_at(function: Callable) -> Optional[locations.Location]:
    code = getattr(_innermost(function), "__code__", None)
    return code and locations.Location(code.co_filename, code.co_firstlineno)


def _innermost(function: Callable) -> Callable:
    return _innermost(function.func) if isinstance(function, functools.partial) else inspect.unwrap(function)
