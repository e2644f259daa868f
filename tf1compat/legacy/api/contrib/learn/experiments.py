"""Training and evaluating in turn, on one machine: Experiment, learn_runner and ValidationMonitor."""

import os
import time
from typing import Any, Dict, Optional, Sequence, Tuple

from tf1compat._tf import v1
from tf1compat.aliases import Function
from tf1compat.errors import UnsupportedError
from tf1compat.legacy.api.contrib.learn.estimator import Estimator, Metrics
from tf1compat.legacy.api.contrib.learn.export import ExportStrategy
from tf1compat.legacy.api.contrib.learn.inputs import Arrays
from tf1compat.legacy.api.contrib.learn.specs import Hooks

#: An estimator of `tf.contrib.learn` or of `tf.estimator`.
AnyEstimator = Any
Scores = Dict[str, float]
_Hook: Any = v1.train.SessionRunHook


class ValidationMonitor(_Hook):
    """Evaluates the newest checkpoint every so many steps, if there is a new one, and may stop the training."""

    def __init__(
        self,
        x: Arrays = None,
        y: Arrays = None,
        input_fn: Optional[Function] = None,
        batch_size: Optional[int] = None,
        eval_steps: Optional[int] = None,
        every_n_steps: int = 100,
        metrics: Metrics = None,
        hooks: Hooks = None,
        early_stopping_rounds: Optional[int] = None,
        early_stopping_metric: str = "loss",
        early_stopping_metric_minimize: bool = True,
        name: Optional[str] = None,
        check_interval_secs: float = 5,
    ) -> None:
        self._inputs = dict(x=x, y=y, input_fn=input_fn, batch_size=batch_size)
        self._options = dict(steps=eval_steps, metrics=metrics, hooks=hooks, name=name)
        self._every_n_steps, self._last_step = every_n_steps, 0
        self._interval, self._next_check = check_interval_secs, time.monotonic()
        self._patience, self._metric = early_stopping_rounds, early_stopping_metric
        self._sign = 1 if early_stopping_metric_minimize else -1
        self._evaluated: Optional[str] = None
        self.early_stopped = False
        self.best_step: Any = None
        self.best_value: Any = None
        self.best_metrics: Any = None

    def set_estimator(self, estimator: AnyEstimator) -> None:
        self._estimator = estimator

    def begin(self) -> None:
        self._step = v1.train.get_global_step()

    def after_run(self, run_context: Any, run_values: object) -> None:
        step = int(run_context.session.run(self._step))
        if step < self._last_step + self._every_n_steps:
            return
        self._last_step = step
        if time.monotonic() < self._next_check:
            return
        self._next_check = time.monotonic() + self._interval
        checkpoint = v1.train.latest_checkpoint(self._estimator.model_dir)
        if checkpoint != self._evaluated:
            self._evaluated = checkpoint
            if self._stalled(step, _evaluate(self._estimator, **self._inputs, **self._options)):
                self.early_stopped = True
                run_context.request_stop()

    def _stalled(self, step: int, scores: Scores) -> bool:
        v1.logging.info(
            "Validation (step %d): %s", step, ", ".join(f"{name} = {score}" for name, score in scores.items())
        )
        if self._patience is None:
            return False
        value = scores[self._metric]
        if self.best_value is None or self._sign * value < self._sign * self.best_value:
            self.best_step, self.best_value, self.best_metrics = step, value, scores
        return step - self.best_step >= self._patience


class Experiment:
    """An estimator with its data.

    Options that only pace the processes of a cluster are accepted and have nothing to do.
    """

    def __init__(
        self,
        estimator: AnyEstimator,
        train_input_fn: Function,
        eval_input_fn: Function,
        eval_metrics: Metrics = None,
        train_steps: Optional[int] = None,
        eval_steps: Optional[int] = 100,
        train_monitors: Hooks = None,
        eval_hooks: Hooks = None,
        local_eval_frequency: Optional[int] = None,
        eval_delay_secs: float = 120,
        continuous_eval_throttle_secs: float = 60,
        min_eval_frequency: Optional[int] = None,
        delay_workers_by_global_step: bool = False,
        export_strategies: Any = None,
        train_steps_per_iteration: Optional[int] = None,
    ) -> None:
        if estimator.config.cluster_spec:
            raise UnsupportedError(
                "tf.contrib.learn.Experiment does not run a cluster: use tf.estimator.train_and_evaluate"
            )
        self._exports = (
            [export_strategies] if isinstance(export_strategies, ExportStrategy) else export_strategies or []
        )
        self.estimator, self.train_steps, self.eval_steps = estimator, train_steps, eval_steps
        self._train_input_fn, self._hooks = train_input_fn, list(train_monitors or ())
        self._evaluation = dict(input_fn=eval_input_fn, metrics=eval_metrics, hooks=eval_hooks)
        self._eval_frequency = local_eval_frequency or (1 if min_eval_frequency is None else min_eval_frequency)
        self._steps_per_iteration = train_steps_per_iteration or (max(train_steps // 10, 1) if train_steps else 1000)

    def extend_train_hooks(self, additional_hooks: Sequence[object]) -> None:
        self._hooks.extend(additional_hooks)

    def train(self, delay_secs: Optional[float] = None) -> AnyEstimator:
        return self._train(self._hooks, max_steps=self.train_steps)

    def evaluate(self, delay_secs: Optional[float] = None, name: Optional[str] = None) -> Scores:
        return _evaluate(self.estimator, steps=self.eval_steps, name=name or "one_pass", **self._evaluation)

    def train_and_evaluate(self) -> Tuple[Scores, list]:
        monitors = []
        if self._eval_frequency:
            options: Any = dict(self._evaluation, eval_steps=self.eval_steps, every_n_steps=self._eval_frequency)
            monitors.append(ValidationMonitor(**options))
            monitors[0].set_estimator(self.estimator)
        self._train(self._hooks + monitors, max_steps=self.train_steps)
        scores = _evaluate(self.estimator, steps=self.eval_steps, **self._evaluation)
        return scores, self._export(scores)

    local_run = train_and_evaluate

    def continuous_train_and_eval(
        self, continuous_eval_predicate_fn: Optional[Function] = None
    ) -> Tuple[Optional[Scores], list]:
        scores: Optional[Scores] = None
        while continuous_eval_predicate_fn is None or continuous_eval_predicate_fn(scores):
            if scores and self.train_steps and scores["global_step"] >= self.train_steps:
                break
            self._train(self._hooks, steps=self._steps_per_iteration)
            scores = self.evaluate()
        return scores, self._export(scores)

    def _export(self, scores: Optional[Scores]) -> list:
        folder = os.path.join(self.estimator.model_dir, "export")
        return [how.export(self.estimator, os.path.join(folder, how.name), None, scores) for how in self._exports]

    def _train(self, hooks: Hooks, **limit: Any) -> AnyEstimator:
        if isinstance(self.estimator, Estimator):
            return self.estimator.fit(input_fn=self._train_input_fn, monitors=hooks, **limit)
        return self.estimator.train(self._train_input_fn, hooks, **limit)


def run(
    experiment_fn: Function,
    output_dir: Optional[str] = None,
    schedule: Optional[str] = None,
    run_config: object = None,
    hparams: object = None,
) -> object:
    experiment = experiment_fn(run_config, hparams) if run_config else experiment_fn(output_dir=output_dir)
    return getattr(experiment, schedule or "train_and_evaluate")()


def _evaluate(estimator: AnyEstimator, **options: Any) -> Scores:
    """Evaluate with the options that are set, since a `tf.estimator.Estimator` knows only some of them."""
    return estimator.evaluate(**{name: value for name, value in options.items() if value is not None})
