"""`.eval()` and `Session.run` inside a gradient function.

Until 1.9 they ran at once, while the gradient was being built; from 1.10 on they wait for ever on the
graph's lock. Here they run at once when their result cannot change. Otherwise the whole gradient function
is put off until the gradient is run, when it is called eagerly with the values of that run.
"""

import contextlib
from typing import Any, Callable, Dict, Iterable, Iterator, List, Sequence

from tf1compat import locations, versions
from tf1compat._tf import behaviour, gradient_registry, op_hooks, tapes, tf, v1
from tf1compat._tf import evaluation as hooks
from tf1compat.errors import GradientError, KnownDifferenceWarning
from tf1compat.gradients.closures import faces_of, tensors_named_by
from tf1compat.gradients.recorded import OpWithValues
from tf1compat.session.eval_in_gradients import call_with_eval_handler, run_now
from tf1compat.session.walks import ancestors

LOCKED = versions.Change("1.10", "tf.gradients locks the graph, so a gradient function cannot run it")

_DEFERRED = "tf1compat/DeferredGradient"
_WAY_OUT = "Write the gradient with TensorFlow ops, or in NumPy with tf1compat.py_func."
# Ops whose state changes from run to run, but which can be run early without taking anything from the program.
_HARMLESS = ("Variable", "VarHandleOp", "ReadVariableOp", "ResourceGather", "Random", "TruncatedNormal")


class _NotYet(BaseException):
    """Leaves a gradient function that asked for values too early. `except Exception` does not stop it."""


def call_gradient(function: Callable, source: Callable, op: Any, grads: Sequence[Any]) -> List[Any]:
    """`function(op, *grads)`, now or when the graph runs. `source` is the user's part of `function`."""
    if tf.executing_eagerly():
        return _call_eagerly(function, source, op, grads)
    graph = v1.get_default_graph()
    start = graph.version
    try:
        return call_with_eval_handler(_answer_while_building, function, op, *grads)
    except _NotYet as early:
        # Ops that it has made by now will be made again, but what they read from outside must be passed in.
        made = set(graph.get_operations()[start:])
        asked = [*early.args[0], *(tensor for new in made for tensor in new.inputs)]
        outside = [it for it in asked if isinstance(it, tapes.EagerTensor) or it.op not in made]
    return _deferred(function, op, grads, [*outside, *tensors_named_by(source)])


def is_differentiable(tensor: Any) -> bool:
    return tensor.dtype.is_floating or tensor.dtype.is_complex


@contextlib.contextmanager
def standing_in(value_of: Callable[[Any], Any]) -> Iterator[None]:
    """Run eagerly, with `value_of(tensor)` in place of each tensor of a graph that the code uses."""
    with behaviour.eager_mode(), hooks.substituting(value_of):
        yield


def _call_eagerly(function: Callable, source: Callable, op: Any, grads: Sequence[Any]) -> List[Any]:
    try:
        return call_with_eval_handler(_answer_eagerly, function, op, *grads)
    except (AttributeError, RuntimeError) as error:
        if "when eager execution is enabled" not in str(error):
            raise

    # It calls `tf.gradients`, or asks a tensor for its op or name, so it gets a small graph to work in.
    @tf.function(autograph=False)
    def traced(inputs: Any, outputs: Any, upstream: Any) -> List[Any]:
        return call_gradient(function, source, OpWithValues(op, inputs, outputs), upstream)

    return traced(list(op.inputs), list(op.outputs), list(grads))


def _answer_eagerly(session: Any, fetches: Any, feed_dict: Any) -> Any:
    has_own_graph = session is not None and not tf.executing_eagerly()
    if has_own_graph and not any(isinstance(fetch, tapes.EagerTensor) for fetch in tf.nest.flatten(fetches)):
        return run_now(session, fetches, feed_dict)
    if feed_dict:
        raise GradientError(f"a gradient function cannot use a feed_dict while the gradient is being run. {_WAY_OUT}")
    with behaviour.eager_mode():
        return tf.nest.map_structure(lambda fetch: tf.identity(tf.convert_to_tensor(fetch)).numpy(), fetches)


def _answer_while_building(session: Any, fetches: Any, feed_dict: Any) -> Any:
    graph = v1.get_default_graph()
    if session is not None and session.graph is not graph and not graph.building_function:
        return run_now(session, fetches, feed_dict)
    flat = [graph.as_graph_element(it) if isinstance(it, str) else it for it in tf.nest.flatten(fetches)]
    if any(isinstance(fetch, tf.Operation) for fetch in flat):
        tensors = None
    else:
        tensors = [tf.convert_to_tensor(fetch) for fetch in flat]
    # A session must not see a loop's gradient half built: it would refuse the rest.
    if session is not None and session.graph is graph and not graph.get_collection(v1.GraphKeys.WHILE_CONTEXT):
        with contextlib.suppress(_NotYet, tf.errors.FailedPreconditionError):
            return _run_early(session, fetches, feed_dict, _sources(tensors or flat, feed_dict or ()), tensors is None)
    if tensors is None:
        raise GradientError(f"a gradient function can run only tensors before its inputs exist, not ops. {_WAY_OUT}")
    raise _NotYet(tensors)


def _run_early(session: Any, fetches: Any, feed_dict: Any, sources: Iterable[str], has_effects: bool) -> Any:
    if not all(source.startswith(_HARMLESS) or has_effects for source in sources):
        raise _NotYet
    values = run_now(session, fetches, feed_dict)
    if not sources or has_effects:
        return values
    if LOCKED.happened and not feed_dict:
        advice = (
            "is evaluated anew on each run. TensorFlow before 1.10 kept the first value: use --emulate 1.9 for that"
        )
        locations.warn(KnownDifferenceWarning(f"this value in a gradient function can change, so it {advice}."))
        raise _NotYet
    advice = "is evaluated only once, as in TensorFlow before 1.10, so the gradient will go stale"
    locations.warn(KnownDifferenceWarning(f"this value in a gradient function can change, but {advice}. {_WAY_OUT}"))
    return values


def _sources(fetches: Sequence[Any], feeds: Iterable[Any]) -> List[str]:
    """The types of the ops through which the value of `fetches` can differ from run to run."""
    graph = v1.get_default_graph()
    fed = {graph.as_graph_element(feed).op for feed in feeds}
    needed = ancestors(fetches, lambda tensor: tensor.op in fed) - fed
    changing = (op for op in needed if hooks.is_stateful(op) or op.type.startswith(("Placeholder", "Switch")))
    return [op.type for op in changing if op.type not in ("PyFunc", "Print", "PrintV2", "Assert")]


def _deferred(function: Callable, op: Any, grads: Sequence[Any], others: Sequence[Any]) -> List[Any]:
    if any(tensor.dtype == tf.resource for tensor in op.inputs):
        raise GradientError(
            f"a gradient function that calls eval() or run() cannot take a variable's handle. {_WAY_OUT}"
        )
    grads = [grad if grad is None else tf.convert_to_tensor(grad) for grad in grads]
    passed = _passable([*op.inputs, *op.outputs, *grads, *others])
    wanted = [index for index, tensor in enumerate(op.inputs) if is_differentiable(tensor)]

    def run(*arrays: Any) -> List[Any]:
        def value_of(tensor: Any) -> Any:
            if id(tensor) in values:
                return values[id(tensor)]
            constant = tf.get_static_value(tensor)
            if constant is None:
                raise GradientError(
                    f"a gradient function that calls eval() or run() uses {tensor.name}, which it reaches in a way "
                    f"that cannot be foreseen. Bind the tensor to a plain name outside the function. {_WAY_OUT}"
                )
            return tf.constant(constant, tensor.dtype)

        with standing_in(value_of):
            values = {key: tf.constant(array, it.dtype) for (key, it), array in zip(passed.items(), arrays)}
            inputs, outputs, upstream = ([values.get(id(it), it) for it in part] for part in tensors)
            results = call_with_eval_handler(_answer_eagerly, function, OpWithValues(op, inputs, outputs), *upstream)
            dense = [tf.zeros_like(inputs[index]) if results[index] is None else results[index] for index in wanted]
            return _answer_eagerly(None, dense, None)

    tensors = (list(op.inputs), list(op.outputs), grads)
    types = [tensors[0][index].dtype.base_dtype for index in wanted]
    results = v1.py_func(run, list(passed.values()), types, name="deferred")
    gradients: List[Any] = [None] * len(tensors[0])
    for index, result in zip(wanted, results):
        result.set_shape(tensors[0][index].shape)
        gradients[index] = result
    gradient_registry.set_override(results[0].op, _DEFERRED)
    tapes.record(_DEFERRED, results, list(passed.values()), _refuse_second_derivative)
    return gradients


def _passable(candidates: Iterable[Any]) -> Dict[int, Any]:
    """What to pass to the deferred call, by the id of the tensor under which the function knows it."""
    passed = {}
    in_session = not op_hooks.outside_sessions()
    graph = v1.get_default_graph()
    for it in candidates:
        if isinstance(it, tf.Variable):
            if in_session and it.graph is graph:
                passed.update(dict.fromkeys(map(id, faces_of(it)), tf.convert_to_tensor(it)))
        elif it is not None and it.dtype.is_numpy_compatible:
            if isinstance(it, tapes.EagerTensor) or it.graph is graph or graph.building_function:
                passed[id(it)] = tf.identity(it) if it.dtype != it.dtype.base_dtype else it
    return passed


def _refuse_second_derivative(*_: Any) -> None:
    raise GradientError(f"a gradient function that calls eval() or run() has no second derivative. {_WAY_OUT}")


_refuse_second_derivative.kind = "internal"  # type: ignore[attr-defined]
gradient_registry.put(_DEFERRED, _refuse_second_derivative)
