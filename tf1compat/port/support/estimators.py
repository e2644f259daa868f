"""The loops of an Estimator, around a model function that runs in a `tf.function`."""

import inspect
import itertools
import os
import tempfile
import types

import numpy as np
import tensorflow as tf

from tf1compat.port.support.checkpoints import Saver
from tf1compat.port.support.losses import metrics_resetter
from tf1compat.port.support.scopes import LayerStore, _name_counts
from tf1compat.port.support.steps import _collections, to_numpy
from tf1compat.port.support.variables import global_step, name_of, variables_of

_models = []


class ModeKeys:
    TRAIN, EVAL, PREDICT = "train", "eval", "infer"


def EstimatorSpec(mode, predictions=None, loss=None, train_op=None, eval_metric_ops=None, **_):
    """Return what a step hands back in `mode`. By now a training step has applied its updates."""
    if mode == ModeKeys.PREDICT:
        return predictions
    metrics = (eval_metric_ops or {}) if mode == ModeKeys.EVAL else {}
    return {"loss": loss, **{name: updated for name, (_, updated) in metrics.items()}}


def RunConfig(model_dir=None, tf_random_seed=None, save_checkpoints_steps=None, keep_checkpoint_max=5, **_):
    return types.SimpleNamespace(
        model_dir=model_dir,
        tf_random_seed=tf_random_seed,
        save_checkpoints_steps=save_checkpoints_steps,
        keep_checkpoint_max=keep_checkpoint_max,
    )


def current_model():
    """Return what holds the variables of the model that is being traced."""
    return _models[-1]


def _call_with(function, **available):
    return function(
        **{name: value for name, value in available.items() if name in inspect.signature(function).parameters}
    )


class Estimator:
    """Trains, evaluates and predicts with `model_fn`, which is a layer's class or a function."""

    def __init__(self, model_fn, model_dir=None, config=None, params=None):
        self.config, self.params = config or RunConfig(), params or {}
        self.model_dir = model_dir or self.config.model_dir or tempfile.mkdtemp()
        if self.config.tf_random_seed is not None:
            tf.random.set_seed(self.config.tf_random_seed)
        self.model = (
            _call_with(model_fn, params=self.params, config=self.config) if inspect.isclass(model_fn) else model_fn
        )
        _name_counts.clear()
        self._store, self._steps, self._is_restored = LayerStore(), {}, False
        self._saver = Saver(self.model, self._store, global_step(), max_to_keep=self.config.keep_checkpoint_max)

    def train(self, input_fn, hooks=None, steps=None, max_steps=None):
        for step, batch in self._batches(input_fn, ModeKeys.TRAIN, steps):
            if max_steps is not None and int(global_step()) >= max_steps:
                break
            if np.isnan(step(*batch)["loss"]):
                raise FloatingPointError("NaN loss during training.")
            if self.config.save_checkpoints_steps and int(global_step()) % self.config.save_checkpoints_steps == 0:
                self._save()
        self._save()
        return self

    def evaluate(self, input_fn, steps=None, hooks=None, name=None):
        metrics_resetter(self.model, self._store)()
        results = [to_numpy(step(*batch)) for step, batch in self._batches(input_fn, ModeKeys.EVAL, steps)]
        return {
            **results[-1],
            "loss": np.mean([result["loss"] for result in results]),
            "global_step": global_step().numpy(),
        }

    def predict(self, input_fn, predict_keys=None, hooks=None):
        for step, (features, _) in self._batches(input_fn, ModeKeys.PREDICT, None):
            results = to_numpy(step(features, None))
            if isinstance(results, dict):
                results = {key: value for key, value in results.items() if not predict_keys or key in predict_keys}
                yield from (dict(zip(results, row)) for row in zip(*results.values()))
            else:
                yield from results

    def get_variable_names(self):
        return sorted(name_of(variable)[:-2] for variable in variables_of(self.model, self._store, global_step()))

    def get_variable_value(self, name):
        return variables_of(self.model, self._store, global_step(), scope=f"{name}:")[0].numpy()

    def latest_checkpoint(self):
        return tf.train.latest_checkpoint(self.model_dir)

    def _save(self):
        self._saver.save(os.path.join(self.model_dir, "model.ckpt"), global_step())

    def _batches(self, input_fn, mode, steps):
        """Yield the step for `mode` with each pair of features and labels."""
        dataset = _call_with(input_fn, mode=mode, params=self.params, config=self.config)
        if not isinstance(dataset.element_spec, tuple):
            dataset = dataset.map(lambda features: (features, None))
        features, labels = dataset.element_spec
        step = self._step(
            mode, features, None if mode == ModeKeys.PREDICT or not tf.nest.flatten(labels, True) else labels
        )
        if not self._is_restored:
            self._saver.restore(self.latest_checkpoint()) if self.latest_checkpoint() else global_step().assign(0)
            self._is_restored = True
        return ((step, batch) for batch in itertools.islice(dataset, steps))

    def _step(self, mode, *specs):
        def run(features, labels):
            _collections.clear()
            _models.append([self.model, self._store])
            with self._store:
                function = getattr(self.model, "call", self.model)
                available = dict(features=features, labels=labels, mode=mode, params=self.params, config=self.config)
                return self.model(
                    **{name: available[name] for name in inspect.signature(function).parameters if name in available}
                )

        key = mode, repr(specs)
        if key not in self._steps:
            self._steps[key] = tf.function(run, autograph=False).get_concrete_function(*specs)
        return self._steps[key]


def numpy_input_fn(x, y=None, batch_size=128, num_epochs=1, shuffle=None, **_):
    def input_fn():
        dataset = tf.data.Dataset.from_tensor_slices(x if y is None else (x, y))
        dataset = dataset.shuffle(dataset.cardinality()) if shuffle else dataset
        return dataset.repeat(num_epochs).batch(batch_size)

    return input_fn
