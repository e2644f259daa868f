"""The parts of `tf.contrib.eager` that TensorFlow 2 dropped: its saver and its metrics."""

from typing import List, Optional

from tf1compat.aliases import DType, Nested, Operation, Optimizer, Tensor, TensorLike, Variable
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count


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


class Mean:
    """A running mean. Call it with each batch of values, then read `result()`."""

    @other_op_count
    def __init__(
        self, name: Optional[str] = None, dtype: DType = tf1.float64, use_global_variables: bool = False
    ) -> None:
        self.name, self.dtype = name or type(self).__name__, dtype
        collection = tf1.GraphKeys.GLOBAL_VARIABLES if use_global_variables else tf1.GraphKeys.LOCAL_VARIABLES
        with tf1.name_scope(self.name.replace(" ", "_")):
            self.variables = self.numer, self.denom = [
                tf1.Variable(0, trainable=False, collections=[collection], name=part, dtype=dtype, use_resource=True)
                for part in ("numer", "denom")
            ]

    def __call__(self, values: TensorLike, weights: Optional[TensorLike] = None) -> Nested:
        count = tf1.size(values) if weights is None else tf1.reduce_sum(weights)
        weights = None if weights is None else tf1.cast(weights, self.dtype)
        values = tf1.reduce_sum(values) if weights is None else tf1.cast(values, self.dtype) * weights
        additions = zip(self.variables, (tf1.reduce_sum(values), count))
        with tf1.control_dependencies([total.assign_add(tf1.cast(more, self.dtype)) for total, more in additions]):
            return tf1.identity(values) if weights is None else (tf1.identity(values), tf1.identity(weights))

    def result(self, write_summary: bool = True) -> Tensor:
        mean = self.numer / self.denom
        if write_summary:
            tf1.contrib.summary.scalar(self.name, mean)
        return mean

    def init_variables(self) -> Operation:
        return tf1.group([variable.assign(0) for variable in self.variables])


class Accuracy(Mean):
    def __call__(self, labels: Tensor, predictions: Tensor, weights: Nested = None) -> Nested:  # type: ignore[override]
        check = tf1.assert_equal(
            tf1.shape(labels), tf1.shape(predictions), message="labels and predictions differ in shape"
        )
        with tf1.control_dependencies([check]):
            counted = super().__call__(tf1.cast(tf1.equal(labels, predictions), self.dtype), weights)
        with tf1.control_dependencies(tf1.nest.flatten(counted)):
            return tuple(tf1.identity(part) for part in (labels, predictions, weights) if part is not None)
