"""What a `tf.contrib.learn` model function is given and returns."""

from typing import Any, Dict, NamedTuple, Optional, Sequence

from tf1compat._tf import v1
from tf1compat.aliases import Function, Nested, Operation, Tensor
from tf1compat.errors import UsageError
from tf1compat.legacy.namespace import tf1

_LABELS = ("labels", "label", "targets", "target")
_PREDICTIONS = ("predictions", "prediction", "logits", "logit")

#: Instances of `tf.train.SessionRunHook`, if any.
Hooks = Optional[Sequence[Any]]
_RunConfig: Any = tf1.estimator.RunConfig


class ModeKeys:
    TRAIN, EVAL, INFER = "train", "eval", "infer"


class PredictionKey:
    CLASSES, PROBABILITIES, LOGITS, LOGISTIC = "classes", "probabilities", "logits", "logistic"
    SCORES, TOP_K, GENERIC = "scores", "top_k", "output"


class TaskType:
    MASTER, PS, WORKER = "master", "ps", "worker"


class ModelFnOps(NamedTuple):
    mode: str
    predictions: Nested = None
    loss: Optional[Tensor] = None
    train_op: Optional[Operation] = None
    eval_metric_ops: Optional[Dict[str, Nested]] = None
    output_alternatives: Nested = None
    training_chief_hooks: Hooks = None
    training_hooks: Hooks = None
    scaffold: object = None

    def estimator_spec(self, default_serving_output_alternative_key: Optional[str] = None) -> object:
        fields = self._asdict()
        alternatives = fields.pop("output_alternatives") or {}
        outputs = {name: tf1.estimator.export.PredictOutput(tensors) for name, (_, tensors) in alternatives.items()}
        if outputs:
            default = outputs[default_serving_output_alternative_key or min(outputs)]
            outputs.setdefault(v1.saved_model.DEFAULT_SERVING_SIGNATURE_DEF_KEY, default)
        # tf.estimator reports the loss itself, and refuses a metric of that name.
        fields["eval_metric_ops"] = {name: op for name, op in (self.eval_metric_ops or {}).items() if name != "loss"}
        return tf1.estimator.EstimatorSpec(**fields, export_outputs=outputs or None)


class MetricSpec(NamedTuple):
    """A metric function, and which prediction, label and feature it is computed from."""

    metric_fn: Function
    prediction_key: Optional[str] = None
    label_key: Optional[str] = None
    weight_key: Optional[str] = None

    def create_metric_ops(self, inputs: Nested, labels: Nested, predictions: Nested) -> Nested:
        parameters = tf1.python.util.function_utils.fn_args(self.metric_fn)
        named = {name: _select(labels, self.label_key) for name in parameters if name in _LABELS}
        if self.weight_key:
            named["weight" if "weight" in parameters else "weights"] = inputs[self.weight_key]
        # The predictions go to the parameter that is named for them, or else to the first that is left.
        left = [name for name in parameters if name not in named]
        parameter = next((name for name in left if name in _PREDICTIONS), left[0])
        named[parameter] = _select(predictions, self.prediction_key)
        return self.metric_fn(**named)


def _select(tensors: Nested, key: Optional[str]) -> Nested:
    if not (key or isinstance(tensors, dict)):
        return tensors
    keys = list(tensors) if isinstance(tensors, dict) else []
    if key not in keys and (key or len(keys) != 1):
        raise UsageError(f"a MetricSpec asks for {key!r}, but its key must be one of {keys}")
    return tensors[key or keys[0]]


class RunConfig(_RunConfig):
    def __init__(
        self,
        master: Optional[str] = None,
        num_cores: int = 0,
        log_device_placement: bool = False,
        gpu_memory_fraction: float = 1,
        tf_random_seed: Optional[int] = None,
        save_summary_steps: int = 100,
        *,
        evaluation_master: str = "",
        session_config: object = None,
        **options: Any,
    ) -> None:
        self.tf_config = v1.ConfigProto(
            log_device_placement=log_device_placement,
            allow_soft_placement=True,
            inter_op_parallelism_threads=num_cores,
            intra_op_parallelism_threads=num_cores,
            gpu_options=v1.GPUOptions(per_process_gpu_memory_fraction=gpu_memory_fraction),
        )
        if options.get("save_checkpoints_steps"):
            options.pop("save_checkpoints_secs", None)
        options.update(tf_random_seed=tf_random_seed, save_summary_steps=save_summary_steps)
        super().__init__(session_config=session_config or self.tf_config, **options)
        self._master, self._evaluation_master = master or self.master, evaluation_master
