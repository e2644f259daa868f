"""The canned estimators of `tf.contrib.learn`."""

from typing import Any, List, Optional, Sequence

from tf1compat._tf import tf
from tf1compat.aliases import Activation, Function, Nested, Optimizer
from tf1compat.errors import UnsupportedError
from tf1compat.legacy.api.contrib.learn.estimator import Estimator
from tf1compat.legacy.api.contrib.learn.inputs import Arrays
from tf1compat.legacy.api.contrib.learn.models import (
    ClassificationHead,
    DeepPart,
    Head,
    LinearPart,
    Part,
    RegressionHead,
    model_fn_of,
)

#: Feature columns, in any collection.
Columns = Any


class _CannedEstimator(Estimator):
    """The base of the canned estimators. It takes the options that they share, by keyword."""

    _main_output: str

    def __init__(
        self,
        parts: Sequence[Part],
        head: Head,
        model_dir: Optional[str],
        weight_column_name: Optional[str],
        *,
        gradient_clip_norm: Optional[float] = None,
        config: object = None,
        feature_engineering_fn: Optional[Function] = None,
        fix_global_step_increment_bug: bool = False,
        input_layer_min_slice_size: Optional[int] = None,
        **unsupported: Any,
    ) -> None:
        name, asked = type(self).__name__, ", ".join(option for option, value in unsupported.items() if value)
        if asked:
            raise UnsupportedError(f"tf.contrib.learn.{name} does not support {asked}: use tf.estimator.{name}")
        parts = [part._replace(columns=list(part.columns)) for part in parts if part.columns]
        # Each part's optimizer advanced the global step, so a combined model took half as many steps as asked.
        steps_per_batch = 1 if fix_global_step_increment_bug else len(parts)
        model_fn = model_fn_of(parts, head, weight_column_name, gradient_clip_norm, steps_per_batch)
        super().__init__(model_fn, model_dir, config, None, feature_engineering_fn)

    def predict(  # type: ignore[override]
        self,
        x: Arrays = None,
        input_fn: Optional[Function] = None,
        batch_size: Optional[int] = None,
        outputs: Optional[List[str]] = None,
        as_iterable: bool = True,
    ) -> Nested:
        if outputs:
            return super().predict(x, input_fn, batch_size, outputs, as_iterable)
        return self._predict_one(self._main_output, x, input_fn, batch_size, as_iterable)

    def _predict_one(
        self,
        key: str,
        x: Arrays = None,
        input_fn: Optional[Function] = None,
        batch_size: Optional[int] = None,
        as_iterable: bool = True,
    ) -> Nested:
        results = super().predict(x, input_fn, batch_size, [key], as_iterable)
        return (result[key] for result in results) if as_iterable else results[key]


class _Classifier(_CannedEstimator):
    _main_output = "classes"

    def predict_classes(self, *args: Any, **kwargs: Any) -> Nested:
        return self._predict_one("classes", *args, **kwargs)

    def predict_proba(self, *args: Any, **kwargs: Any) -> Nested:
        return self._predict_one("probabilities", *args, **kwargs)


class _Regressor(_CannedEstimator):
    _main_output = "scores"

    def predict_scores(self, *args: Any, **kwargs: Any) -> Nested:
        return self._predict_one("scores", *args, **kwargs)


class LinearClassifier(_Classifier):
    def __init__(
        self,
        feature_columns: Columns,
        model_dir: Optional[str] = None,
        n_classes: int = 2,
        weight_column_name: Optional[str] = None,
        optimizer: Optimizer = None,
        **options: Any,
    ) -> None:
        linear = LinearPart(feature_columns, optimizer)
        super().__init__([linear], ClassificationHead(n_classes), model_dir, weight_column_name, **options)


class LinearRegressor(_Regressor):
    def __init__(
        self,
        feature_columns: Columns,
        model_dir: Optional[str] = None,
        weight_column_name: Optional[str] = None,
        optimizer: Optimizer = None,
        *,
        label_dimension: int = 1,
        **options: Any,
    ) -> None:
        linear = LinearPart(feature_columns, optimizer)
        super().__init__([linear], RegressionHead(label_dimension), model_dir, weight_column_name, **options)


class DNNClassifier(_Classifier):
    def __init__(
        self,
        hidden_units: Sequence[int],
        feature_columns: Columns,
        model_dir: Optional[str] = None,
        n_classes: int = 2,
        weight_column_name: Optional[str] = None,
        optimizer: Optimizer = None,
        activation_fn: Activation = tf.nn.relu,
        dropout: Optional[float] = None,
        **options: Any,
    ) -> None:
        deep = DeepPart(feature_columns, optimizer, hidden_units, activation_fn, dropout)
        super().__init__([deep], ClassificationHead(n_classes), model_dir, weight_column_name, **options)


class DNNRegressor(_Regressor):
    def __init__(
        self,
        hidden_units: Sequence[int],
        feature_columns: Columns,
        model_dir: Optional[str] = None,
        weight_column_name: Optional[str] = None,
        optimizer: Optimizer = None,
        activation_fn: Activation = tf.nn.relu,
        dropout: Optional[float] = None,
        *,
        label_dimension: int = 1,
        **options: Any,
    ) -> None:
        deep = DeepPart(feature_columns, optimizer, hidden_units, activation_fn, dropout)
        super().__init__([deep], RegressionHead(label_dimension), model_dir, weight_column_name, **options)


class _Combined(_CannedEstimator):
    def __init__(
        self,
        head: Head,
        model_dir: Optional[str],
        *,
        weight_column_name: Optional[str] = None,
        linear_feature_columns: Columns = None,
        linear_optimizer: Optimizer = None,
        dnn_feature_columns: Columns = None,
        dnn_optimizer: Optimizer = None,
        dnn_hidden_units: Sequence[int] = (),
        dnn_activation_fn: Activation = tf.nn.relu,
        dnn_dropout: Optional[float] = None,
        **options: Any,
    ) -> None:
        deep = DeepPart(dnn_feature_columns, dnn_optimizer, dnn_hidden_units, dnn_activation_fn, dnn_dropout)
        linear = LinearPart(linear_feature_columns, linear_optimizer)
        super().__init__([deep, linear], head, model_dir, weight_column_name, **options)


class DNNLinearCombinedClassifier(_Combined, _Classifier):
    def __init__(self, model_dir: Optional[str] = None, n_classes: int = 2, **options: Any) -> None:
        super().__init__(ClassificationHead(n_classes), model_dir, **options)


class DNNLinearCombinedRegressor(_Combined, _Regressor):
    def __init__(self, model_dir: Optional[str] = None, *, label_dimension: int = 1, **options: Any) -> None:
        super().__init__(RegressionHead(label_dimension), model_dir, **options)
