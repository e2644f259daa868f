"""`tf.Variable` and `tf.get_variable`: their initial values and their regularization losses."""

from typing import Any, Optional

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.internals import ref_variable, resource_variable_ops, variable_scope, variables
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat.aliases import Function, Initializer, Tensor, Variable
from tf1compat.legacy.seeds.op_counts import counted_as, counted_later, unknown_op_count


@wraps_calls(ref_variable.RefVariable._init_from_args, before=changes.INITIALIZER_FIRST)
def make_variable(
    original: Function, variable: Variable, initial_value: Initializer = None, *args: Any, **kwargs: Any
) -> None:
    """Count the variable's own op before those of its initializer, which is the order that 0.12 built them in."""

    def after_the_variable() -> Tensor:
        with counted_later(-1):
            return initial_value()

    original(variable, after_the_variable if callable(initial_value) else initial_value, *args, **kwargs)


unknown_op_count(
    resource_variable_ops.ResourceVariable._init_from_args,
    before=changes.RESOURCE_VARIABLES_LEANER,
    cause="resource variables",
)


@wraps_calls(variable_scope._VariableStore._get_single_variable)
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


@replaces(ref_variable.RefVariable.initialized_value, before=changes.INITIALIZED_VALUE_CHECKS)
def initialized_value(variable: Variable) -> Tensor:
    """Always run the initializer first. From 1.1 on a variable that is initialized already is only read."""
    if not isinstance(variable, ref_variable.RefVariable):
        return NotImplemented
    with v1.control_dependencies(None), v1.control_dependencies([variable.initializer]), v1.colocate_with(variable):
        return v1.identity(variable.op.outputs[0])


@replaces(tf.Variable.initialized_value)
def initialized_resource(variable: Variable) -> Tensor:
    """Give resource variables this method too. Today only ref variables have it."""
    return v1.Variable.initialized_value(variable)


@wraps_calls(variables._try_guard_against_uninitialized_dependencies, before=changes.INITIAL_VALUES_GUARDED)
def guard_initial_value(original: Function, name: str, initial_value: Tensor) -> Tensor:
    """Count nothing for the ops that today make an initial value wait for the variables that it reads."""
    with counted_as(0):
        return original(name, initial_value)
