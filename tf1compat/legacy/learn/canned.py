"""The canned estimators of `tf.contrib.learn`."""

from typing import Any, Callable, Optional, Sequence

from tf1compat._tf import tf
from tf1compat.errors import UnsupportedError
from tf1compat.legacy.learn.estimator import Estimator
from tf1compat.legacy.learn.models import Classification, Deep, Linear, Regression, model_fn_of

__all__ = [
    "DNNClassifier",
    "DNNLinearCombinedClassifier",
    "DNNLinearCombinedRegressor",
    "DNNRegressor",
    "LinearClassifier",
    "LinearRegressor",
]


class _Canned(Estimator):
    """The options that all of them share come last in each, and are taken by keyword."""

    _main_output: str

    def __init__(
        self,
        parts: Sequence[Any],
        task: Any,
        model_dir: Optional[str],
        weight_column_name: Optional[str],
        *,
        gradient_clip_norm: Optional[float] = None,
        config: Any = None,
        feature_engineering_fn: Optional[Callable] = None,
        fix_global_step_increment_bug: bool = False,
        input_layer_min_slice_size: Optional[int] = None,
        **unsupported: Any,
    ) -> None:
        kind, asked = type(self).__name__, ", ".join(filter(unsupported.get, unsupported))
        if asked:
            raise UnsupportedError(f"tf.contrib.learn.{kind} does not support {asked}: use tf.estimator.{kind}")
        parts = [part._replace(columns=list(part.columns)) for part in parts if part.columns]
        # Each part's optimizer advanced the global step, so a combined model took half as many steps as asked.
        step = 1 if fix_global_step_increment_bug else len(parts)
        model_fn = model_fn_of(parts, task, weight_column_name, gradient_clip_norm, step)
        super().__init__(model_fn, model_dir, config, None, feature_engineering_fn)

    def predict(  # type: ignore[override]
        self,
        x: Any = None,
        input_fn: Optional[Callable] = None,
        batch_size: Optional[int] = None,
        outputs: Any = None,
        as_iterable: bool = True,
    ) -> Any:
        if outputs:
            return super().predict(x, input_fn, batch_size, outputs, as_iterable)
        return self._predict_one(self._main_output, x, input_fn, batch_size, as_iterable)

    def _predict_one(
        self,
        key: str,
        x: Any = None,
        input_fn: Optional[Callable] = None,
        batch_size: Optional[int] = None,
        as_iterable: bool = True,
    ) -> Any:
        results = super().predict(x, input_fn, batch_size, [key], as_iterable)
        return (result[key] for result in results) if as_iterable else results[key]


class _Classifier(_Canned):
    _main_output = "classes"

    def predict_classes(self, *args: Any, **kwargs: Any) -> Any:
        return self._predict_one("classes", *args, **kwargs)

    def predict_proba(self, *args: Any, **kwargs: Any) -> Any:
        return self._predict_one("probabilities", *args, **kwargs)


class _Regressor(_Canned):
    _main_output = "scores"

    def predict_scores(self, *args: Any, **kwargs: Any) -> Any:
        return self._predict_one("scores", *args, **kwargs)


class LinearClassifier(_Classifier):
    def __init__(
        self,
        feature_columns: Any,
        model_dir: Optional[str] = None,
        n_classes: int = 2,
        weight_column_name: Optional[str] = None,
        optimizer: Any = None,
        **options: Any,
    ) -> None:
        linear = Linear(feature_columns, optimizer)
        super().__init__([linear], Classification(n_classes), model_dir, weight_column_name, **options)


class LinearRegressor(_Regressor):
    def __init__(
        self,
        feature_columns: Any,
        model_dir: Optional[str] = None,
        weight_column_name: Optional[str] = None,
        optimizer: Any = None,
        *,
        label_dimension: int = 1,
        **options: Any,
    ) -> None:
        linear = Linear(feature_columns, optimizer)
        super().__init__([linear], Regression(label_dimension), model_dir, weight_column_name, **options)


class DNNClassifier(_Classifier):
    def __init__(
        self,
        hidden_units: Sequence[int],
        feature_columns: Any,
        model_dir: Optional[str] = None,
        n_classes: int = 2,
        weight_column_name: Optional[str] = None,
        optimizer: Any = None,
        activation_fn: Any = tf.nn.relu,
        dropout: Optional[float] = None,
        **options: Any,
    ) -> None:
        deep = Deep(feature_columns, optimizer, hidden_units, activation_fn, dropout)
        super().__init__([deep], Classification(n_classes), model_dir, weight_column_name, **options)


class DNNRegressor(_Regressor):
    def __init__(
        self,
        hidden_units: Sequence[int],
        feature_columns: Any,
        model_dir: Optional[str] = None,
        weight_column_name: Optional[str] = None,
        optimizer: Any = None,
        activation_fn: Any = tf.nn.relu,
        dropout: Optional[float] = None,
        *,
        label_dimension: int = 1,
        **options: Any,
    ) -> None:
        deep = Deep(feature_columns, optimizer, hidden_units, activation_fn, dropout)
        super().__init__([deep], Regression(label_dimension), model_dir, weight_column_name, **options)


class _Combined(_Canned):
    def __init__(
        self,
        task: Any,
        model_dir: Optional[str],
        *,
        weight_column_name: Optional[str] = None,
        linear_feature_columns: Any = None,
        linear_optimizer: Any = None,
        dnn_feature_columns: Any = None,
        dnn_optimizer: Any = None,
        dnn_hidden_units: Sequence[int] = (),
        dnn_activation_fn: Any = tf.nn.relu,
        dnn_dropout: Optional[float] = None,
        **options: Any,
    ) -> None:
        deep = Deep(dnn_feature_columns, dnn_optimizer, dnn_hidden_units, dnn_activation_fn, dnn_dropout)
        linear = Linear(linear_feature_columns, linear_optimizer)
        super().__init__([deep, linear], task, model_dir, weight_column_name, **options)


class DNNLinearCombinedClassifier(_Combined, _Classifier):
    def __init__(self, model_dir: Optional[str] = None, n_classes: int = 2, **options: Any) -> None:
        super().__init__(Classification(n_classes), model_dir, **options)


class DNNLinearCombinedRegressor(_Combined, _Regressor):
    def __init__(self, model_dir: Optional[str] = None, *, label_dimension: int = 1, **options: Any) -> None:
        super().__init__(Regression(label_dimension), model_dir, **options)
