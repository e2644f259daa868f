"""`Defun`: a Python function turned into one op, with a gradient of its own if wanted.

The body is traced by TensorFlow's own machinery in every mode, so that it captures the same values and
sees the same graph whether its op then joins a graph or runs eagerly.
"""

import functools
import inspect
import re
from typing import Any, Callable, Dict, Iterable, List, Optional, Sequence

from tf1compat import patching, versions
from tf1compat._tf import IS_TF1, behaviour, functions, op_hooks, tapes, tf, v1
from tf1compat._tf.functions import GraphFunction
from tf1compat.aliases import DType, Grad, Nested, Operation, Tensor, Variable
from tf1compat.errors import GradientError, UnsupportedError, UsageError
from tf1compat.gradients import op_by_op, saving
from tf1compat.gradients.callers import called_by_tf2_code
from tf1compat.gradients.checks import CheckedGradient, name_of
from tf1compat.gradients.recorded import OpWithValues, RecordedOp
from tf1compat.gradients.tensors import none_for_integers

_by_name: Dict[str, "DefunFunction"] = {}
#: The `func_name` of each Defun whose body is running.
_being_traced: List[Optional[str]] = []


class Defun:
    """A decorator that turns a function of tensors into one op.

    Args:
        *input_types: The dtype of each parameter. They may be given by name instead (`x=tf.float32`),
            or left to be inferred at each call.
        grad_func: A Defun from the inputs and the outputs' gradients to the inputs' gradients.
        python_grad_func: A function `(op, *grads)`, as for `RegisterGradient`.
        shape_func: A function from the op to the list of its outputs' shapes.
        **options: TensorFlow's other options, such as `func_name`, `out_names` and `noinline`.

    Tensors and variables that the body captures follow the parameters in `op.inputs`, in order of first use.
    """

    def __init__(self, *input_types: DType, **options: Any) -> None:
        self._positional = input_types
        self._named = {name: value for name, value in options.items() if isinstance(value, tf.DType)}
        self._options = {name: value for name, value in options.items() if name not in self._named}
        if input_types and self._named:
            raise UsageError("Defun takes its input types by position or by name, not both")
        if options.get("grad_func") and options.get("python_grad_func"):
            raise GradientError("Gradient defined twice: give Defun a grad_func or a python_grad_func, not both")

    def __call__(self, func: Callable) -> "DefunFunction":
        if not callable(func):
            raise UsageError(f"Defun needs a function, but got {func!r}")
        parameters = inspect.signature(func, follow_wrapped=False).parameters.values()
        if any(given.default is not given.empty or given.kind >= given.KEYWORD_ONLY for given in parameters):
            raise UsageError(f"Defun cannot take {name_of(func)}, which has defaults or keyword parameters")
        names = [parameter.name for parameter in parameters if parameter.kind is not parameter.VAR_POSITIONAL]
        if self._named and set(self._named) != set(names):
            raise UsageError(f"Defun has types for {sorted(self._named)}, but {name_of(func)} takes {names}")
        types = [self._named[name] for name in names] if self._named else list(map(tf.as_dtype, self._positional))
        takes_any_number = len(names) < len(parameters)
        if types and (len(types) < len(names) or (len(types) > len(names) and not takes_any_number)):
            raise UsageError(f"Defun has {len(types)} input types, but {name_of(func)} takes {names}")
        function = DefunFunction(func, names, types if types or not parameters else None, self._options)
        if self._options.get("func_name"):
            _by_name[self._options["func_name"]] = function
        return function


class Declare:
    """A call of the Defun whose `func_name` is given, which may be defined later but before the first call."""

    def __init__(self, func_name: str, inputs: object, outputs: object) -> None:
        self._name = func_name

    def __call__(self, *args: Any, **kwargs: Any) -> Nested:
        if self._name not in _by_name or self._name in _being_traced:
            raise UnsupportedError(
                f"function.Declare({self._name!r}) is called before its Defun is complete, and today's graphs cannot "
                "refer to such a function. Define it first, and write a recursion as a while_loop."
            )
        return _by_name[self._name](*args, **kwargs)


class DefunFunction:
    """What `Defun` returns. Call it with tensors. `types` is None if they are inferred at each call."""

    def __init__(self, body: Callable, names: List[str], types: Optional[List[DType]], options: Dict[str, Any]) -> None:
        functools.update_wrapper(self, body, updated=())
        self._body, self._names, self._types, self._options = body, names, types, dict(options)
        self._grad_func = self._options.pop("grad_func", None)
        if inspect.isroutine(self._grad_func):
            self._grad_func = Defun()(self._grad_func)

    def __call__(self, *args: Any, **kwargs: Any) -> Nested:
        types = self._types
        if types is not None and len(args) != len(types):
            raise UsageError(f"{name_of(self._body)} takes {len(types)} arguments, but got {len(args)}")
        inputs = [tf.convert_to_tensor(arg, types[index] if types else None) for index, arg in enumerate(args)]
        return _call(self.instantiate(_types_of(inputs)), inputs, kwargs)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """Pass for one of TensorFlow's function objects, since its functional ops test for that class."""
        return DefunFunction if self._types is None else functions.Defined

    def __getattr__(self, name: str) -> Any:
        """Look up `name`, `definition`, `captured_inputs` and the like in TensorFlow's function object."""
        if not hasattr(functions.Defined, name) or name.startswith("__") or self._types is None:
            raise AttributeError(f"this Defun has no attribute {name!r}")
        return getattr(self.instantiate(self._types), name)

    def set_grad_func(self, grad_func: "DefunFunction") -> None:
        self._grad_func = grad_func
        functions.definitions().pop(self, None)

    def instantiate(self, input_types: Sequence[DType]) -> GraphFunction:
        """Return TensorFlow's function object for these types, traced once for each graph."""
        traces = functions.definitions().setdefault(self, {})
        key = (*input_types, behaviour.outside_sessions(), versions.current())
        if key in traces:
            return traces[key]
        function = self._trace(list(input_types))
        # A captured eager tensor is a fixed value, and by the next call the body's name for it may hold a newer one.
        captured = [tensor for tensor in function.captured_inputs if tensor.dtype != tf.resource]
        if not any(isinstance(tensor, tapes.EagerTensor) for tensor in captured):
            traces[key] = function
        return function

    def _trace(self, types: List[DType]) -> GraphFunction:
        options, body = dict(self._options), self._body
        variables: List[Variable] = []

        @functools.wraps(body)
        def watched(*inputs: Tensor) -> Nested:
            v1.get_default_graph().watch_variable = variables.append
            _being_traced.append(options.get("func_name"))
            try:
                return body(*inputs)
            finally:
                _being_traced.pop()

        watched.__name__ = re.sub(r"^_+|\W", "", name_of(body), flags=re.ASCII) or "function"  # It names the op.
        if "whitelisted_stateful_ops" in options and not IS_TF1:
            options["allowlisted_stateful_ops"] = options.pop("whitelisted_stateful_ops")
        if self._types is None and options.get("func_name"):
            options["func_name"] += "".join(f"_{dtype.name}" for dtype in types)
        if options.get("python_grad_func") is not None:
            checked = CheckedGradient(options["python_grad_func"])
            options["python_grad_func"] = functools.wraps(checked.source)(
                lambda op, *grads: checked(_with_values(function, op), *grads)
            )
        backward = self._grad_func
        if isinstance(backward, DefunFunction):
            backward = None if backward._types is None else backward.instantiate(backward._types)
        function = functions.Defined(watched, self._names, tuple(types), grad_func=backward, **options)
        function.variables = variables
        captured = {**dict(enumerate(function.captured_inputs)), **_captured_variables(function)}
        if self._grad_func is not None and backward is None:  # Its types are inferred, and known only now.
            inputs = [*types, *_types_of(captured.values())]
            function.set_grad_func(self._grad_func.instantiate([*inputs, *functions.output_types(function)]))
        return function


def gradient(function: GraphFunction, op: Operation, grads: Sequence[Grad]) -> List[Grad]:
    """Differentiate `op`, a call of `function`, by its `python_grad_func`, its `grad_func` or else op by op."""
    if function.python_grad_func is not None:
        return function.python_grad_func(op, *none_for_integers(op.outputs, grads))
    inputs, upstream = list(op.inputs), [tf.convert_to_tensor(grad) for grad in grads]
    backward, kept = functions.grad_func_of(function), list(range(len(inputs)))
    if backward is None:
        backward, kept = op_by_op.derive(function, _types_of(inputs), op.graph)
    else:
        inputs = list(_with_values(function, op).inputs)
        _check_grad_func(function, backward, _types_of(inputs))
    results = dict(zip(kept, _call_backward(backward, inputs + upstream)))
    return [results.get(index) for index in range(len(inputs))]


def _call(function: GraphFunction, inputs: List[Tensor], kwargs: Dict[str, object]) -> Nested:
    """Run `function` or add its call to the graph, and tell the open tapes how to differentiate that."""
    for variable in getattr(function, "variables", ()):
        tapes.variable_accessed(variable)
    all_inputs = [*inputs, *function.captured_inputs]
    if tf.executing_eagerly():
        op: Operation = RecordedOp(function.name, all_inputs, functions.run_eagerly(function, all_inputs))
        result = op.outputs[0] if len(op.outputs) == 1 else tuple(op.outputs) or None
    else:
        result = function(*inputs, **kwargs)
        op = result if isinstance(result, tf.Operation) else tf.nest.flatten(result)[0].op
        # In a session the shapes stay unknown, as they were. Keras and tf.function expect what eager code knows.
        if behaviour.outside_sessions() and op_hooks.is_traced(op.graph):
            for output, shape in zip(op.outputs, functions.output_shapes(function, op)):
                output.set_shape(shape)
    tapes.record("Defun", op.outputs, all_inputs, lambda *grads: gradient(function, op, grads))
    return result


def _call_backward(function: GraphFunction, inputs: List[Tensor]) -> List[Tensor]:
    graph = v1.get_default_graph()
    if _has_own_gradient(function) or not (behaviour.outside_sessions() and op_hooks.is_traced(graph)):
        return tf.nest.flatten(_call(function, inputs, {}))
    # A Jacobian vectorises the backward ops, and cannot do that to the call of a Defun.
    inputs = [*inputs, *function.captured_inputs]
    outputs = tf.identity_n(functions.inline(function, list(map(graph.capture, inputs)), graph))
    op = RecordedOp(function.name, inputs, outputs)
    tapes.record("Defun", outputs, inputs, lambda *grads: gradient(function, op, grads))
    return outputs


def _types_of(tensors: Iterable[Tensor]) -> List[DType]:
    return [tensor.dtype.base_dtype for tensor in tensors]


def _has_own_gradient(function: GraphFunction) -> bool:
    return function.python_grad_func is not None or functions.grad_func_of(function) is not None


def _captured_variables(function: GraphFunction) -> Dict[int, Variable]:
    """Return the variables captured by their handles, by position among the captured inputs.

    Old code's variables were captured by value, so that is what its gradient functions get in TF2 too.
    """
    variables = () if behaviour.building_tf1_graph() else getattr(function, "variables", ())
    by_handle = {id(variable.handle): variable for variable in variables}
    captured = enumerate(map(id, function.captured_inputs))
    return {index: by_handle[handle] for index, handle in captured if handle in by_handle}


def _with_values(function: GraphFunction, op: Operation) -> Operation:
    """Return `op` with the value of each captured variable in place of its handle."""
    variables = _captured_variables(function)
    inputs = list(op.inputs)
    for index, variable in variables.items():
        inputs[len(function.declared_input_types) + index] = tf.convert_to_tensor(variable)
    return OpWithValues(op, inputs, op.outputs) if variables else op


def _check_grad_func(function: GraphFunction, backward: GraphFunction, input_types: List[DType]) -> None:
    given = [*input_types, *functions.output_types(function)]
    takes, returns = list(backward.declared_input_types), functions.output_types(backward)
    mistyped = any(got != wanted and wanted.is_floating for got, wanted in zip(returns, input_types))
    if takes != given or len(returns) != len(input_types) or mistyped:
        raise GradientError(
            f"the grad_func {backward.name} maps {_listed(takes)} to {_listed(returns)}, but {function.name} needs "
            f"{_listed(given)} to {_listed(input_types)}: from its inputs, captured ones included, and its "
            "outputs' gradients to one gradient for each input."
        )


def _listed(types: Sequence[DType]) -> str:
    return f"({', '.join(dtype.name for dtype in types)})"


def _gradient_to_save(op: Operation) -> Optional[saving.Backward]:
    function = functions.called_by(op)
    if function is None or not (_has_own_gradient(function) or functions.calls_functions(function)):
        return None
    return lambda grads: tf.nest.flatten(gradient(function, op, grads))


def _symbolic_gradient(op: Operation, grads: Sequence[Grad]) -> List[Grad]:
    function = functions.called_by(op)
    is_ours = hasattr(function, "variables")
    if function is None or (not is_ours and called_by_tf2_code()):
        return functions.symbolic_gradient(op, grads)
    return gradient(function, op, grads)


patching.patch(
    functions.gradients_module,
    "_SymGrad",
    _symbolic_gradient,
    when="a Defun of ours is differentiated, or old code differentiates any Defun",
    why="TensorFlow would use its gradients in C++, which cover few op types and have no second derivative.",
)
saving.finders.append(_gradient_to_save)
