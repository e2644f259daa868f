"""The canned estimators of `tf.contrib.learn`."""

from typing import Any, Dict, Optional, Sequence

from tf1compat._tf import tf
from tf1compat.aliases import Activation, Function, Nested, Optimizer
from tf1compat.errors import UnsupportedError, UsageError
from tf1compat.legacy.api.contrib.learn import models
from tf1compat.legacy.api.contrib.learn.estimator import Estimator
from tf1compat.signatures import OldSignature

#: Feature columns, in any collection.
Columns = Any

# A linear or a deep estimator is the combined one with a single part. It takes that part's options without a prefix.
_LINEAR = {name: f"linear_{name}" for name in ("feature_columns", "optimizer")}
_DEEP = {name: f"dnn_{name}" for name in ("feature_columns", "optimizer", "hidden_units", "activation_fn", "dropout")}


class _CannedEstimator(Estimator):
    """The base of the canned estimators."""

    #: How the arguments of the class become those of `_model_fn_for`.
    _SIGNATURE: OldSignature
    _MAIN_OUTPUT: str

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        options = self._SIGNATURE.keywords(args, kwargs)
        general = {name: options.pop(name, None) for name in ("model_dir", "config", "feature_engineering_fn")}
        super().__init__(self._model_fn_for(self._take_head(options), **options), **general)

    def _take_head(self, options: Dict[str, Any]) -> models.Head:
        """Return the head, and remove its option from `options`."""
        raise NotImplementedError

    def _model_fn_for(
        self,
        head: models.Head,
        weight_column_name: Optional[str] = None,
        linear_feature_columns: Columns = None,
        linear_optimizer: Optimizer = None,
        dnn_feature_columns: Columns = None,
        dnn_optimizer: Optimizer = None,
        dnn_hidden_units: Optional[Sequence[int]] = None,
        dnn_activation_fn: Activation = tf.nn.relu,
        dnn_dropout: Optional[float] = None,
        gradient_clip_norm: Optional[float] = None,
        fix_global_step_increment_bug: bool = False,
        input_layer_min_slice_size: Optional[int] = None,
        **unsupported: Any,
    ) -> Function:
        name, asked = type(self).__name__, ", ".join(option for option, value in unsupported.items() if value)
        if asked:
            raise UnsupportedError(f"tf.contrib.learn.{name} does not support {asked}: use tf.estimator.{name}")
        deep = models.DeepPart(dnn_feature_columns, dnn_optimizer, dnn_hidden_units, dnn_activation_fn, dnn_dropout)
        both: Sequence[models.Part] = (deep, models.LinearPart(linear_feature_columns, linear_optimizer))
        parts = [part._replace(columns=list(part.columns)) for part in both if part.columns]
        if not parts or (deep.columns and deep.hidden_units is None):
            raise UsageError(f"tf.contrib.learn.{name} needs feature columns, and hidden units for a deep model")
        # Each part's optimizer advanced the global step, so a combined model took half as many steps as asked.
        steps_per_batch = 1 if fix_global_step_increment_bug else len(parts)
        return models.model_fn_of(parts, head, weight_column_name, gradient_clip_norm, steps_per_batch)

    def predict(self, *args: Any, **kwargs: Any) -> Nested:
        """Return the named `outputs`, or by default the classes or scores alone."""
        options = OldSignature("x input_fn batch_size outputs as_iterable").keywords(args, kwargs)
        outputs = options.pop("outputs", None)
        return super().predict(outputs=outputs, **options) if outputs else self._predict(self._MAIN_OUTPUT, **options)

    def _predict(self, output: str, *args: Any, **kwargs: Any) -> Nested:
        options = OldSignature("x input_fn batch_size as_iterable").keywords(args, kwargs)
        results = super().predict(outputs=[output], **options)
        return (result[output] for result in results) if options.get("as_iterable", True) else results[output]


class _Classifier(_CannedEstimator):
    _MAIN_OUTPUT = "classes"

    def _take_head(self, options: Dict[str, Any]) -> models.Head:
        return models.ClassificationHead(options.pop("n_classes", 2))

    def predict_classes(self, *args: Any, **kwargs: Any) -> Nested:
        return self._predict("classes", *args, **kwargs)

    def predict_proba(self, *args: Any, **kwargs: Any) -> Nested:
        return self._predict("probabilities", *args, **kwargs)


class _Regressor(_CannedEstimator):
    _MAIN_OUTPUT = "scores"

    def _take_head(self, options: Dict[str, Any]) -> models.Head:
        return models.RegressionHead(options.pop("label_dimension", 1))

    def predict_scores(self, *args: Any, **kwargs: Any) -> Nested:
        return self._predict("scores", *args, **kwargs)


class LinearClassifier(_Classifier):
    _SIGNATURE = OldSignature("feature_columns model_dir n_classes weight_column_name optimizer", _LINEAR)


class LinearRegressor(_Regressor):
    _SIGNATURE = OldSignature("feature_columns model_dir weight_column_name optimizer", _LINEAR)


class DNNClassifier(_Classifier):
    _SIGNATURE = OldSignature(
        "hidden_units feature_columns model_dir n_classes weight_column_name optimizer activation_fn dropout", _DEEP
    )


class DNNRegressor(_Regressor):
    _SIGNATURE = OldSignature(
        "hidden_units feature_columns model_dir weight_column_name optimizer activation_fn dropout", _DEEP
    )


class DNNLinearCombinedClassifier(_Classifier):
    _SIGNATURE = OldSignature("model_dir n_classes")


class DNNLinearCombinedRegressor(_Regressor):
    _SIGNATURE = OldSignature("model_dir")
