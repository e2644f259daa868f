"""`tf.contrib.opt`: the optimizers that `tf.train` lacks."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, submodules

_FILES = """adamax addsign external_optimizer lars_optimizer lazy_adam_optimizer moving_average_optimizer
    nadam_optimizer powersign variable_clipping_optimizer weight_decay_optimizers"""
_MODULES = {
    "": [".adam", ".external", ".scaled_steps", ".weight_decay", ".wrappers"],
    **submodules("python.training", _FILES, "tf.contrib.opt"),
}
register(NameTable("contrib.opt", modules=_MODULES))
