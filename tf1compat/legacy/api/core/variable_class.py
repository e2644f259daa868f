"""`tf.Variable`: `compat.v1.Variable`, with the instances and the order of parameters that it had in TensorFlow 1.

Old code gets a class of its own, so that `isinstance` with the real class answers as before for everyone else.
"""

from typing import Any

from tf1compat._tf import tf, v1
from tf1compat._tf.tapes import BaseResourceVariable
from tf1compat.aliases import Variable
from tf1compat.legacy.registry import provides
from tf1compat.signatures import OldSignature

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
