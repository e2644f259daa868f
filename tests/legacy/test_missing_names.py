import pickle

import pytest

import tf1compat.v1 as tf
from tf1compat.errors import MissingNameError
from tf1compat.history import names as history
from tf1compat.legacy import missing, namespace


@pytest.mark.parametrize(
    ("path", "span"),
    [
        ("pack", ("0.12", "0.12")),
        ("Session", ("0.12", "1.15")),
        ("compat.v1.Session.run", ("0.12", "1.15")),
        ("__version__", ("0.12", "1.15")),
        ("keras.layers.Dense", ("1.4", "1.15")),
        ("contrib.slim.nets.vgg.vgg_16", ("0.12", "1.15")),
        ("python.ops.gen_nn_ops._relu_grad", ("0.12", "1.6")),
        ("nn.no_such_function", None),
        ("no_such_module.relu", None),
    ],
)
def test_versions_of(path, span):
    found = history.versions_of(path)
    assert (found and tuple(map(str, found))) == span


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("contrib.kafka", r"contrib\.kafka was in TensorFlow 1\.\d+ to 1\.1\d, .* TensorFlow I/O"),
        ("models.embedding", r"was in TensorFlow 0\.12, .* copy the module"),
        ("python.training.tensorboard_logging.set_summary_writer", "It was private"),
        ("nn.sofmax", r"is in no TensorFlow from 0\.12 to 1\.15\. Did you mean softmax\?"),
        ("optimizers", r"write tf\.compat\.v2\.optimizers"),
    ],
)
def test_explanation(path, message):
    with pytest.raises(MissingNameError, match=message):
        raise pickle.loads(pickle.dumps(missing.missing_name(path)))


def test_attribute_and_import_both_explain():
    with pytest.raises(AttributeError, match="Did you mean softmax"):
        tf.nn.sofmax  # noqa: B018
    with pytest.raises(ImportError, match=r"was in TensorFlow 0\.12"):
        namespace.import_path("models.embedding.word2vec")


def test_probe_does_not_read_the_history(monkeypatch):
    monkeypatch.setattr(history, "versions_of", None)
    assert not hasattr(tf, "no_such_name")


MODULES = (
    *("", "app", "bitwise", "compat", "distributions", "errors", "feature_column", "flags", "gfile", "graph_util"),
    *("image", "initializers", "io", "linalg", "logging", "losses", "math", "metrics", "nn", "profiler", "python_io"),
    *("random", "saved_model", "sets", "signal", "sparse", "spectral", "strings", "summary", "test", "train"),
)
# What these modules imported for their own use.
LEAKED = {"compiler", "tensorboard", "make_all", "xrange"}


@pytest.mark.parametrize("module", MODULES)
def test_every_public_name_of_every_release_is_there(module):
    names = {name for name in history.names_in(module) if not name.startswith("_")} - LEAKED
    if module == "nn":
        private = {path.rpartition(".")[2] for path in history.modules() if path.startswith(("python.", "core."))}
        names -= private - {"rnn", "rnn_cell", "seq2seq"} | {"logging", "vs"}
    assert names
    assert not sorted(name for name in names if not hasattr(namespace.resolve(module), name))
