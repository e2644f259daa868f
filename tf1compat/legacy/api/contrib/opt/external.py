"""Minimising a graph's loss with an optimizer that works on one NumPy vector, such as SciPy's L-BFGS."""

from typing import Any, Callable, Iterable, List, Mapping, Optional, Sequence, Tuple

import numpy as np

from tf1compat.aliases import FeedDict, Function, Nested, Session, Tensor, TensorLike, Variable
from tf1compat.errors import InstallationError
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15

#: A function of the vector of all variables.
Evaluator = Callable[[np.ndarray], List[np.ndarray]]


class ExternalOptimizerInterface:
    """The base of such optimizers. A subclass defines `_minimize`, which returns the best vector."""

    _minimize: Function

    @op_count_of_1_15
    def __init__(
        self,
        loss: Tensor,
        var_list: Optional[Sequence[Variable]] = None,
        equalities: Optional[Sequence[Tensor]] = None,
        inequalities: Optional[Sequence[Tensor]] = None,
        var_to_bounds: Optional[Mapping[Variable, Tuple[TensorLike, TensorLike]]] = None,
        **optimizer_kwargs: Any,
    ) -> None:
        self._vars = tf1.trainable_variables() if var_list is None else list(var_list)
        self._shapes = [var.shape.as_list() for var in self._vars]
        self.optimizer_kwargs = optimizer_kwargs
        self._objective = [loss, self._gradient(loss)]
        self._constraints = {
            relation: [(value, self._gradient(value)) for value in values or ()]
            for relation, values in (("equality", equalities), ("inequality", inequalities))
        }
        self._bounds = None
        if var_to_bounds is not None:
            ranges = [var_to_bounds.get(var, (-np.inf, np.inf)) for var in self._vars]
            ends = (_joined(map(np.broadcast_to, end, self._shapes)) for end in zip(*ranges))
            self._bounds = list(zip(*ends))
        self._vector = _flattened(self._vars)
        self._results = [tf1.placeholder(var.dtype.base_dtype) for var in self._vars]
        self._store = list(map(_assign, self._vars, self._results))

    def _gradient(self, value: Tensor) -> Tensor:
        parts = zip(tf1.gradients(value, self._vars), self._vars)
        return _flattened([tf1.zeros_like(var) if part is None else part for part, var in parts])

    def _split(self, vector: np.ndarray) -> List[np.ndarray]:
        return np.split(vector, np.cumsum([int(np.prod(shape)) for shape in self._shapes])[:-1])

    def minimize(
        self,
        session: Optional[Session] = None,
        feed_dict: Optional[FeedDict] = None,
        fetches: Nested = None,
        step_callback: Optional[Function] = None,
        loss_callback: Optional[Function] = None,
        **run_kwargs: Any,
    ) -> None:
        session = session or tf1.get_default_session()

        def evaluator(tensors: List[Tensor], callback: Optional[Function] = None) -> Evaluator:
            def evaluate(vector: np.ndarray) -> List[np.ndarray]:
                feeds = {
                    **dict(zip(self._vars, map(np.reshape, self._split(vector), self._shapes))),
                    **(feed_dict or {}),
                }
                # One flat list, as in 1.15, so that a recording from there has its values in the same places.
                values = session.run([*tensors, *(fetches or ())], feeds)
                if callback is not None:
                    callback(*values[len(tensors) :])
                return values[: len(tensors)]

            return evaluate

        constraints = {}
        for relation, pairs in self._constraints.items():
            constraints[f"{relation}_funcs"] = [evaluator([value]) for value, _ in pairs]
            constraints[f"{relation}_grad_funcs"] = [evaluator([gradient]) for _, gradient in pairs]
        best = self._minimize(
            initial_val=session.run(self._vector),
            loss_grad_func=evaluator(self._objective, loss_callback),
            packed_bounds=self._bounds,
            step_callback=step_callback or (lambda vector: None),
            optimizer_kwargs=self.optimizer_kwargs,
            **constraints,
        )
        session.run(self._store, dict(zip(self._results, self._split(best))), **run_kwargs)


def _flattened(tensors: Sequence[Tensor]) -> Tensor:
    vectors = [tf1.reshape(tensor, [-1]) for tensor in tensors]
    return vectors[0] if len(vectors) == 1 else tf1.concat(vectors, axis=0)


def _assign(var: Variable, values: Tensor) -> Tensor:
    return var.assign(tf1.reshape(values, var.shape.as_list()))


def _joined(arrays: Iterable[np.ndarray]) -> np.ndarray:
    return np.concatenate([np.ravel(array) for array in arrays])


class ScipyOptimizerInterface(ExternalOptimizerInterface):
    def _minimize(
        self,
        initial_val: np.ndarray,
        loss_grad_func: Evaluator,
        equality_funcs: List[Evaluator],
        equality_grad_funcs: List[Evaluator],
        inequality_funcs: List[Evaluator],
        inequality_grad_funcs: List[Evaluator],
        packed_bounds: Optional[List[Tuple[float, float]]],
        step_callback: Function,
        optimizer_kwargs: Mapping[str, Any],
    ) -> np.ndarray:
        try:
            from scipy import optimize
        except ImportError:
            raise InstallationError("ScipyOptimizerInterface needs the package scipy: pip install scipy") from None

        def objective(vector: np.ndarray) -> Tuple[float, np.ndarray]:
            loss, gradient = loss_grad_func(vector)
            return np.asarray(loss, np.float64).item(), gradient.astype(np.float64)

        def in_float64(function: Evaluator) -> Function:
            return lambda vector: np.asarray(function(vector), np.float64)

        groups = (("eq", equality_funcs, equality_grad_funcs), ("ineq", inequality_funcs, inequality_grad_funcs))
        constraints = [
            {"type": relation, "fun": in_float64(value), "jac": in_float64(gradient)}
            for relation, values, gradients in groups
            for value, gradient in zip(values, gradients)
        ]
        # Today's SciPy would keep the search in float32 if it started so; old SciPy always used float64.
        result = optimize.minimize(
            objective,
            initial_val.astype(np.float64),
            jac=True,
            bounds=packed_bounds,
            constraints=constraints,
            callback=lambda vector, *_: step_callback(vector),
            **{"method": "L-BFGS-B", **optimizer_kwargs},
        )
        tf1.logging.info("Optimization ended at %s: %s", result.fun, result.message)
        return result.x
