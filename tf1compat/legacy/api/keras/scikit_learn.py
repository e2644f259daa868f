"""`tf.keras.wrappers.scikit_learn`: Keras models as estimators, for cross-validation and grid search."""

import copy
import inspect
from typing import Any, Dict, Optional

import numpy as np

from tf1compat._tf.v2.keras import keras_v1
from tf1compat.aliases import Function
from tf1compat.legacy.api.keras.models import classes_of

_Sequential = keras_v1.Sequential


class BaseWrapper:
    """Builds a new model for each `fit`. Each parameter goes to those of the builder and the methods that take it."""

    def __init__(self, build_fn: Optional[Function] = None, **sk_params: Any) -> None:
        self.build_fn, self.sk_params = build_fn, sk_params
        self.check_params(sk_params)

    def __sklearn_tags__(self) -> object:
        """Be neither a classifier nor a regressor, as before, so that the folds are not stratified."""
        from sklearn.base import BaseEstimator

        return BaseEstimator().__sklearn_tags__()

    @property
    def _builder(self) -> Any:
        return self.build_fn or self  # A subclass builds the model in `__call__`.

    def check_params(self, params: Dict[str, Any]) -> None:
        takers = self._builder, _Sequential.fit, _Sequential.predict, _Sequential.evaluate
        known = {name for taker in takers for name in inspect.signature(taker).parameters}
        unknown = params.keys() - known - {"nb_epoch"}
        if unknown:
            raise ValueError(f"{min(unknown)} is a parameter of neither build_fn nor fit, predict or evaluate")

    def get_params(self, **params: Any) -> Dict[str, Any]:
        return {**self.sk_params, "build_fn": self.build_fn}

    def set_params(self, **params: Any) -> "BaseWrapper":
        self.check_params(params)
        self.sk_params.update(params)
        return self

    def filter_sk_params(self, fn: Function, override: Optional[Dict[str, Any]] = None) -> Dict[str, Any]:
        taken = inspect.signature(fn).parameters
        return {**{name: value for name, value in self.sk_params.items() if name in taken}, **(override or {})}

    def fit(self, x: np.ndarray, y: np.ndarray, **kwargs: Any) -> object:
        self.model = self._builder(**self.filter_sk_params(self._builder))
        options = copy.deepcopy(self.filter_sk_params(_Sequential.fit))  # Callbacks keep state.
        return self.model.fit(x, self._as_targets(y), **{**options, **kwargs})

    def _as_targets(self, y: np.ndarray) -> np.ndarray:
        loss = self.model.loss
        name = loss if isinstance(loss, str) else getattr(loss, "__name__", type(loss).__name__)
        wants_one_hot = name in ("categorical_crossentropy", "CategoricalCrossentropy")
        return keras_v1.utils.to_categorical(y) if wants_one_hot and np.ndim(y) != 2 else y

    def _predict(self, x: np.ndarray, options: Dict[str, Any]) -> np.ndarray:
        return self.model.predict(x, **self.filter_sk_params(_Sequential.predict, options))

    def _evaluate(self, x: np.ndarray, y: np.ndarray, options: Dict[str, Any]) -> Dict[str, float]:
        """Return the loss and each metric by name."""
        results = self.model.evaluate(x, self._as_targets(y), **self.filter_sk_params(_Sequential.evaluate, options))
        return dict(zip(self.model.metrics_names, np.atleast_1d(results)))


class KerasClassifier(BaseWrapper):
    def fit(self, x: np.ndarray, y: np.ndarray, **kwargs: Any) -> object:
        y = np.asarray(y)
        if y.ndim not in (1, 2):
            raise ValueError(f"y must hold labels or one-hot rows, but has the shape {y.shape}")
        self.classes_ = np.arange(y.shape[1]) if _is_one_hot(y) else np.unique(y)
        self.n_classes_ = len(self.classes_)
        return super().fit(x, y if _is_one_hot(y) else np.searchsorted(self.classes_, y), **kwargs)

    def predict(self, x: np.ndarray, **kwargs: Any) -> np.ndarray:
        return self.classes_[classes_of(self._predict(x, kwargs))]

    def predict_proba(self, x: np.ndarray, **kwargs: Any) -> np.ndarray:
        scores = self._predict(x, kwargs)
        return scores if scores.shape[1] > 1 else np.hstack([1 - scores, scores])

    def score(self, x: np.ndarray, y: np.ndarray, **kwargs: Any) -> float:
        results = self._evaluate(x, np.searchsorted(self.classes_, y), kwargs)
        if not results.keys() & {"acc", "accuracy"}:
            raise ValueError('score needs a model that is compiled with metrics=["accuracy"]')
        return results["acc" if "acc" in results else "accuracy"]


class KerasRegressor(BaseWrapper):
    def predict(self, x: np.ndarray, **kwargs: Any) -> np.ndarray:
        return np.squeeze(self._predict(x, kwargs))

    def score(self, x: np.ndarray, y: np.ndarray, **kwargs: Any) -> float:
        return -self._evaluate(x, y, kwargs)["loss"]


def _is_one_hot(y: np.ndarray) -> bool:
    return y.ndim == 2 and y.shape[1] > 1
