"""The loops of an Estimator, around a model function that runs in a `tf.function`."""

import collections
import inspect
import itertools
import os
import tempfile
import types

import numpy as np
import tensorflow as tf

from tf1compat.port.support.checkpoints import Saver
from tf1compat.port.support.monitors import Hooks, LoggingTensorHook
from tf1compat.port.support.scopes import LayerStore, Scope, _scopes, get_global_step
from tf1compat.port.support.steps import _collected, to_numpy, trace_step
from tf1compat.port.support.summaries import SummaryWriter, all_summaries
from tf1compat.port.support.variables import Initializer, local_variables_of, name_of, variables_of

TrainSpec = collections.namedtuple("TrainSpec", "input_fn max_steps hooks", defaults=(None, None))


class ModeKeys:
    TRAIN, EVAL, PREDICT = "train", "eval", "infer"


def EstimatorSpec(mode, predictions=None, loss=None, train_op=None, eval_metric_ops=None, eval_metrics=None, **hooks):
    """Return what a step hands back in `mode`. By now a training step has applied its updates."""
    if mode == ModeKeys.PREDICT:
        return predictions
    if mode == ModeKeys.TRAIN:
        _collected["hooks"] = list(hooks.get("training_hooks") or ())
        return {"loss": loss}
    if eval_metrics:
        function, given = eval_metrics
        eval_metric_ops = function(**given) if isinstance(given, dict) else function(*given)
    return {"loss": loss, **{name: updated for name, (_, updated) in (eval_metric_ops or {}).items()}}


def EvalSpec(input_fn, steps=100, name=None, **_):
    return types.SimpleNamespace(input_fn=input_fn, steps=steps, name=name)


def train_and_evaluate(estimator, train_spec, eval_spec):
    estimator.train(train_spec.input_fn, train_spec.hooks, max_steps=train_spec.max_steps)
    return estimator.evaluate(eval_spec.input_fn, eval_spec.steps, name=eval_spec.name), []


class RunConfig(types.SimpleNamespace):
    model_dir = tf_random_seed = save_checkpoints_steps = None
    save_summary_steps, keep_checkpoint_max = 100, 5

    def __init__(self, model_dir=None, **options):
        super().__init__(model_dir=model_dir, **options)

    def replace(self, **options):
        return RunConfig(**{**vars(self), **options})


def current_model():
    """Return what holds the variables of the model that is being traced."""
    return _collected["model"]


def _call_with(function, parameters_of=None, **available):
    wanted = inspect.signature(parameters_of or function).parameters
    return function(**{name: value for name, value in available.items() if name in wanted})


class Estimator:
    """Trains, evaluates and predicts with `model_fn`, which is a layer's class or a function."""

    holds_no_variables = True

    def __init__(self, model_fn, model_dir=None, config=None, params=None):
        self.config, self.params = config or RunConfig(), {} if params is None else params
        self.model_dir = os.fspath(model_dir or self.config.model_dir or tempfile.mkdtemp())
        if self.config.tf_random_seed is not None:
            tf.random.set_seed(self.config.tf_random_seed)
        _scopes.append(Scope())  # Each Estimator has its own names and its own global step.
        try:
            is_class = inspect.isclass(model_fn)
            self.model = _call_with(model_fn, params=self.params, config=self.config) if is_class else model_fn
            self._store, self.global_step = LayerStore(), get_global_step()
        finally:
            _scopes.pop()
        self._holders = self.model, self._store, self.global_step
        self._saver = Saver(*self._holders, max_to_keep=self.config.keep_checkpoint_max)
        self._steps, self._checkpoint = {}, None

    def train(self, input_fn, hooks=None, steps=None, max_steps=None):
        batches = self._batches(input_fn, ModeKeys.TRAIN, steps, None, hooks or ())
        step, own_hooks = next(batches)
        hooks, writer = Hooks([*(hooks or ()), *own_hooks]), SummaryWriter(self.model_dir)
        with self._store:
            hooks.begin()
        for batch in batches:
            if hooks.stop_requested or (max_steps is not None and int(self.global_step) >= max_steps):
                break
            hooks.before_step()
            results, shown, summaries = self.execute(ModeKeys.TRAIN, step, batch)
            if np.isnan(results["loss"]):
                raise FloatingPointError("NaN loss during training.")
            with self._store:
                hooks.after_step(shown)
            count = int(self.global_step)
            if self.config.save_summary_steps and (count - 1) % self.config.save_summary_steps == 0:
                writer.add_summary({("scalars", "loss"): results["loss"], **summaries}, count)
            if self.config.save_checkpoints_steps and count % self.config.save_checkpoints_steps == 0:
                self._save()
        hooks.end()
        writer.close()
        self._save()
        return self

    def evaluate(self, input_fn, steps=None, hooks=None, checkpoint_path=None, name=None):
        batches = self._batches(input_fn, ModeKeys.EVAL, steps, checkpoint_path)
        step, _ = next(batches)
        Initializer(local_variables_of(*self._holders))()
        results = [self.execute(ModeKeys.EVAL, step, batch)[0] for batch in batches]
        scores = {**results[-1], "loss": np.mean([result["loss"] for result in results], dtype=np.float32)}
        writer = SummaryWriter(os.path.join(self.model_dir, f"eval_{name}" if name else "eval"))
        writer.add_summary(
            {("scalars", key): value for key, value in scores.items() if not np.ndim(value)}, self.global_step
        )
        writer.close()
        return {**scores, "global_step": self.global_step.numpy()}

    def predict(self, input_fn, predict_keys=None, hooks=None, checkpoint_path=None, yield_single_examples=True):
        batches = self._batches(input_fn, ModeKeys.PREDICT, None, checkpoint_path)
        step, _ = next(batches)
        for batch in batches:
            results = self.execute(ModeKeys.PREDICT, step, batch)[0]
            if isinstance(results, dict):
                results = {key: value for key, value in results.items() if not predict_keys or key in predict_keys}
            if not yield_single_examples:
                yield results
            elif isinstance(results, dict):
                yield from (dict(zip(results, row)) for row in zip(*results.values()))
            else:
                yield from results

    def execute(self, mode, step, tensors):
        """Return the results of a step, what it shows to hooks, and its summaries."""
        return to_numpy(step(*tensors))

    def export(self, path, feature_specs):
        """Write a SavedModel that can be called with features like `feature_specs`, and returns the predictions."""
        step, _ = self._step(ModeKeys.PREDICT, (feature_specs, None), ())
        self._restore(None)
        model = tf.Module()
        model.used = [*step.variables, *self._store.created.values(), *vars(self.model).values()]
        model.used = [
            part
            for part in model.used
            if isinstance(part, (tf.Variable, tf.saved_model.experimental.TrackableResource))
        ]
        model.__call__ = tf.function(lambda features: step(*tf.nest.flatten(features))[0], [feature_specs])
        tf.saved_model.save(model, path)

    def get_variable_names(self):
        return sorted(name_of(variable)[:-2] for variable in variables_of(*self._holders))

    def get_variable_value(self, name):
        return variables_of(*self._holders, scope=f"{name}:")[0].numpy()

    def latest_checkpoint(self):
        return tf.train.latest_checkpoint(self.model_dir)

    def _save(self):
        self._checkpoint = self._saver.save(os.path.join(self.model_dir, "model.ckpt"), self.global_step)

    def _restore(self, path):
        path = path or self.latest_checkpoint()
        if path and path != self._checkpoint:
            self._saver.restore(path)
        self._checkpoint = path

    def _params_for(self, mode):
        return self.params

    def _batches(self, input_fn, mode, steps, checkpoint, hooks=()):
        """Yield the step for `mode` with the model's own hooks, and then the tensors of each batch."""
        dataset = _call_with(input_fn, mode=mode, params=self._params_for(mode), config=self.config)
        if not isinstance(dataset, tf.data.Dataset):
            dataset = tf.data.Dataset.from_tensors(dataset).repeat()
        specs = dataset.element_spec
        has_labels = isinstance(specs, tuple) and mode != ModeKeys.PREDICT
        features = specs[0] if isinstance(specs, tuple) else specs
        step = self._step(mode, (features, specs[1] if has_labels else None), hooks)
        self._restore(checkpoint)
        yield step
        for batch in itertools.islice(dataset, steps):
            batch = batch[0] if isinstance(specs, tuple) and not has_labels else batch
            yield [tensor for tensor in tf.nest.flatten(batch) if tensor is not None]

    def _step(self, mode, specs, hooks):
        specs = tf.nest.map_structure(lambda spec: None if isinstance(spec, tf.NoneTensorSpec) else spec, specs)
        own_hooks = []

        def run(*tensors):
            remaining = iter(tensors)
            features, labels = tf.nest.map_structure(lambda spec: spec and next(remaining), specs)
            given = {"features": features, "labels": labels, "mode": mode, "config": self.config}
            _collected["model"] = self._holders
            with self._store:
                function = getattr(self.model, "call", self.model)
                results = _call_with(self.model, function, params=self._params_for(mode), **given)
            own_hooks.extend(_collected.get("hooks", ()))
            shown = _logged_values([*hooks, *own_hooks], tensors[0].graph)
            return results, shown, all_summaries() if mode == ModeKeys.TRAIN else {}

        key = mode, repr(specs), tuple(repr(getattr(hook, "tensors", None)) for hook in hooks)
        if key not in self._steps:
            self._steps[key] = trace_step(run, [spec for spec in tf.nest.flatten(specs) if spec]), own_hooks
        return self._steps[key]


def _logged_values(hooks, graph):
    """Return by name the tensors that `hooks` log, and leave the hooks with those names."""
    shown = {}
    for hook in [hook for hook in hooks if isinstance(hook, LoggingTensorHook)]:
        for label, wanted in hook.tensors.items():
            name = hook.tensors[label] = wanted if isinstance(wanted, str) else wanted.name
            named = (op.outputs[0] for op in graph.get_operations() if op.name == name.partition(":")[0])
            shown[name] = next(named, None) if isinstance(wanted, str) else wanted
    return shown


class TPUEstimator(Estimator):
    """An Estimator that tells its functions the batch size. It runs on CPUs and GPUs."""

    def __init__(self, use_tpu=True, train_batch_size=None, eval_batch_size=None, predict_batch_size=None, **options):
        if use_tpu:
            raise NotImplementedError("This port does not run on TPUs. Use tf.distribute.TPUStrategy for that.")
        super().__init__(**options)
        self._sizes = {"train": train_batch_size, "eval": eval_batch_size, "infer": predict_batch_size}

    def _params_for(self, mode):
        return {**self.params, "batch_size": self._sizes[mode], "use_tpu": False}


def tpu_setting(*args, **kwargs):
    """Stand for a setting that only a TPU needs."""


def numpy_input_fn(x, y=None, batch_size=128, num_epochs=1, shuffle=None, **_):
    def input_fn():
        dataset = tf.data.Dataset.from_tensor_slices(x if y is None else (x, y))
        dataset = dataset.shuffle(dataset.cardinality()) if shuffle else dataset
        return dataset.repeat(num_epochs).batch(batch_size)

    return input_fn


def pandas_input_fn(x, y=None, batch_size=128, num_epochs=1, shuffle=None, **_):
    columns = {name: x[name].to_numpy() for name in x.columns}
    return numpy_input_fn(columns, None if y is None else y.to_numpy(), batch_size, num_epochs, shuffle)
