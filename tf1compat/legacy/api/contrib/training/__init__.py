"""`tf.contrib.training`. Its training and evaluation loops live on in tf-slim."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved, submodules

_TRAINING = """add_gradients_summaries clip_gradient_norms clip_gradient_norms_fn create_train_op multiply_gradients
    train"""
_EVALUATION = """StopAfterNEvalsHook SummaryAtEndHook checkpoints_iterator evaluate_once evaluate_repeatedly
    get_or_create_eval_step wait_for_new_checkpoint"""
_NAMES = {**moved("", "tf_slim.training.training", _TRAINING), **moved("", "tf_slim.training.evaluation", _EVALUATION)}
_FILES = "bucket_ops device_setter evaluation hparam resample sampling_ops training"
_MODULES = {
    "": [".hparams", ".buckets", ".placement", ".sampling"],
    **submodules("python.training", _FILES, "tf.contrib.training"),
}
register(NameTable("contrib.training", _NAMES, _MODULES))
