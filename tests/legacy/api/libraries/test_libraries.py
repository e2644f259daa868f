"""How the libraries are reached, what they refuse, and that they leave modern code alone."""

import importlib

import numpy as np
import pytest

import tf1compat.v1 as tf
from tests.legacy.api.libraries.programs.learn import DOCUMENTS
from tests.legacy.api.libraries.suite import VOCABULARY
from tf1compat import versions
from tf1compat._tf import tf as real_tf
from tf1compat.errors import KnownDifferenceWarning, UnsupportedError, UsageError
from tf1compat.legacy import ambiguity
from tf1compat.legacy.namespace import resolve

pytestmark = pytest.mark.tf2_only

SAME_AS = {
    "contrib.framework.python.ops:arg_scope": "contrib.slim.arg_scope",
    "contrib.framework.python.ops.arg_scope:add_arg_scope": "contrib.slim.add_arg_scope",
    "contrib.framework.python.ops.variables:model_variable": "contrib.framework.model_variable",
    "contrib.keras.api.keras.layers:Dense": "keras.layers.Dense",
    "contrib.keras.python.keras.models:Sequential": "keras.Sequential",
    "contrib.layers.python.layers:batch_norm": "contrib.slim.batch_norm",
    "contrib.layers.python.layers.initializers:xavier_initializer": "contrib.layers.xavier_initializer",
    "contrib.layers.python.layers.utils:smart_cond": "contrib.slim.utils.smart_cond",
    "contrib.learn.python.learn.datasets.mnist:read_data_sets": "examples.tutorials.mnist.input_data.read_data_sets",
    "contrib.learn.python.learn.estimators.model_fn:ModelFnOps": "contrib.learn.ModelFnOps",
    "contrib.slim.python.slim.nets.resnet_v1:resnet_v1_50": "contrib.slim.nets.resnet_v1.resnet_v1_50",
    "contrib.tpu.python.tpu.tpu_config:RunConfig": "contrib.tpu.RunConfig",
    "contrib.tpu.python.tpu.tpu_optimizer:CrossShardOptimizer": "contrib.tpu.CrossShardOptimizer",
    "python.estimator.model_fn:EstimatorSpec": "estimator.EstimatorSpec",
    "python.keras._impl.keras.backend:get_session": "keras.backend.get_session",
    "python.keras.engine.base_layer:Layer": "keras.layers.Layer",
    "python.keras.layers.core:Dense": "keras.layers.Dense",
    "python.keras.layers.recurrent:LSTM": "keras.layers.LSTM",
    "python.keras.optimizer_v2.adam:Adam": "keras.optimizers.Adam",
    "python.layers.core:Dense": "layers.Dense",
    "python.ops.rnn_cell_impl:LSTMStateTuple": "nn.rnn_cell.LSTMStateTuple",
}


@pytest.mark.parametrize("deep, public", SAME_AS.items())
def test_a_deep_import_gives_the_public_object(deep, public):
    module, _, name = deep.partition(":")
    assert getattr(importlib.import_module(f"tf1compat.v1.{module}"), name) is resolve(public)


def test_the_bridges_add_nothing_to_tensorflow():
    assert tf.estimator.Estimator and tf.contrib.slim.conv2d
    assert not hasattr(importlib.import_module("tensorflow.python.ops.array_ops"), "unstack")
    assert not real_tf.keras.layers.Dense.__module__.startswith("tf_keras")


def test_tf_keras_is_itself_outside_old_code():
    assert tf.keras.layers.LSTM
    keras = importlib.import_module("tf_keras")
    assert keras.losses.cosine_similarity([1.0], [1.0]).numpy() == -1
    layer = keras.layers.LSTM(1, name="rnn")
    layer(np.ones((1, 1, 1), np.float32))
    assert layer.weights[0].name == "rnn/lstm_cell/kernel:0"


def test_a_vocabulary_survives_saving(tmp_path):
    Processor = tf.contrib.learn.preprocessing.VocabularyProcessor
    Processor(3).fit(DOCUMENTS).save(tmp_path / "words")
    assert next(Processor.restore(tmp_path / "words").transform(["HTTP the dog"])).tolist() == [2, 1, 0]


def test_a_vocabulary_saved_by_old_tensorflow_loads():
    restored = tf.contrib.learn.preprocessing.VocabularyProcessor.restore(VOCABULARY.stored_at / "vocabulary.pickle")
    assert next(restored.transform(["cat dog a"])).tolist() == [2, 0, 1]


def test_a_csv_file_may_come_from_windows_but_must_match_its_header(tmp_path):
    load, path = tf.contrib.learn.datasets.base.load_csv_with_header, tmp_path / "table.csv"
    path.write_bytes(b"\xef\xbb\xbf1,2\r\n3,4,1\r\n")
    assert load(str(path), int, float).data.tolist() == [[3, 4]]
    path.write_text("2,2\n3,4,1\n")
    with pytest.raises(UsageError, match="header says"):
        load(str(path), int, float)


def test_a_cell_in_two_layers_of_a_0x_program_is_warned_about(graph):
    stack = tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.GRUCell(2)] * 2)
    ambiguity.forget()
    ambiguity.saw_0x("tf.pack")
    with pytest.warns(KnownDifferenceWarning, match="same weights in both.*--emulate 0.12"):
        stack(tf.ones([1, 2]), stack.zero_state(1, tf.float32))
    ambiguity.forget()


def test_a_cross_with_the_lost_hash_is_warned_about():
    words = [tf.contrib.layers.sparse_column_with_keys(name, ["x"]) for name in "ab"]
    with pytest.warns(KnownDifferenceWarning, match="other buckets"):
        tf.contrib.layers.crossed_column(words, 10)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: tf.contrib.learn.datasets.load_iris(), "'iris'.*sklearn"),
        (lambda: tf.contrib.learn.LinearClassifier([], enable_centered_bias=True), "enable_centered_bias"),
        (lambda: tf.contrib.estimator.replicate_model_fn(print, devices=["/cpu:0", "/cpu:1"]), "MirroredStrategy"),
        (lambda: tf.contrib.layers.sparse_column_with_hash_bucket("a", 2, hash_keys=[[1, 2]]), "hash_keys"),
    ],
)
def test_what_is_not_supported_says_so(call, message):
    with pytest.raises(UnsupportedError, match=message):
        call()


def test_an_eager_program_gets_the_old_keras_too(cli, write):
    program = """
        import json
        import tensorflow as tf

        tf.enable_eager_execution()
        model = tf.keras.Sequential([tf.keras.layers.Dense(1, "sigmoid", bias_initializer="ones")])
        model.compile("sgd", "mse", ["accuracy"])
        history = model.fit([[0.0]], [1.0], verbose=0).history
        cosine = tf.keras.losses.cosine_similarity([1.0], [2.0])
        print(json.dumps([sorted(history), model.predict_classes([[0.0]]).tolist(), float(cosine)]))
    """
    assert cli("run", write("eager.py", program)).answer == [["acc", "loss"], [[1]], 1.0]


def test_what_keras_trained_otherwise_before_1_14_warns(graph):
    with versions.emulating("1.13"):
        with pytest.warns(KnownDifferenceWarning, match="optimizer may have other defaults"):
            optimizer = tf.keras.optimizers.Adadelta()
        model = tf.keras.Sequential([tf.keras.layers.Embedding(3, 2, mask_zero=True)])
        with pytest.warns(KnownDifferenceWarning, match="weighted or masked loss"):
            model.compile(optimizer, "mse")
