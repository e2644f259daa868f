"""The Estimator of `tf.contrib.learn`, as a `tf.estimator.Estimator` behind the older methods."""

from typing import Any, Dict, List, Optional

import numpy as np

from tf1compat._tf import tf, v1
from tf1compat.aliases import Function, Nested
from tf1compat.legacy.api.contrib.estimator.extenders import CoreEstimator
from tf1compat.legacy.api.contrib.learn.export import InputFnOps
from tf1compat.legacy.api.contrib.learn.inputs import Arrays, input_fn_for
from tf1compat.legacy.api.contrib.learn.specs import Hooks, MetricSpec, ModeKeys, ModelFnOps, RunConfig
from tf1compat.legacy.namespace import tf1
from tf1compat.signatures import OldSignature

#: A metric function or a `MetricSpec` for each name, or for each pair of a name and a prediction's key.
Metrics = Optional[Dict[Any, Any]]


class NotFittedError(ValueError, AttributeError):
    """The model's folder has no checkpoint."""


class Estimator:
    """Trains, evaluates and runs the model that `model_fn` builds."""

    def __init__(
        self,
        model_fn: Any = None,
        model_dir: Optional[str] = None,
        config: object = None,
        params: object = None,
        feature_engineering_fn: Optional[Function] = None,
    ) -> None:
        self._model_fn, self.params, self._feature_engineering_fn = model_fn, params, feature_engineering_fn
        self.config = tf1.estimator.Estimator(lambda features: None, model_dir, config or RunConfig()).config
        self.model_dir = self.config.model_dir

    def fit(
        self,
        x: Arrays = None,
        y: Arrays = None,
        input_fn: Optional[Function] = None,
        steps: Optional[int] = None,
        batch_size: Optional[int] = None,
        monitors: Hooks = None,
        max_steps: Optional[int] = None,
    ) -> "Estimator":
        for monitor in monitors or ():
            if hasattr(monitor, "set_estimator"):
                monitor.set_estimator(self)
        self._core().train(input_fn_for(x, y, input_fn, batch_size, training=True), monitors, steps, max_steps)
        return self

    def partial_fit(self, *args: Any, **kwargs: Any) -> "Estimator":
        return OldSignature(defaults={"steps": 1})(self.fit, *args, **kwargs)

    def evaluate(
        self,
        x: Arrays = None,
        y: Arrays = None,
        input_fn: Optional[Function] = None,
        feed_fn: Optional[Function] = None,
        batch_size: Optional[int] = None,
        steps: Optional[int] = None,
        metrics: Metrics = None,
        name: Optional[str] = None,
        checkpoint_path: Optional[str] = None,
        hooks: Hooks = None,
        log_progress: bool = True,
    ) -> Dict[str, float]:
        hooks = [*(hooks or ()), v1.train.FeedFnHook(feed_fn)] if feed_fn else hooks
        data = input_fn_for(x, y, input_fn, batch_size)
        return self._core(metrics).evaluate(data, steps, hooks, checkpoint_path or self._checkpoint(), name)

    def predict(
        self,
        x: Arrays = None,
        input_fn: Optional[Function] = None,
        batch_size: Optional[int] = None,
        outputs: Optional[List[str]] = None,
        as_iterable: bool = True,
        iterate_batches: bool = False,
    ) -> Nested:
        data, single = input_fn_for(x, None, input_fn, batch_size), as_iterable and not iterate_batches
        results = self._core().predict(data, outputs, None, self._checkpoint(), yield_single_examples=single)
        if not as_iterable:
            return next(results) if input_fn else tf.nest.map_structure(lambda *parts: np.concatenate(parts), *results)
        return results

    def export_savedmodel(
        self,
        export_dir_base: str,
        serving_input_fn: Function,
        default_output_alternative_key: Optional[str] = None,
        assets_extra: Optional[Dict[str, str]] = None,
        as_text: bool = False,
        checkpoint_path: Optional[str] = None,
        strip_default_attrs: bool = False,
    ) -> bytes:
        def receiver() -> object:
            made = serving_input_fn()
            if not isinstance(made, InputFnOps):
                return made
            return tf1.estimator.export.ServingInputReceiver(made.features, made.default_inputs)

        core = self._core(default_output=default_output_alternative_key)
        return core.export_saved_model(
            export_dir_base, receiver, assets_extra, as_text, checkpoint_path or self._checkpoint()
        )

    def get_variable_names(self) -> List[str]:
        return self._core().get_variable_names()

    def get_variable_value(self, name: str) -> np.ndarray:
        return self._core().get_variable_value(name)

    def _checkpoint(self) -> str:
        path = v1.train.latest_checkpoint(self.model_dir)
        if not path:
            raise NotFittedError(f"there is no trained model in {self.model_dir}: call fit() first")
        return path

    def _core(self, metrics: Metrics = None, default_output: Optional[str] = None) -> CoreEstimator:
        """Return a `tf.estimator.Estimator` of this model that also computes `metrics`."""

        def model_fn(features: Nested, labels: Nested, mode: str) -> object:
            if self._feature_engineering_fn:
                features, labels = self._feature_engineering_fn(features, labels)
            offered = {"mode": mode, "params": self.params, "config": self.config, "model_dir": self.model_dir}
            wanted = tf1.python.util.function_utils.fn_args(self._model_fn)
            ops = self._model_fn(features, labels, **{name: offered[name] for name in offered if name in wanted})
            if not isinstance(ops, ModelFnOps):
                ops = ModelFnOps(mode, *ops)
            scores = dict(ops.eval_metric_ops or {})
            for name, metric in (metrics or {}).items():
                name, key = name if isinstance(name, tuple) else (name, None)
                spec = metric if isinstance(metric, MetricSpec) else MetricSpec(metric, key)
                scores[name] = spec.create_metric_ops(features, labels, ops.predictions)
            return ops._replace(mode=mode, eval_metric_ops=scores if mode == ModeKeys.EVAL else None).estimator_spec(
                default_output
            )

        return tf1.estimator.Estimator(model_fn, config=self.config)


class SKCompat:
    """An Estimator that takes and gives arrays, as those of scikit-learn do."""

    def __init__(self, estimator: Estimator) -> None:
        self._estimator = estimator

    def fit(self, x: Arrays, y: Arrays, batch_size: int = 128, *args: Any, **kwargs: Any) -> "SKCompat":
        options = OldSignature("steps max_steps monitors").keywords(args, kwargs)
        self._estimator.fit(x, y, batch_size=batch_size, **options)
        return self

    def score(self, x: Arrays, y: Arrays, batch_size: int = 128, *args: Any, **kwargs: Any) -> Dict[str, float]:
        options = OldSignature("steps metrics name").keywords(args, kwargs)
        return self._estimator.evaluate(x, y, batch_size=batch_size, **options)

    def predict(self, x: Arrays, batch_size: int = 128, outputs: Optional[List[str]] = None) -> Nested:
        return Estimator.predict(self._estimator, x, None, batch_size, outputs, as_iterable=False)
