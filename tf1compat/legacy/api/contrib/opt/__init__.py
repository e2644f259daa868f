"""`tf.contrib.opt`: the optimizers that `tf.train` lacks."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, submodules

_FILES = """adamax addsign external_optimizer lars_optimizer lazy_adam_optimizer moving_average_optimizer
    nadam_optimizer powersign variable_clipping_optimizer weight_decay_optimizers adam_gs_optimizer
    multitask_optimizer_wrapper reg_adagrad_optimizer lazy_adam_gs_optimizer matrix_functions shampoo"""
_MODULES = {
    "": [".adam", ".external", ".scaled_steps", ".selective", ".shampoo", ".weight_decay", ".wrappers"],
    "python.training.sign_decay": [".schedules"],
    **submodules("python.training", _FILES, "tf.contrib.opt"),
}
register(NameTable("contrib.opt", modules=_MODULES))
