"""`.eval()` and `Session.run` inside a gradient function.

Until 1.9 they ran at once, while the gradient was being built; from 1.10 on they wait for ever on the
graph's lock. Here they run at once when their result cannot change. Otherwise the whole gradient function
is put off until the gradient is run, when it is called eagerly with the values of that run.
"""

import contextlib
from typing import Callable, Dict, Iterable, Iterator, List, Optional, Sequence

import numpy as np

from tf1compat import changes, locations
from tf1compat._tf import behaviour, gradient_registry, interpreting, tapes, tf, v1
from tf1compat.aliases import FeedDict, Grad, Nested, Operation, Session, Tensor, TensorLike, Tensors
from tf1compat.errors import GradientError, KnownDifferenceWarning
from tf1compat.gradients.recorded import OpWithValues
from tf1compat.gradients.tensors import is_differentiable, tensors_named_by, tensors_of
from tf1compat.session.eval_in_gradients import call_with_eval_handler, run_now
from tf1compat.session.walks import ancestors

_DEFERRED = "tf1compat/DeferredGradient"
_WAY_OUT = "Write the gradient with TensorFlow ops, or in NumPy with tf1compat.py_func."
# Ops whose state changes from run to run, but which can be run early without taking anything from the program.
_HARMLESS = ("Variable", "VarHandleOp", "ReadVariableOp", "ResourceGather", "Random", "TruncatedNormal")


class _NotYet(BaseException):
    """Raised to leave a gradient function that asked for values too early. `except Exception` does not stop it."""


def call_gradient(function: Callable, source: Callable, op: Operation, grads: Sequence[Grad]) -> List[Grad]:
    """Call `function(op, *grads)`, now or when the graph runs. `source` is the user's part of `function`."""
    if tf.executing_eagerly():
        return _call_eagerly(function, source, op, grads)
    graph = v1.get_default_graph()
    start = graph.version
    try:
        return call_with_eval_handler(_evaluate_while_building, function, op, *grads)
    except _NotYet as too_early:
        # Ops that it has made by now will be made again, but what they read from outside must be passed in.
        made = set(graph.get_operations()[start:])
        asked = [*too_early.args[0], *(tensor for new in made for tensor in new.inputs)]
        outside = [tensor for tensor in asked if isinstance(tensor, tapes.EagerTensor) or tensor.op not in made]
    return _deferred(function, op, grads, [*outside, *tensors_named_by(source)])


@contextlib.contextmanager
def standing_in(value_of: Callable[[Tensor], Tensor]) -> Iterator[None]:
    """Run eagerly, with `value_of(tensor)` in place of each tensor of a graph that the code uses."""
    with behaviour.eager_mode(), interpreting.substituting(value_of):
        yield


def _call_eagerly(function: Callable, source: Callable, op: Operation, grads: Sequence[Grad]) -> List[Grad]:
    try:
        return call_with_eval_handler(_evaluate_eagerly, function, op, *grads)
    except (AttributeError, RuntimeError) as error:
        if "when eager execution is enabled" not in str(error):
            raise

    # It calls `tf.gradients`, or asks a tensor for its op or name, so it gets a small graph to work in.
    @tf.function(autograph=False)
    def traced(inputs: List[Tensor], outputs: List[Tensor], upstream: List[Grad]) -> List[Grad]:
        return call_gradient(function, source, OpWithValues(op, inputs, outputs), upstream)

    return traced(list(op.inputs), list(op.outputs), list(grads))


def _evaluate_eagerly(session: Optional[Session], fetches: Nested, feed_dict: Optional[FeedDict]) -> Nested:
    has_own_graph = session is not None and not tf.executing_eagerly()
    if has_own_graph and not any(isinstance(fetch, tapes.EagerTensor) for fetch in tf.nest.flatten(fetches)):
        return run_now(session, fetches, feed_dict)
    if feed_dict:
        raise GradientError(f"a gradient function cannot use a feed_dict while the gradient is being run. {_WAY_OUT}")
    with behaviour.eager_mode():
        return tf.nest.map_structure(lambda fetch: tf.identity(tf.convert_to_tensor(fetch)).numpy(), fetches)


def _evaluate_while_building(session: Optional[Session], fetches: Nested, feed_dict: Optional[FeedDict]) -> Nested:
    graph = v1.get_default_graph()
    if session is not None and session.graph is not graph and not graph.building_function:
        return run_now(session, fetches, feed_dict)
    flat = [graph.as_graph_element(fetch) if isinstance(fetch, str) else fetch for fetch in tf.nest.flatten(fetches)]
    if any(isinstance(fetch, tf.Operation) for fetch in flat):
        tensors = None
    else:
        tensors = [tf.convert_to_tensor(fetch) for fetch in flat]
    # A session must not see a loop's gradient half built: it would refuse the rest.
    if session is not None and session.graph is graph and not graph.get_collection(v1.GraphKeys.WHILE_CONTEXT):
        with contextlib.suppress(_NotYet, tf.errors.FailedPreconditionError):
            sources = _sources(tensors or flat, feed_dict or ())
            return _run_now_if_safe(session, fetches, feed_dict, sources, has_effects=tensors is None)
    if tensors is None:
        raise GradientError(f"a gradient function can run only tensors before its inputs exist, not ops. {_WAY_OUT}")
    raise _NotYet(tensors)


def _run_now_if_safe(
    session: Session, fetches: Nested, feed_dict: Optional[FeedDict], sources: Sequence[str], has_effects: bool
) -> Nested:
    """Run `fetches` while the gradient is being built, or raise `_NotYet` if that would give a stale value."""
    if not all(source.startswith(_HARMLESS) or has_effects for source in sources):
        raise _NotYet
    values = run_now(session, fetches, feed_dict)
    if not sources or has_effects:
        return values
    if changes.GRADIENTS_LOCK_GRAPH.happened and not feed_dict:
        advice = (
            "is evaluated anew on each run. TensorFlow before 1.10 kept the first value: use --emulate 1.9 for that"
        )
        locations.warn(KnownDifferenceWarning(f"this value in a gradient function can change, so it {advice}."))
        raise _NotYet
    advice = "is evaluated only once, as in TensorFlow before 1.10, so the gradient will go stale"
    locations.warn(KnownDifferenceWarning(f"this value in a gradient function can change, but {advice}. {_WAY_OUT}"))
    return values


def _sources(fetches: Tensors, feeds: Iterable[Tensor]) -> List[str]:
    """Return the types of the ops through which the value of `fetches` can differ from run to run."""
    graph = v1.get_default_graph()
    fed = {graph.as_graph_element(feed).op for feed in feeds}
    needed = ancestors(fetches, lambda tensor: tensor.op in fed) - fed
    changing = (op for op in needed if interpreting.is_stateful(op) or op.type.startswith(("Placeholder", "Switch")))
    return [op.type for op in changing if op.type not in ("PyFunc", "Print", "PrintV2", "Assert")]


def _deferred(function: Callable, op: Operation, grads: Sequence[Grad], others: Sequence[TensorLike]) -> List[Grad]:
    """Build a PyFunc op that calls the gradient `function` eagerly. `others` are further tensors that it may use."""
    if any(tensor.dtype == tf.resource for tensor in op.inputs):
        raise GradientError(
            f"a gradient function that calls eval() or run() cannot take a variable's handle. {_WAY_OUT}"
        )
    grads = [grad if grad is None else tf.convert_to_tensor(grad) for grad in grads]
    op_inputs, op_outputs = list(op.inputs), list(op.outputs)
    passed = _passable([*op_inputs, *op_outputs, *grads, *others])
    wanted = [index for index, tensor in enumerate(op.inputs) if is_differentiable(tensor)]

    def run(*arrays: np.ndarray) -> List[np.ndarray]:
        def value_of(tensor: Tensor) -> Tensor:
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
            values = {key: tf.constant(array, passed[key].dtype) for key, array in zip(passed, arrays)}
            inputs, outputs, upstream = (
                [values.get(id(tensor), tensor) for tensor in tensors] for tensors in (op_inputs, op_outputs, grads)
            )
            results = call_with_eval_handler(_evaluate_eagerly, function, OpWithValues(op, inputs, outputs), *upstream)
            dense = [tf.zeros_like(inputs[index]) if results[index] is None else results[index] for index in wanted]
            return _evaluate_eagerly(None, dense, None)

    types = [op_inputs[index].dtype.base_dtype for index in wanted]
    results = v1.py_func(run, list(passed.values()), types, name="deferred")
    gradients: List[Grad] = [None] * len(op_inputs)
    for index, result in zip(wanted, results):
        result.set_shape(op_inputs[index].shape)
        gradients[index] = result
    gradient_registry.set_override(results[0].op, _DEFERRED)
    tapes.record(_DEFERRED, results, list(passed.values()), _refuse_second_derivative)
    return gradients


def _passable(candidates: Iterable[Optional[TensorLike]]) -> Dict[int, Tensor]:
    """Return what to pass to the deferred call, by the id of the tensor under which the function knows it."""
    passed = {}
    in_session = not behaviour.outside_sessions()
    graph = v1.get_default_graph()
    for value in candidates:
        if isinstance(value, tf.Variable):
            if in_session and value.graph is graph:
                passed.update(dict.fromkeys(map(id, tensors_of(value)), tf.convert_to_tensor(value)))
        elif value is not None and value.dtype.is_numpy_compatible:
            if isinstance(value, tapes.EagerTensor) or value.graph is graph or graph.building_function:
                passed[id(value)] = tf.identity(value) if value.dtype != value.dtype.base_dtype else value
    return passed


def _refuse_second_derivative(*_: object) -> None:
    raise GradientError(f"a gradient function that calls eval() or run() has no second derivative. {_WAY_OUT}")


vars(_refuse_second_derivative)["kind"] = "internal"
gradient_registry.put(_DEFERRED, _refuse_second_derivative)
