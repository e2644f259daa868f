"""Pickles that name a module by a path that it had in a release still load."""

import importlib
import inspect
import pickle

import pytest

import tf1compat.v1 as tf
from tf1compat.legacy import pickled_paths
from tf1compat.targets import attribute_at

pytestmark = pytest.mark.tf2_only  # On 1.15 these classes are TensorFlow's own.


def test_pickled_hparams_load_with_their_types():
    saved = (
        b"ccopy_reg\n_reconstructor\n(ctf1compat.legacy.contrib.training.hparams\nHParams\nc__builtin__\nobject\nNtR"
        b"(dV_hparam_types\n(dVrate\np0\n(c__builtin__\nfloat\nI00\ntssV_model_structure\nNsg0\nF0.5\nsb."
    )
    hparams = pickle.loads(saved)
    assert isinstance(hparams, tf.contrib.training.HParams)
    assert hparams.rate == 0.5
    assert hparams.parse("rate=2").to_json() == '{"rate": 2.0}'


@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("contrib.crf", "crf_decode"),
        ("contrib.rnn.light_cells", "SRUCell"),
        ("contrib.seq2seq.attention_wrapper", "AttentionWrapperState"),
        ("contrib.seq2seq.beam_search", "FinalBeamSearchDecoderOutput"),
        ("contrib.seq2seq.decoding", "BasicDecoderOutput"),
    ],
)
def test_a_pickled_class_or_function_is_the_public_one(module, name):
    public = getattr(getattr(tf.contrib, module.split(".")[1]), name)
    assert pickle.loads(f"ctf1compat.legacy.{module}\n{name}\n.".encode()) is public


@pytest.mark.parametrize(
    ("pickled", "public"),
    [
        ("contrib.distributions.compound\nMixture", "contrib.distributions.Mixture"),
        ("contrib.seq2seq.training_helpers\nTrainingHelper", "contrib.seq2seq.TrainingHelper"),
        ("contrib.moved.nn\nscaled_softplus", "contrib.nn.scaled_softplus"),
        ("learn.datasets\nDatasets", "contrib.learn.datasets.base.Datasets"),
        ("learn.mnist\nDataSet", "contrib.learn.datasets.mnist.DataSet"),
        ("learn.preprocessing\nVocabularyProcessor", "contrib.learn.preprocessing.VocabularyProcessor"),
        ("learn.specs\nRunConfig", "contrib.learn.RunConfig"),
        ("layers.keras_extras\nl2", "keras.regularizers.l2"),
    ],
)
def test_a_pickled_part_of_a_library_is_the_public_one(pickled, public):
    assert pickle.loads(f"ctf1compat.legacy.{pickled}\n.".encode()) is attribute_at(tf, public)


def test_every_row_leads_to_a_module():
    for path in pickled_paths._PATHS:
        assert inspect.ismodule(importlib.import_module(pickled_paths._path_today(f"tf1compat.legacy.{path}")))
