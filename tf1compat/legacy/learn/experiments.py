"""Training and evaluating in turn, on one machine: Experiment, learn_runner and ValidationMonitor."""

import time
from typing import Any, Callable, Dict, Optional

from tf1compat._tf import v1
from tf1compat.errors import UnsupportedError
from tf1compat.legacy.learn.estimator import Estimator

_Hook: Any = v1.train.SessionRunHook


class ValidationMonitor(_Hook):
    """Every so many steps it evaluates the newest checkpoint, if there is a new one, and may stop the training."""

    def __init__(
        self,
        x: Any = None,
        y: Any = None,
        input_fn: Optional[Callable] = None,
        batch_size: Optional[int] = None,
        eval_steps: Optional[int] = None,
        every_n_steps: int = 100,
        metrics: Any = None,
        hooks: Any = None,
        early_stopping_rounds: Optional[int] = None,
        early_stopping_metric: str = "loss",
        early_stopping_metric_minimize: bool = True,
        name: Optional[str] = None,
        check_interval_secs: float = 5,
    ) -> None:
        self._options = dict(
            x=x,
            y=y,
            input_fn=input_fn,
            batch_size=batch_size,
            steps=eval_steps,
            metrics=metrics,
            hooks=hooks,
            name=name,
        )
        self._every_n_steps, self._last_step = every_n_steps, 0
        self._interval, self._next_look = check_interval_secs, time.monotonic()
        self._patience, self._metric = early_stopping_rounds, early_stopping_metric
        self._sign = 1 if early_stopping_metric_minimize else -1
        self._evaluated: Optional[str] = None
        self.early_stopped = False
        self.best_step: Any = None
        self.best_value: Any = None
        self.best_metrics: Any = None

    def set_estimator(self, estimator: Any) -> None:
        self._estimator = estimator

    def begin(self) -> None:
        self._step = v1.train.get_global_step()

    def after_run(self, run_context: Any, run_values: Any) -> None:
        step = int(run_context.session.run(self._step))
        if step < self._last_step + self._every_n_steps:
            return
        self._last_step = step
        if time.monotonic() < self._next_look:
            return
        self._next_look = time.monotonic() + self._interval
        checkpoint = v1.train.latest_checkpoint(self._estimator.model_dir)
        if checkpoint != self._evaluated:
            self._evaluated = checkpoint
            if self._stalled(step, _evaluate(self._estimator, **self._options)):
                self.early_stopped = True
                run_context.request_stop()

    def _stalled(self, step: int, scores: Dict[str, Any]) -> bool:
        v1.logging.info("Validation (step %d): %s", step, ", ".join(f"{name} = {it}" for name, it in scores.items()))
        if self._patience is None:
            return False
        value = scores[self._metric]
        if self.best_value is None or self._sign * value < self._sign * self.best_value:
            self.best_step, self.best_value, self.best_metrics = step, value, scores
        return step - self.best_step >= self._patience


class Experiment:
    """An estimator, of `tf.contrib.learn` or of `tf.estimator`, with its data.

    Options that only pace the processes of a cluster are accepted and have nothing to do.
    """

    def __init__(
        self,
        estimator: Any,
        train_input_fn: Callable,
        eval_input_fn: Callable,
        eval_metrics: Any = None,
        train_steps: Optional[int] = None,
        eval_steps: Optional[int] = 100,
        train_monitors: Any = None,
        eval_hooks: Any = None,
        local_eval_frequency: Optional[int] = None,
        eval_delay_secs: float = 120,
        continuous_eval_throttle_secs: float = 60,
        min_eval_frequency: Optional[int] = None,
        delay_workers_by_global_step: bool = False,
        export_strategies: Any = None,
        train_steps_per_iteration: Optional[int] = None,
    ) -> None:
        if export_strategies or estimator.config.cluster_spec:
            raise UnsupportedError(
                "tf.contrib.learn.Experiment runs neither export strategies nor a cluster: "
                "use tf.estimator.train_and_evaluate"
            )
        self.estimator, self.train_steps, self.eval_steps = estimator, train_steps, eval_steps
        self._train_input_fn, self._hooks = train_input_fn, list(train_monitors or ())
        self._evaluation = dict(input_fn=eval_input_fn, metrics=eval_metrics, hooks=eval_hooks)
        self._eval_frequency = local_eval_frequency or (1 if min_eval_frequency is None else min_eval_frequency)
        self._steps_per_iteration = train_steps_per_iteration or (max(train_steps // 10, 1) if train_steps else 1000)

    def extend_train_hooks(self, additional_hooks: Any) -> None:
        self._hooks.extend(additional_hooks)

    def train(self, delay_secs: Optional[float] = None) -> Any:
        return self._train(self._hooks, max_steps=self.train_steps)

    def evaluate(self, delay_secs: Optional[float] = None, name: Optional[str] = None) -> Dict[str, Any]:
        return _evaluate(self.estimator, steps=self.eval_steps, name=name or "one_pass", **self._evaluation)

    def train_and_evaluate(self) -> Any:
        monitors = []
        if self._eval_frequency:
            options: Any = dict(self._evaluation, eval_steps=self.eval_steps, every_n_steps=self._eval_frequency)
            monitors.append(ValidationMonitor(**options))
            monitors[0].set_estimator(self.estimator)
        self._train(self._hooks + monitors, max_steps=self.train_steps)
        return _evaluate(self.estimator, steps=self.eval_steps, **self._evaluation), []

    local_run = train_and_evaluate

    def continuous_train_and_eval(self, continuous_eval_predicate_fn: Optional[Callable] = None) -> Any:
        scores: Optional[Dict[str, Any]] = None
        while continuous_eval_predicate_fn is None or continuous_eval_predicate_fn(scores):
            if scores and self.train_steps and scores["global_step"] >= self.train_steps:
                break
            self._train(self._hooks, steps=self._steps_per_iteration)
            scores = self.evaluate()
        return scores, []

    def _train(self, hooks: Any, **limit: Any) -> Any:
        if isinstance(self.estimator, Estimator):
            return self.estimator.fit(input_fn=self._train_input_fn, monitors=hooks, **limit)
        return self.estimator.train(self._train_input_fn, hooks, **limit)


def run(
    experiment_fn: Callable,
    output_dir: Optional[str] = None,
    schedule: Optional[str] = None,
    run_config: Any = None,
    hparams: Any = None,
) -> Any:
    experiment = experiment_fn(run_config, hparams) if run_config else experiment_fn(output_dir=output_dir)
    return getattr(experiment, schedule or "train_and_evaluate")()


def _evaluate(estimator: Any, **options: Any) -> Dict[str, Any]:
    """A `tf.estimator.Estimator` knows only some of the options, so those that are not set stay out."""
    return estimator.evaluate(**{name: value for name, value in options.items() if value is not None})
