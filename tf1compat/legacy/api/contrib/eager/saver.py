"""Saving variables under eager execution."""

from typing import List, Optional

from tf1compat.aliases import Nested, Optimizer, TensorLike, Variable
from tf1compat.legacy.namespace import tf1


class Saver:
    """A `tf.train.Saver` that takes no session."""

    def __init__(self, var_list: Nested) -> None:
        if not tf1.executing_eagerly():
            raise RuntimeError("tfe.Saver needs eager execution; in a graph, use tf.train.Saver")
        self._saver = tf1.train.Saver(var_list)

    def save(self, file_prefix: str, global_step: Optional[TensorLike] = None) -> str:
        return self._saver.save(None, file_prefix, global_step, write_meta_graph=False)

    def restore(self, file_prefix: str) -> None:
        self._saver.restore(None, file_prefix)


def get_optimizer_variables(optimizer: Optimizer) -> List[Variable]:
    return optimizer.variables()
