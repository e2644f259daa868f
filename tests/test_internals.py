"""The private names of TensorFlow that the old ops build on. Importing the module checks that each exists."""

import pytest

from tf1compat._tf import internals, tf

pytestmark = pytest.mark.tf2_only


def test_a_lost_method_is_reported_with_its_name_and_the_version():
    with pytest.raises(ImportError, match=rf"TensorFlow {tf.__version__}: it needs .*ftrl:FtrlOptimizer\._juggle"):
        internals._module("training.ftrl", "FtrlOptimizer._prepare FtrlOptimizer._juggle")


def test_a_private_name_cannot_be_used_without_being_listed():
    assert internals.math_ops._add_dispatch.__module__ == "tensorflow.python.ops.math_ops"
    assert not hasattr(internals.math_ops, "_mul_dispatch")
