"""`tf.Tensor`, `tf.Variable` and `tf.Dimension`, with the instances and the parameters that they had in TensorFlow 1.

Old code gets classes of its own for the first two, so that `isinstance` with the real ones answers as before for
everyone else. `type(x) is tf.Tensor` holds for a graph's tensors.
"""

from typing import Any

import numpy as np

from tf1compat import changes
from tf1compat._tf import IS_TF1, behaviour, internals, swapping, tf, v1
from tf1compat._tf.tapes import BaseResourceVariable
from tf1compat.aliases import Function, Operation, Variable
from tf1compat.legacy.registry import provides
from tf1compat.signatures import OldSignature


class _StandsForEveryTensor(type(internals.ops.SymbolicTensor)):  # type: ignore[misc]
    """Makes eager tensors instances of `tf.Tensor` too, as they were."""

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, tf.Tensor) if cls is Tensor else super().__instancecheck__(value)

    def __subclasscheck__(cls, subclass: type) -> bool:
        return issubclass(subclass, tf.Tensor) if cls is Tensor else super().__subclasscheck__(subclass)


@provides("Tensor", "python.framework.ops.Tensor")
class Tensor(internals.ops.SymbolicTensor, metaclass=_StandsForEveryTensor):
    __slots__ = ()
    __module__ = internals.ops.SymbolicTensor.__module__


@swapping.wraps_calls(internals.ops.Operation._init)
def finish_operation(original: Function, op: Operation, *args: Any, **kwargs: Any) -> None:
    """Make `tf.Tensor` the exact type of each output. Today that is a subclass of it."""
    original(op, *args, **kwargs)
    for tensor in op.outputs:
        tensor.__class__ = Tensor


# TensorFlow 2 takes the third argument for `validate_shape`, and so drops the collections in silence.
_SIGNATURE = OldSignature(
    "_ _ collections validate_shape caching_device name variable_def dtype expected_shape import_scope constraint "
    "use_resource synchronization aggregation shape"
)


class _StandsForOldVariable(type(tf.Variable)):  # type: ignore[misc]
    """Makes `VariableV1` answer for the real class. Its subclasses are ordinary ones."""

    def __call__(cls, *args: Any, **kwargs: Any) -> Variable:
        return _SIGNATURE(v1.Variable, *args, **kwargs) if cls is VariableV1 else super().__call__(*args, **kwargs)

    def __instancecheck__(cls, value: object) -> bool:
        return cls.__subclasscheck__(type(value)) or cls.__subclasscheck__(value.__class__)

    def __subclasscheck__(cls, subclass: type) -> bool:
        is_old_variable = cls is VariableV1 and issubclass(subclass, (v1.Variable, BaseResourceVariable))
        return is_old_variable or super().__subclasscheck__(subclass)

    def __setattr__(cls, name: str, value: object) -> None:
        """Pass on a method or operator that the program adds to all variables."""
        super().__setattr__(name, value)
        if cls is globals().get("VariableV1"):
            setattr(v1.Variable, name, value)

    def __delattr__(cls, name: str) -> None:
        super().__delattr__(name)
        if cls is VariableV1:
            delattr(v1.Variable, name)


# Were it a subclass of `v1.Variable`, that abstract class would ask it, and count resource variables as its own too.
@provides("Variable")
class VariableV1(tf.Variable, metaclass=_StandsForOldVariable):
    """Takes the collections as its third argument. Resource variables are instances of it too."""

    __init__ = v1.Variable.__init__
    from_proto = staticmethod(v1.Variable.from_proto)
    initialized_value = v1.Variable.initialized_value


class _StandsForPrivateVariable(_StandsForOldVariable):
    """Makes the class of `python.ops.variables` the real one, but for the calls that only TensorFlow 1's takes."""

    def __call__(cls, *args: Any, **kwargs: Any) -> Variable:
        if cls is not AnyVariable:
            return super().__call__(*args, **kwargs)
        is_old_call = kwargs.keys() & {"collections", "expected_shape", "use_resource"} or len(args) > 2
        is_new = changes.PRIVATE_VARIABLE_IS_RESOURCE.happened and not is_old_call
        return (tf.compat.v2.Variable if is_new else VariableV1)(*args, **kwargs)

    def __subclasscheck__(cls, subclass: type) -> bool:
        # `issubclass` would come back here, since an abstract class asks its subclasses.
        return tf.Variable in subclass.__mro__ if cls is AnyVariable else super().__subclasscheck__(subclass)


@provides("python.ops.variables.Variable", on_tf1=True)
class AnyVariable(VariableV1, metaclass=_StandsForPrivateVariable):
    """Every variable is an instance of this class."""


if not IS_TF1:

    @swapping.wraps_attribute(v1.Dimension, "__init__", when="a size is no integer, under TF1 behaviour")
    def take_whole_size(original: Function, dimension: v1.Dimension, value: Any) -> None:
        """True was a size of 1, and so were 1.0 and "1". TensorFlow 2 fails on them."""
        is_number = isinstance(value, (bool, float, np.floating))
        is_whole = float(value).is_integer() if is_number else isinstance(value, str) and value.isdecimal()
        original(dimension, int(value) if is_whole and behaviour.is_tf1() else value)
