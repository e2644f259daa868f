"""Making a graph's transcendental functions round otherwise, as another release's kernels do.

Moving their inputs cannot show that. A saturated tanh gives the same value for all of them, while its last bit decides
its whole gradient.
"""

import numpy as np

from tf1compat._tf import tf
from tf1compat.aliases import Message
from tf1compat.graph.private_copy import OWN_SCOPE

APPROXIMATED = frozenset(
    {
        "Cos",
        "Elu",
        "Erf",
        "Exp",
        "Log",
        "Log1p",
        "Pow",
        "Rsqrt",
        "Selu",
        "Sigmoid",
        "Sin",
        "Softmax",
        "Softplus",
        "Tanh",
    }
)
_ULPS = 2


def round_otherwise(definition: Message) -> None:
    """Shrink the results of those functions by their last bits."""
    for node in [node for node in definition.node if node.op in APPROXIMATED]:
        dtype = tf.as_dtype(node.attr["T"].type)
        if dtype in (tf.float32, tf.float64):
            name, epsilon = node.name, float(np.finfo(dtype.as_numpy_dtype).eps)
            node.name = f"{OWN_SCOPE}/rounding/{name}"
            # Old releases made a sigmoid from a tanh, so that its error near 0 is no smaller than near 1.
            offset = epsilon if node.op == "Sigmoid" else 0
            _add_operation(definition, f"{node.name}/shrunk", "Mul", node.name, 1 - _ULPS * epsilon, dtype)
            _add_operation(definition, name, "Add", f"{node.name}/shrunk", offset, dtype)


def _add_operation(definition: Message, name: str, op_type: str, operand: str, number: float, dtype: tf.DType) -> None:
    # The control input keeps the constant in the operand's loop and branch.
    constant = definition.node.add(name=f"{operand}/{op_type}_by", op="Const", input=[f"^{operand}"])
    constant.attr["dtype"].type = dtype.as_datatype_enum
    constant.attr["value"].tensor.CopyFrom(tf.make_tensor_proto(number, dtype))
    definition.node.add(name=name, op=op_type, input=[operand, constant.name]).attr["T"].type = dtype.as_datatype_enum
