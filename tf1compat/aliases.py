"""Names for the types that annotations use. Importing them does not import TensorFlow."""

from typing import TYPE_CHECKING, Any, Callable, Mapping

if TYPE_CHECKING:
    from tensorflow import DType, Graph, Operation, Tensor, Variable
    from tensorflow.compat.v1 import Session

    #: What `tf.convert_to_tensor` takes: a tensor, a variable, an array, a number or a list of them.
    from tensorflow.types.experimental import TensorLike
else:
    DType = Graph = Operation = Session = Tensor = TensorLike = Variable = Any

#: A `TensorShape`, a list of sizes or a vector of them.
Shape = Any
#: One value, or lists, tuples and dicts of values, to any depth.
Nested = Any
FeedDict = Mapping[Any, Any]

Function = Callable[..., Any]
Decorator = Callable[[Function], Function]
