"""The smaller `tf.contrib` blocks, many of which only moved."""

from typing import Dict

from tf1compat.legacy.blocks import Block


def _from(module: str, source: str, names: str) -> Dict[str, str]:
    """Rows for names below `contrib.module`. `source` ends in "." or ":", and "old=new" is a renaming."""
    pairs = (name.split("=") for name in names.split())
    return {f"contrib.{module}.{pair[0]}": source + pair[-1] for pair in pairs}


_TRAINING = "contrib.training.python.training"

BLOCKS = [
    Block(
        modules={
            "contrib.training": [f".contrib.training.{name}" for name in ("hparams", "buckets", "placement")],
            f"{_TRAINING}.hparam": [".contrib.training.hparams"],
            f"{_TRAINING}.bucket_ops": [".contrib.training.buckets"],
            f"{_TRAINING}.device_setter": [".contrib.training.placement"],
        },
    ),
]
