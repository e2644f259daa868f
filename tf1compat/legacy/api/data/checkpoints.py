"""Saving an Estimator's input iterators beside its checkpoints, so that training goes on where it stopped."""

import functools
from typing import Any

from tf1compat._tf import tf, v1

_ITERATORS = "iterators"


class CheckpointInputPipelineHook(v1.train.SessionRunHook):
    """Saves every iterator as often as the Estimator saves its model, and restores them before the first step.

    It is no CheckpointSaverHook itself, since an Estimator that is given one leaves the saving of its model to that.
    """

    def __init__(self, estimator: Any) -> None:
        self._config, self._folder = estimator.config, estimator.model_dir
        is_one_of_many = self._config.num_worker_replicas > 1
        self._name = f"input_{self._config.task_type}_{self._config.task_id}" if is_one_of_many else "input"
        self._index_file = f"checkpoint_{self._name}"

    def begin(self) -> None:
        handles = v1.get_collection(_ITERATORS)
        if not handles:
            raise ValueError("CheckpointInputPipelineHook needs an input function that uses tf.data")
        iterators = [v1.data.Iterator(handle, None, tf.int64, tf.TensorShape(None), tf.Tensor) for handle in handles]
        self._saver = v1.train.Saver([tf.data.experimental.make_saveable_from_iterator(each) for each in iterators])
        self._saver.save = functools.partial(self._saver.save, latest_filename=self._index_file)
        secs, steps = self._config.save_checkpoints_secs, self._config.save_checkpoints_steps
        self._saving = v1.train.CheckpointSaverHook(self._folder, secs, steps, self._saver, f"{self._name}.ckpt")
        self._saving.begin()
        self._has_started = False

    def before_run(self, run_context: v1.train.SessionRunContext) -> v1.train.SessionRunArgs:
        if not self._has_started:  # Only now have the other hooks initialized the iterators.
            self._has_started, latest = True, v1.train.latest_checkpoint(self._folder, self._index_file)
            if latest:
                self._saver.restore(run_context.session, latest)
            self._saving.after_create_session(run_context.session, None)
        return self._saving.before_run(run_context)

    def after_run(self, run_context: v1.train.SessionRunContext, run_values: v1.train.SessionRunValues) -> None:
        self._saving.after_run(run_context, run_values)

    def end(self, session: v1.Session) -> None:
        self._saving.end(session)
