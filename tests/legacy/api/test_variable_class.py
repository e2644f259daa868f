"""`tf.Variable` of the old API. Every test holds on real 1.15 too."""

from unittest import mock

import pytest

import tf1compat.v1 as tf
from tf1compat._tf import tf as real


@pytest.mark.parametrize("use_resource", [False, True])
def test_each_variable_of_a_graph_is_an_instance(graph, use_resource):
    variable = tf.get_variable("v", [], use_resource=use_resource)
    assert isinstance(variable, tf.Variable) and issubclass(type(variable), tf.Variable)
    assert not isinstance(variable.read_value(), tf.Variable) and not issubclass(int, tf.Variable)


@pytest.mark.tf2_only
def test_a_variable_of_tf2_is_an_instance_for_old_code_alone():
    variable = real.Variable(1.0)
    assert isinstance(variable, tf.Variable)
    assert not isinstance(variable, real.compat.v1.Variable)


def test_a_subclass_is_an_ordinary_class(graph):
    class Mine(tf.Variable):
        def __init__(self, label):
            self.label = label

    assert Mine("a").label == "a"
    assert isinstance(Mine("a"), tf.Variable) and not isinstance(tf.Variable(1.0), Mine)


def test_a_method_that_the_program_adds_reaches_its_variables(graph):
    variable = tf.Variable(1.0, name="v")
    with mock.patch.object(tf.Variable, "shout", lambda self: self.name.upper(), create=True):
        assert variable.shout() == "V:0"
    assert not hasattr(variable, "shout")


def test_a_variable_is_read_back_from_its_proto(graph):
    assert tf.Variable.from_proto(tf.Variable(1.0, name="v").to_proto()).name == "v:0"
