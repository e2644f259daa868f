"""Run once in a new folder, and not copied there: saves the weights as the model itself sees them, and tests it."""

import os
import sys

import pytest
import tensorflow as tf
from checkpoints import load_legacy_checkpoint
from model import Model

model = Model()
load_legacy_checkpoint(model, "expected/legacy_weights")
tf.train.Checkpoint(model=model).write("weights/model")
# The configuration of a project around the folder has no say.
isolation = ["-c", os.devnull, "--rootdir=.", "--noconftest", "-p", "no:cacheprovider"]
sys.exit(pytest.main(["-q", "--tb=short", "--disable-warnings", *isolation, "test_model.py"]))
