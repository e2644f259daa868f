"""What watches over a training loop: checkpoints, hooks and the end of training."""

import collections
import os
import time
import types

import numpy as np
import tensorflow as tf
from absl import logging

from tf1compat.port.support.checkpoints import Saver
from tf1compat.port.support.scopes import get_global_step
from tf1compat.port.support.steps import _monitors, to_numpy
from tf1compat.port.support.summaries import SummaryWriter

#: What a hook asks for before a step: variables, and the names of values that the step shows to hooks.
StepRequest = collections.namedtuple("StepRequest", "fetches")


class Hook:
    def begin(self):
        pass

    def before_run(self, run_context):
        return None

    def after_run(self, run_context, run_values):
        pass

    def end(self, session):
        pass


class StopAtStepHook(Hook):
    def __init__(self, num_steps=None, last_step=None):
        self.num_steps, self.last_step = num_steps, last_step

    def begin(self):
        self.last_step = self.last_step if self.num_steps is None else int(get_global_step()) + self.num_steps

    def after_run(self, run_context, run_values):
        if int(get_global_step()) >= self.last_step:
            run_context.request_stop()


class NanTensorHook(Hook):
    def __init__(self, loss_tensor, fail_on_nan_loss=True):
        self.loss, self.fails = loss_tensor, fail_on_nan_loss

    def before_run(self, run_context):
        return StepRequest(self.loss)

    def after_run(self, run_context, run_values):
        if run_values.results is not None and np.isnan(run_values.results):
            if self.fails:
                raise FloatingPointError("NaN loss during training.")
            run_context.request_stop()


class LoggingTensorHook(Hook):
    def __init__(self, tensors, every_n_iter=None, every_n_secs=None, formatter=None):
        self.tensors = tensors if isinstance(tensors, dict) else {str(name): name for name in tensors}
        self.steps, self.seconds, self.formatter = every_n_iter, every_n_secs, formatter
        self._count, self._logged = 0, -np.inf

    def before_run(self, run_context):
        is_due = self._count % self.steps == 0 if self.steps else time.monotonic() - self._logged >= self.seconds
        self._count += 1
        return StepRequest(self.tensors) if is_due else None

    def after_run(self, run_context, run_values):
        values = run_values.results
        if values:
            self._logged = time.monotonic()
            listed = ", ".join(f"{name} = {value}" for name, value in values.items())
            logging.info(self.formatter(values) if self.formatter else listed)


class Hooks:
    """Calls hooks around each step. It is their `run_context` too."""

    def __init__(self, hooks):
        self._hooks, self.stop_requested = list(hooks or ()), False

    def begin(self):
        for hook in self._hooks:
            hook.begin()

    def before_step(self):
        self._requests = [hook.before_run(self) for hook in self._hooks]

    def after_step(self, shown):
        def value_of(wanted):
            return shown.get(wanted) if isinstance(wanted, str) else to_numpy(wanted)

        for hook, request in zip(self._hooks, self._requests):
            results = request and tf.nest.map_structure(value_of, request.fetches)
            hook.after_run(self, types.SimpleNamespace(results=results))

    def end(self):
        for hook in self._hooks:
            hook.end(None)

    def request_stop(self, error=None):
        self.stop_requested = True


class TrainingMonitor(Hooks):
    """Restores the latest checkpoint on entry, saves from time to time and at the end, and says when to stop."""

    holds_no_variables = True
    saves_at_both_ends = True

    def __init__(self, *holders, checkpoint_dir=None, hooks=(), save_checkpoint_secs=600, save_checkpoint_steps=None):
        super().__init__(hooks)
        self.saver, self._folder = Saver(*holders), checkpoint_dir
        self._seconds, self._steps = None if save_checkpoint_steps else save_checkpoint_secs, save_checkpoint_steps
        self._saved = time.monotonic(), None

    def __enter__(self):
        if self._folder and tf.train.latest_checkpoint(self._folder):
            self.saver.restore(tf.train.latest_checkpoint(self._folder))
        self.begin()
        last_steps = [hook.last_step for hook in self._hooks if isinstance(hook, StopAtStepHook)]
        self.stop_requested = any(int(get_global_step()) >= last for last in last_steps)
        if self.saves_at_both_ends:
            self._save()
        _monitors.append(self)
        return self

    def __exit__(self, exception, *_):
        _monitors.remove(self)
        has_ended = exception is None or issubclass(exception, (tf.errors.OutOfRangeError, StopIteration))
        if has_ended:
            self.end()
            if self.saves_at_both_ends:
                self._save()
        return has_ended

    def close(self):
        if self in _monitors:
            self.__exit__(None)

    def after_step(self, shown):
        super().after_step(shown)
        then, step = self._saved
        is_time = self._seconds and time.monotonic() - then >= self._seconds
        if is_time or (self._steps and int(get_global_step()) - step >= self._steps):
            self._save()

    def should_stop(self):
        return self.stop_requested

    def _save(self):
        step = int(get_global_step())
        if self._folder and (self._seconds or self._steps) and step != self._saved[1]:
            self.saver.save(os.path.join(self._folder, "model.ckpt"), step)
        self._saved = time.monotonic(), step


class Supervisor(TrainingMonitor):
    saves_at_both_ends = False

    def __init__(self, *holders, logdir=None, saver=None, save_model_secs=600):
        super().__init__(*holders, checkpoint_dir=logdir, save_checkpoint_secs=save_model_secs)
        self.saver, self.coord = saver or self.saver, self
        self.summary_writer = logdir and SummaryWriter(logdir)
        self.save_path = logdir and os.path.join(logdir, "model.ckpt")

    def start(self):
        return self.__enter__()

    stop = TrainingMonitor.close
