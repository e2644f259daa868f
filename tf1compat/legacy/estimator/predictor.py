"""`tf.contrib.predictor`: a trained model as a function from a dict of arrays to a dict of arrays."""

from typing import Any, Callable, Dict, Mapping, Optional

from tf1compat._tf import tf, v1
from tf1compat.errors import UsageError
from tf1compat.legacy.namespace import tf1

__all__ = ["Predictor", "from_estimator", "from_saved_model"]

_DEFAULT = v1.saved_model.DEFAULT_SERVING_SIGNATURE_DEF_KEY


class Predictor:
    def __init__(self, session: Any, inputs: Mapping[str, str], outputs: Mapping[str, str]) -> None:
        self.session, self.graph = session, session.graph
        self.feed_tensors = {key: self.graph.get_tensor_by_name(name) for key, name in inputs.items()}
        self.fetch_tensors = {key: self.graph.get_tensor_by_name(name) for key, name in outputs.items()}

    def __call__(self, input_dict: Mapping[str, Any]) -> Dict[str, Any]:
        feed = {_pick(self.feed_tensors, key, "input"): value for key, value in input_dict.items() if value is not None}
        return self.session.run(self.fetch_tensors, feed)

    def __repr__(self) -> str:
        return f"Predictor with feed tensors {self.feed_tensors} and fetch_tensors {self.fetch_tensors}"


def from_saved_model(
    export_dir: Any,
    signature_def_key: Optional[str] = None,
    signature_def: Any = None,
    input_names: Optional[Mapping[str, str]] = None,
    output_names: Optional[Mapping[str, str]] = None,
    tags: Optional[str] = None,
    graph: Any = None,
    config: Any = None,
) -> Predictor:
    session = tf1.Session(graph=graph or tf.Graph(), config=config)
    with session.graph.as_default():
        saved = tf1.saved_model.loader.load(session, (tags or v1.saved_model.SERVING).split(","), export_dir)
    if input_names and output_names:
        return Predictor(session, input_names, output_names)
    return _for_signature(
        session, signature_def or _pick(saved.signature_def, signature_def_key or _DEFAULT, "signature")
    )


def from_estimator(
    estimator: Any,
    serving_input_receiver_fn: Callable,
    output_key: Optional[str] = None,
    graph: Any = None,
    config: Any = None,
) -> Predictor:
    with (graph or tf.Graph()).as_default():
        receiver = serving_input_receiver_fn()
        spec = estimator.model_fn(receiver.features, None, tf1.estimator.ModeKeys.PREDICT, estimator.config)
        signature = _pick(spec.export_outputs, output_key or _DEFAULT, "output").as_signature_def(
            receiver.receiver_tensors
        )
        creator = v1.train.ChiefSessionCreator(spec.scaffold, config=config, checkpoint_dir=estimator.model_dir)
        return _for_signature(creator.create_session(), signature)


def _for_signature(session: Any, signature: Any) -> Predictor:
    inputs, outputs = ({key: it.name for key, it in side.items()} for side in (signature.inputs, signature.outputs))
    return Predictor(session, inputs, outputs)


def _pick(choices: Mapping[str, Any], key: str, kind: str) -> Any:
    if key not in choices:
        raise UsageError(f"the model has no {kind} {key!r}, only {sorted(choices)}")
    return choices[key]
