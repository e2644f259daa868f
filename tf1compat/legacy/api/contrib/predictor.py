"""`tf.contrib.predictor`: a trained model as a function from a dict of arrays to a dict of arrays."""

from typing import Any, Dict, Mapping, Optional, Union

from tf1compat._tf import tf, v1
from tf1compat.aliases import Function, Graph, Session, TensorLike
from tf1compat.errors import UsageError
from tf1compat.legacy.api.contrib.estimator.extenders import CoreEstimator
from tf1compat.legacy.namespace import tf1

_DEFAULT = v1.saved_model.DEFAULT_SERVING_SIGNATURE_DEF_KEY


class Predictor:
    """Runs a model on a dict of inputs."""

    def __init__(self, session: Session, inputs: Mapping[str, str], outputs: Mapping[str, str]) -> None:
        self.session, self.graph = session, session.graph
        self.feed_tensors = {key: self.graph.get_tensor_by_name(name) for key, name in inputs.items()}
        self.fetch_tensors = {key: self.graph.get_tensor_by_name(name) for key, name in outputs.items()}

    def __call__(self, input_dict: Mapping[str, TensorLike]) -> Dict[str, TensorLike]:
        feed = {_pick(self.feed_tensors, key, "input"): value for key, value in input_dict.items() if value is not None}
        return self.session.run(self.fetch_tensors, feed)

    def __repr__(self) -> str:
        return f"Predictor with feed tensors {self.feed_tensors} and fetch_tensors {self.fetch_tensors}"


def from_saved_model(
    export_dir: Union[str, bytes],
    signature_def_key: Optional[str] = None,
    signature_def: object = None,
    input_names: Optional[Mapping[str, str]] = None,
    output_names: Optional[Mapping[str, str]] = None,
    tags: Optional[str] = None,
    graph: Optional[Graph] = None,
    config: object = None,
) -> Predictor:
    session = tf1.Session(graph=graph or tf.Graph(), config=config)
    with session.graph.as_default():
        saved = tf1.saved_model.loader.load(session, (tags or v1.saved_model.SERVING).split(","), export_dir)
    if input_names and output_names:
        return Predictor(session, input_names, output_names)
    signature = signature_def or _pick(saved.signature_def, signature_def_key or _DEFAULT, "signature")
    return _for_signature(session, signature)


def from_estimator(
    estimator: CoreEstimator,
    serving_input_receiver_fn: Function,
    output_key: Optional[str] = None,
    graph: Optional[Graph] = None,
    config: object = None,
) -> Predictor:
    with (graph or tf.Graph()).as_default():
        receiver = serving_input_receiver_fn()
        spec = estimator.model_fn(receiver.features, None, tf1.estimator.ModeKeys.PREDICT, estimator.config)
        output = _pick(spec.export_outputs, output_key or _DEFAULT, "output")
        signature = output.as_signature_def(receiver.receiver_tensors)
        creator = v1.train.ChiefSessionCreator(spec.scaffold, config=config, checkpoint_dir=estimator.model_dir)
        return _for_signature(creator.create_session(), signature)


def _for_signature(session: Session, signature: Any) -> Predictor:
    inputs = {key: tensor.name for key, tensor in signature.inputs.items()}
    outputs = {key: tensor.name for key, tensor in signature.outputs.items()}
    return Predictor(session, inputs, outputs)


def _pick(choices: Mapping[str, Any], key: str, what: str) -> Any:
    if key not in choices:
        raise UsageError(f"the model has no {what} {key!r}, only {sorted(choices)}")
    return choices[key]
