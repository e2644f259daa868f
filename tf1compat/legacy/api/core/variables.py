"""`tf.get_variable`, the initial values of variables, and the initializers that make them."""

import copy
from typing import Any, Optional, Tuple

import numpy as np

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat._tf.internals import variables
from tf1compat.aliases import DType, Function, Initializer, Shape, Tensor, Variable
from tf1compat.legacy.ambiguity import is_one_integer, saw_0x
from tf1compat.legacy.known_differences import other_values
from tf1compat.legacy.registry import register
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_later, fixed_op_count, unknown_op_count
from tf1compat.name_tables import NameTable

# The standard deviation of a standard normal distribution that is cut off at -2 and 2.
_TRUNCATED_DEVIATION = 0.87962566103423978


@swapping.wraps_calls(internals.ref_variable.RefVariable._init_from_args, before=changes.INITIALIZER_FIRST)
def make_variable(
    original: Function, variable: Variable, initial_value: Initializer = None, *args: Any, **kwargs: Any
) -> None:
    """Count the variable's own op before those of its initializer, which is the order that 0.12 built them in."""

    def after_the_variable() -> Tensor:
        with counted_later(-1):
            return initial_value()

    original(variable, after_the_variable if callable(initial_value) else initial_value, *args, **kwargs)


@swapping.wraps_calls(internals.variable_scope._VariableStore._get_single_variable)
def get_variable(
    original: Function, store: object, name: str, *args: Any, regularizer: Optional[Function] = None, **kwargs: Any
) -> Variable:
    """Build the regularization loss once. Today it is built twice at first, and again for each use."""
    if not regularizer:
        return original(store, name, *args, **kwargs)

    def add_loss(variable: Variable) -> None:
        with v1.colocate_with(variable), v1.name_scope(f"{name}/Regularizer/"), tf.init_scope():
            loss = regularizer(variable)
        if loss is not None:
            v1.add_to_collection(v1.GraphKeys.REGULARIZATION_LOSSES, loss)

    return original(store, name, *args, regularizer=add_loss, **kwargs)


@swapping.replaces(internals.ref_variable.RefVariable.initialized_value, before=changes.INITIALIZED_VALUE_CHECKS)
def initialized_value(variable: Variable) -> Tensor:
    """Always run the initializer first. From 1.1 on a variable that is initialized already is only read."""
    if not isinstance(variable, internals.ref_variable.RefVariable):
        return NotImplemented
    with v1.control_dependencies(None), v1.control_dependencies([variable.initializer]), v1.colocate_with(variable):
        return v1.identity(variable.op.outputs[0])


swapping.replaces(tf.Variable.initialized_value, why="Resource variables had it too.")(v1.Variable.initialized_value)


@swapping.replaces(internals.variable_scope._VariableStore._get_default_initializer, before=changes.GLOROT_BY_DEFAULT)
def default_initializer(
    store: object, name: str, shape: Shape = None, dtype: DType = tf.float32
) -> Tuple[Function, bool]:
    """Initialize a floating-point variable with uniform unit scaling by default, not with Glorot's scheme."""
    if not dtype.is_floating:
        return NotImplemented
    return v1.uniform_unit_scaling_initializer(), False


@swapping.wraps_calls(v1.variance_scaling_initializer.__call__, before=changes.TRUNCATION_CORRECTED)
def variance_scaling(
    original: Function, initializer: v1.variance_scaling_initializer, *args: Any, **kwargs: Any
) -> Tensor:
    """Undo today's correction for the variance that truncation takes from a normal distribution."""
    if initializer.distribution in ("normal", "truncated_normal"):
        initializer = copy.copy(initializer)
        initializer.scale *= _TRUNCATED_DEVIATION**2
    return original(initializer, *args, **kwargs)


@swapping.after_call(v1.orthogonal_initializer.__call__, before=changes.ORTHOGONAL_BY_SIGN)
def orthogonal(matrix: Tensor) -> None:
    """Count two ops for the signs of the diagonal, which take one today."""
    count_unbuilt(1)


def also_a_function(initializer: type) -> type:
    """Return a tensor if given a shape, as `zeros_initializer` did until 0.12 and `ones_initializer` until 0.11."""

    class AlsoAFunction(type(initializer)):  # type: ignore[misc]
        def __call__(cls, *args: Any, **kwargs: Any) -> object:
            if cls is not stand_in:  # The program's own subclass.
                return super().__call__(*args, **kwargs)
            if not ("shape" in kwargs or (args and _is_shape(args[0]))):
                return initializer(*args, **kwargs)
            saw_0x("zeros_initializer(shape) or ones_initializer(shape)")
            return initializer()(*args, **kwargs)

        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, initializer) if cls is stand_in else super().__instancecheck__(value)

    stand_in = AlsoAFunction(initializer.__name__, (initializer,), {"__doc__": initializer.__doc__})
    return stand_in


def _is_shape(value: object) -> bool:
    return isinstance(value, (list, tuple, np.ndarray, tf.TensorShape)) or tf.is_tensor(value) or is_one_integer(value)


register(NameTable(subclasses={"zeros_initializer": also_a_function, "ones_initializer": also_a_function}, on_tf1=True))
unknown_op_count(
    internals.resource_variable_ops.ResourceVariable._init_from_args,
    before=changes.RESOURCE_VARIABLES_LEANER,
    cause="resource variables",
)
unknown_op_count("orthogonal_initializer.__call__", before=changes.OP_COUNTS_1_4)
other_values("orthogonal_initializer.__call__", before=changes.ORTHOGONAL_AS_TODAY, subject="orthogonal_initializer")
# Today an initial value waits for the variables that it reads.
fixed_op_count(variables._try_guard_against_uninitialized_dependencies, 0, before=changes.INITIAL_VALUES_GUARDED)
