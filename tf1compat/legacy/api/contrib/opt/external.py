"""Minimising a graph's loss with an optimizer that works on one NumPy vector, such as SciPy's L-BFGS."""

from typing import Any, Callable, Dict, List, Mapping, Optional, Sequence

import numpy as np

from tf1compat.errors import InstallationError
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15

__all__ = ["ExternalOptimizerInterface", "ScipyOptimizerInterface"]


class ExternalOptimizerInterface:
    """A subclass defines `_minimize`, which returns the best vector."""

    _minimize: Callable[..., Any]

    @op_count_of_1_15
    def __init__(
        self,
        loss: Any,
        var_list: Any = None,
        equalities: Optional[Sequence[Any]] = None,
        inequalities: Optional[Sequence[Any]] = None,
        var_to_bounds: Optional[Mapping[Any, Any]] = None,
        **optimizer_kwargs: Any,
    ) -> None:
        self._vars = tf1.trainable_variables() if var_list is None else list(var_list)
        self._shapes = [var.shape.as_list() for var in self._vars]
        self.optimizer_kwargs = optimizer_kwargs
        self._objective = [loss, self._gradient(loss)]
        self._constraints = {
            kind: [(value, self._gradient(value)) for value in values or ()]
            for kind, values in (("equality", equalities), ("inequality", inequalities))
        }
        self._bounds = None
        if var_to_bounds is not None:
            ranges = [var_to_bounds.get(var, (-np.inf, np.inf)) for var in self._vars]
            ends = (_joined(map(np.broadcast_to, end, self._shapes)) for end in zip(*ranges))
            self._bounds = list(zip(*ends))
        self._vector = _flattened(self._vars)
        self._results = [tf1.placeholder(var.dtype.base_dtype) for var in self._vars]
        self._store = list(map(_assign, self._vars, self._results))

    def _gradient(self, value: Any) -> Any:
        parts = zip(tf1.gradients(value, self._vars), self._vars)
        return _flattened([tf1.zeros_like(var) if part is None else part for part, var in parts])

    def _feeds(self, keys: List[Any], vector: Any) -> Dict[Any, Any]:
        parts = np.split(vector, np.cumsum([int(np.prod(shape)) for shape in self._shapes])[:-1])
        return {key: part.reshape(shape) for key, part, shape in zip(keys, parts, self._shapes)}

    def minimize(
        self,
        session: Any = None,
        feed_dict: Any = None,
        fetches: Any = None,
        step_callback: Any = None,
        loss_callback: Any = None,
        **run_kwargs: Any,
    ) -> None:
        session = session or tf1.get_default_session()

        def evaluator(tensors: List[Any], callback: Any = None) -> Callable[[Any], List[Any]]:
            def evaluate(vector: Any) -> List[Any]:
                feeds = {**self._feeds(self._vars, vector), **(feed_dict or {})}
                values, watched = session.run([tensors, list(fetches or ())], feeds)
                if callback is not None:
                    callback(*watched)
                return values

            return evaluate

        constraints = {}
        for kind, pairs in self._constraints.items():
            constraints[f"{kind}_funcs"] = [evaluator([value]) for value, _ in pairs]
            constraints[f"{kind}_grad_funcs"] = [evaluator([gradient]) for _, gradient in pairs]
        best = self._minimize(
            initial_val=session.run(self._vector),
            loss_grad_func=evaluator(self._objective, loss_callback),
            packed_bounds=self._bounds,
            step_callback=step_callback or (lambda vector: None),
            optimizer_kwargs=self.optimizer_kwargs,
            **constraints,
        )
        session.run(self._store, self._feeds(self._results, best), **run_kwargs)


def _flattened(tensors: Sequence[Any]) -> Any:
    vectors = [tf1.reshape(tensor, [-1]) for tensor in tensors]
    return vectors[0] if len(vectors) == 1 else tf1.concat(vectors, axis=0)


def _assign(var: Any, values: Any) -> Any:
    return var.assign(tf1.reshape(values, var.shape.as_list()))


def _joined(arrays: Any) -> Any:
    return np.concatenate([np.ravel(array) for array in arrays])


class ScipyOptimizerInterface(ExternalOptimizerInterface):
    def _minimize(
        self,
        initial_val: Any,
        loss_grad_func: Any,
        equality_funcs: Any,
        equality_grad_funcs: Any,
        inequality_funcs: Any,
        inequality_grad_funcs: Any,
        packed_bounds: Any,
        step_callback: Any,
        optimizer_kwargs: Mapping[str, Any],
    ) -> Any:
        try:
            from scipy import optimize
        except ImportError:
            raise InstallationError("ScipyOptimizerInterface needs the package scipy: pip install scipy") from None

        def objective(vector: Any) -> Any:
            loss, gradient = loss_grad_func(vector)
            return np.asarray(loss, np.float64).item(), gradient.astype(np.float64)

        def doubled(function: Any) -> Any:
            return lambda vector: np.asarray(function(vector), np.float64)

        kinds = (("eq", equality_funcs, equality_grad_funcs), ("ineq", inequality_funcs, inequality_grad_funcs))
        constraints = [
            {"type": kind, "fun": doubled(value), "jac": doubled(gradient)}
            for kind, values, gradients in kinds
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
