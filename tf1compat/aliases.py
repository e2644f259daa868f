"""Names for the types that annotations use. Importing them does not import TensorFlow."""

from typing import TYPE_CHECKING, Any, Callable, Mapping, Optional, Sequence, Tuple, Union

if TYPE_CHECKING:
    from tensorflow import DType, Graph, Operation, Tensor, TensorShape, Variable
    from tensorflow.compat.v1 import Session, VariableScope
    from tensorflow.compat.v1.layers import Layer
    from tensorflow.compat.v1.train import Optimizer

    #: What `tf.convert_to_tensor` takes: a tensor, a variable, an array, a number or a list of them.
    from tensorflow.types.experimental import TensorLike
else:
    DType = Graph = Operation = Session = Tensor = TensorLike = Variable = Any
    Layer = Optimizer = TensorShape = VariableScope = Any

#: A `TensorShape`, a list of sizes or a vector of them.
Shape = Any
#: One axis, a list or a vector of them, or None for the default.
Axes = Any
#: The name of an op, or None for the default name.
Name = Optional[str]
#: One value, or lists, tuples and dicts of values, to any depth.
Nested = Any
TensorOrOp = Any
#: A protocol buffer, such as a `GraphDef`, a `ConfigProto` or `RunOptions`.
Message = Any
Tensors = Sequence[Tensor]
#: The gradient of one tensor: a tensor, an `IndexedSlices`, or None where there is none.
Grad = Any
#: One trace of a `tf.function`.
ConcreteFunction = Any
FeedDict = Mapping[Any, Any]

Function = Callable[..., Any]
Decorator = Callable[[Function], Function]

#: A variable scope, its name, or None for the default name.
Scope = Union[str, VariableScope, None]
#: True, False, None or `tf.AUTO_REUSE`.
Reuse = Any
#: What `tf.get_variable` takes for one: a function of a shape and a dtype, or the first value itself.
Initializer = Any
Activation = Callable[[Tensor], Tensor]

#: An RNN cell: a callable with `state_size`, `output_size` and `zero_state`.
Cell = Any
#: The state of a cell: a tensor, or tuples of tensors.
State = Nested
#: What a cell returns: its output and its next state.
Step = Tuple[Nested, State]
