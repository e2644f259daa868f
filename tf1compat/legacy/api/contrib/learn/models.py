"""The linear and deep models behind the canned estimators of `tf.contrib.learn`.

They are not those of `tf.estimator`: the loss is a mean, and the variables have other names.
"""

from typing import Dict, List, NamedTuple, Optional, Sequence, Tuple, Union

from tf1compat._tf import tf, v1
from tf1compat.aliases import Activation, Function, Nested, Optimizer, Tensor
from tf1compat.legacy.api.contrib.layers import column_inputs
from tf1compat.legacy.api.contrib.layers.columns import FeatureColumn
from tf1compat.legacy.api.contrib.learn.specs import ModeKeys, ModelFnOps
from tf1compat.legacy.namespace import tf1


class LinearPart(NamedTuple):
    columns: List[FeatureColumn]
    optimizer: Optimizer
    scope: str = "linear"

    def logits(self, features: Dict[str, Tensor], width: int, training: bool) -> Tensor:
        return column_inputs.weighted_sum_from_feature_columns(features, self.columns, width, scope=self.scope)[0]

    def default_optimizer(self) -> Tuple[str, float]:
        return "Ftrl", min(0.2, len(self.columns) ** -0.5)


class DeepPart(NamedTuple):
    columns: List[FeatureColumn]
    optimizer: Optimizer
    hidden_units: Optional[Sequence[int]]
    activation: Union[str, Activation]
    dropout: Optional[float]
    scope: str = "dnn"

    def logits(self, features: Dict[str, Tensor], width: int, training: bool) -> Tensor:
        layers = tf1.contrib.layers
        activation = getattr(tf1.nn, self.activation) if isinstance(self.activation, str) else self.activation
        with v1.variable_scope(self.scope):
            net = column_inputs.input_from_feature_columns(features, self.columns)
            for index, units in enumerate(self.hidden_units or ()):
                net = layers.fully_connected(net, units, activation, scope=f"hiddenlayer_{index}")
                if self.dropout is not None and training:
                    net = layers.dropout(net, 1 - self.dropout)
            return layers.fully_connected(net, width, None, scope="logits")

    def default_optimizer(self) -> Tuple[str, float]:
        return "Adagrad", 0.05


class RegressionHead(NamedTuple):
    width: int

    def predictions(self, logits: Tensor) -> Dict[str, Tensor]:
        return {"scores": logits[:, 0] if self.width == 1 else logits}

    def losses(self, labels: Tensor, logits: Tensor) -> Tensor:
        return tf.square(logits - tf.reshape(tf.cast(labels, tf.float32), [-1, self.width]))

    def metrics(self, labels: Tensor, predictions: Dict[str, Tensor], weights: Optional[Tensor]) -> Dict[str, Tensor]:
        return {}


class ClassificationHead(NamedTuple):
    classes: int

    @property
    def width(self) -> int:
        return 1 if self.classes == 2 else self.classes

    def predictions(self, logits: Tensor) -> Dict[str, Tensor]:
        per_class = tf.concat([tf.zeros_like(logits), logits], 1) if self.classes == 2 else logits
        common = {"logits": logits, "probabilities": tf.nn.softmax(per_class), "classes": tf.argmax(per_class, 1)}
        return {**common, "logistic": tf.sigmoid(logits)} if self.classes == 2 else common

    def losses(self, labels: Tensor, logits: Tensor) -> Tensor:
        if self.classes == 2:
            return tf.nn.sigmoid_cross_entropy_with_logits(tf.cast(tf.reshape(labels, [-1, 1]), tf.float32), logits)
        return tf.nn.sparse_softmax_cross_entropy_with_logits(tf.reshape(labels, [-1]), logits)[:, None]

    def metrics(self, labels: Tensor, predictions: Dict[str, Tensor], weights: Optional[Tensor]) -> Dict[str, Tensor]:
        labels = tf.cast(tf.reshape(labels, [-1]), tf.int64)
        scores = {"accuracy": v1.metrics.accuracy(labels, predictions["classes"], weights)}
        if self.classes > 2:
            return scores
        probability = predictions["logistic"][:, 0]
        positive = tf.cast(probability >= 0.5, tf.int64)
        return {
            **scores,
            "labels/prediction_mean": v1.metrics.mean(probability, weights),
            "labels/actual_label_mean": v1.metrics.mean(labels, weights),
            "accuracy/baseline_label_mean": v1.metrics.mean(labels, weights),
            "auc": v1.metrics.auc(labels, probability, weights),
            "auc_precision_recall": v1.metrics.auc(labels, probability, weights, curve="PR"),
            "accuracy/threshold_0.500000_mean": v1.metrics.accuracy(labels, positive, weights),
            "precision/positive_threshold_0.500000_mean": v1.metrics.precision(labels, positive, weights),
            "recall/positive_threshold_0.500000_mean": v1.metrics.recall(labels, positive, weights),
        }


Part = Union[LinearPart, DeepPart]
Head = Union[RegressionHead, ClassificationHead]


def model_fn_of(
    parts: Sequence[Part], head: Head, weight_column: Optional[str], clip_norm: Optional[float], steps_per_batch: int
) -> Function:
    """Return a model function that adds up the logits of `parts`, and trains each with its own optimizer."""

    def model_fn(features: Nested, labels: Tensor, mode: str) -> ModelFnOps:
        features = features if isinstance(features, dict) else {"": features}
        logits = tf.add_n([part.logits(features, head.width, mode == ModeKeys.TRAIN) for part in parts])
        predictions = head.predictions(logits)
        if mode == ModeKeys.INFER:
            return ModelFnOps(mode, predictions)
        losses = head.losses(labels, logits)
        weights = tf.cast(tf.reshape(features[weight_column], [-1]), tf.float32) if weight_column else None
        weighted = losses if weights is None else losses * weights[:, None]
        if mode == ModeKeys.EVAL:
            mean_weight = 1.0 if weights is None else tf.reduce_mean(weights)
            metrics = head.metrics(labels, predictions, weights)
            return ModelFnOps(mode, predictions, tf.reduce_mean(weighted) / mean_weight, None, metrics)
        loss = tf.reduce_mean(weighted)
        with tf.control_dependencies([_train_op(part, loss, clip_norm) for part in parts]):
            return ModelFnOps(mode, predictions, loss, v1.assign_add(v1.train.get_global_step(), steps_per_batch))

    return model_fn


def _train_op(part: Part, loss: Tensor, clip_norm: Optional[float]) -> Tensor:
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
