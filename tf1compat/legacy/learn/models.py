"""The linear and deep models behind the canned estimators of `tf.contrib.learn`.

They are not those of `tf.estimator`: the loss is a mean, and the variables have other names.
"""

from typing import Any, Callable, Dict, NamedTuple, Optional, Sequence

from tf1compat._tf import tf, v1
from tf1compat.legacy.layers import column_inputs
from tf1compat.legacy.learn.specs import ModeKeys, ModelFnOps
from tf1compat.legacy.namespace import tf1


class Linear(NamedTuple):
    columns: Any
    optimizer: Any
    scope: str = "linear"

    def logits(self, features: Dict[str, Any], width: int, training: bool) -> Any:
        return column_inputs.weighted_sum_from_feature_columns(features, self.columns, width, scope=self.scope)[0]

    def default_optimizer(self) -> Any:
        return "Ftrl", min(0.2, len(self.columns) ** -0.5)


class Deep(NamedTuple):
    columns: Any
    optimizer: Any
    hidden_units: Sequence[int]
    activation: Any
    dropout: Optional[float]
    scope: str = "dnn"

    def logits(self, features: Dict[str, Any], width: int, training: bool) -> Any:
        layers = tf1.contrib.layers
        activation = getattr(tf1.nn, self.activation) if isinstance(self.activation, str) else self.activation
        with v1.variable_scope(self.scope):
            net = column_inputs.input_from_feature_columns(features, self.columns)
            for index, units in enumerate(self.hidden_units):
                net = layers.fully_connected(net, units, activation, scope=f"hiddenlayer_{index}")
                if self.dropout is not None and training:
                    net = layers.dropout(net, 1 - self.dropout)
            return layers.fully_connected(net, width, None, scope="logits")

    def default_optimizer(self) -> Any:
        return "Adagrad", 0.05


class Regression(NamedTuple):
    width: int

    def predictions(self, logits: Any) -> Dict[str, Any]:
        return {"scores": logits[:, 0] if self.width == 1 else logits}

    def losses(self, labels: Any, logits: Any) -> Any:
        return tf.square(logits - tf.reshape(tf.cast(labels, tf.float32), [-1, self.width]))

    def metrics(self, labels: Any, predictions: Dict[str, Any], weights: Any) -> Dict[str, Any]:
        return {}


class Classification(NamedTuple):
    classes: int

    @property
    def width(self) -> int:
        return 1 if self.classes == 2 else self.classes

    def predictions(self, logits: Any) -> Dict[str, Any]:
        each = tf.concat([tf.zeros_like(logits), logits], 1) if self.classes == 2 else logits
        common = {"logits": logits, "probabilities": tf.nn.softmax(each), "classes": tf.argmax(each, 1)}
        return {**common, "logistic": tf.sigmoid(logits)} if self.classes == 2 else common

    def losses(self, labels: Any, logits: Any) -> Any:
        if self.classes == 2:
            return tf.nn.sigmoid_cross_entropy_with_logits(tf.cast(tf.reshape(labels, [-1, 1]), tf.float32), logits)
        return tf.nn.sparse_softmax_cross_entropy_with_logits(tf.reshape(labels, [-1]), logits)[:, None]

    def metrics(self, labels: Any, predictions: Dict[str, Any], weights: Any) -> Dict[str, Any]:
        labels, measure = tf.cast(tf.reshape(labels, [-1]), tf.int64), v1.metrics
        scores = {"accuracy": measure.accuracy(labels, predictions["classes"], weights)}
        if self.classes > 2:
            return scores
        chance = predictions["logistic"][:, 0]
        positive = tf.cast(chance >= 0.5, tf.int64)
        return {
            **scores,
            "labels/prediction_mean": measure.mean(chance, weights),
            "labels/actual_label_mean": measure.mean(labels, weights),
            "accuracy/baseline_label_mean": measure.mean(labels, weights),
            "auc": measure.auc(labels, chance, weights),
            "auc_precision_recall": measure.auc(labels, chance, weights, curve="PR"),
            "accuracy/threshold_0.500000_mean": measure.accuracy(labels, positive, weights),
            "precision/positive_threshold_0.500000_mean": measure.precision(labels, positive, weights),
            "recall/positive_threshold_0.500000_mean": measure.recall(labels, positive, weights),
        }


def model_fn_of(
    parts: Sequence[Any], task: Any, weight_column: Optional[str], clip_norm: Optional[float], step: int
) -> Callable:
    """A model that adds up the logits of `parts`, trains each with its own optimizer and counts `step` for it."""

    def model_fn(features: Any, labels: Any, mode: str) -> ModelFnOps:
        features = features if isinstance(features, dict) else {"": features}
        logits = tf.add_n([part.logits(features, task.width, mode == ModeKeys.TRAIN) for part in parts])
        predictions = task.predictions(logits)
        if mode == ModeKeys.INFER:
            return ModelFnOps(mode, predictions)
        losses = task.losses(labels, logits)
        weights = tf.cast(tf.reshape(features[weight_column], [-1]), tf.float32) if weight_column else None
        weighted = losses if weights is None else losses * weights[:, None]
        if mode == ModeKeys.EVAL:
            mean_weight = 1.0 if weights is None else tf.reduce_mean(weights)
            metrics = task.metrics(labels, predictions, weights)
            return ModelFnOps(mode, predictions, tf.reduce_mean(weighted) / mean_weight, None, metrics)
        loss = tf.reduce_mean(weighted)
        with tf.control_dependencies([_descend(part, loss, clip_norm) for part in parts]):
            return ModelFnOps(mode, predictions, loss, v1.assign_add(v1.train.get_global_step(), step))

    return model_fn


def _descend(part: Any, loss: Any, clip_norm: Optional[float]) -> Any:
    name, learning_rate = part.default_optimizer()
    return tf1.contrib.layers.optimize_loss(
        loss,
        None,
        learning_rate,
        part.optimizer() if callable(part.optimizer) else part.optimizer or name,
        clip_gradients=clip_norm and float(clip_norm),
        variables=v1.trainable_variables(f"{part.scope}/"),
        name=part.scope,
        summaries=[],
        increment_global_step=False,
    )
