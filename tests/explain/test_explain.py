import linecache
import re

import pytest

from tf1compat.errors import UsageError
from tf1compat.explain.explanation import explain
from tf1compat.explain.output import as_text


def differences(name):
    return [(str(version), what) for version, what in explain(name).differences]


def source_lines(name):
    """The line of our source at which each part of the shim is said to be, with the line after it."""
    places = [part.location for part in explain(name).parts]
    return [linecache.getline(file, line) + linecache.getline(file, line + 1) for file, line in places]


def test_the_command_prints_releases_differences_and_places(cli):
    run = cli("explain", "tf.concat")
    assert run.status == 0, run.stderr
    assert "It was in TensorFlow 0.12 to 1.15." in run.stdout
    assert re.search(r"1\.0 +the keyword concat_dim is gone", run.stdout)
    assert re.search(r"(?m)^  tf1compat/legacy/api/core/\w+\.py:\d+$", run.stdout)


def test_the_command_refuses_a_typo_with_a_suggestion(cli):
    run = cli("explain", "tf.nn.droput")
    assert (run.status, run.stdout) == (2, "")
    assert "Did you mean tf.nn.dropout?" in run.stderr


@pytest.mark.parametrize("spelling", ["concat", "tensorflow.concat", "tf.compat.v1.concat", " tf.concat(x, 0)"])
def test_any_spelling_means_the_same_name(spelling):
    assert explain(spelling) == explain("tf.concat")


@pytest.mark.tf2_only
def test_each_part_is_at_the_line_that_it_names():
    lines = source_lines("tf.concat")
    assert any("adapts(" in line for line in lines) and any("replaces(v1.concat" in line for line in lines)
    assert all("concat" in line.lower() for line in lines)


def test_an_alias_leads_to_the_parts_of_its_original():
    alias, original = (explain(name).parts for name in ("tf.python.ops.array_ops.concat", "tf.concat"))
    assert {part.location for part in original} < {part.location for part in alias}


@pytest.mark.tf2_only
def test_a_class_has_the_patches_of_its_methods_and_the_class_of_older_releases():
    roles = [part.role for part in explain("tf.contrib.rnn.GRUCell").parts]
    assert "wraps GRUCell.__init__" in roles and "defines the class GRUCell" in roles
    assert ("1.2", "the keyword kernel_initializer is new") in differences("tf.nn.rnn_cell.GRUCell")


@pytest.mark.tf2_only
def test_private_helpers_and_gradients_count_as_parts():
    assert any(version == "1.6" and "zeros" in what for version, what in differences("tf.zeros"))
    assert any(version == "1.0" and "Glorot" in what for version, what in differences("tf.get_variable"))
    assert "replaces the gradient of Mul" in [part.role for part in explain("tf.multiply").parts]


def test_a_moved_parameter_is_a_difference():
    assert ("1.2", "a new parameter comes before name") in differences("tf.cond")


@pytest.mark.tf2_only
def test_an_untouched_name_has_no_shim_and_its_place_today():
    text = as_text(explain("tf.is_nan"))
    assert "tf.math.is_nan" in text and "It has no shim of its own." in text


def test_a_name_of_0x_alone():
    assert explain("tf.pack").releases == "It was in TensorFlow 0.12."
    assert any("pack" in line for line in source_lines("tf.pack"))


def test_an_unsupported_name_has_its_way_out():
    explanation = explain("tf.contrib.gan.gan_model")
    assert explanation.parts is None and "pip install tensorflow-gan" in explanation.today


@pytest.mark.parametrize(
    ("spelling", "advice"),
    [
        ("GRUCell", "tf.nn.rnn_cell.GRUCell"),
        ("tf.Session.runn", "tf.Session.run"),
        ("tf.trian.Saver", "tf.train.Saver"),
        ("tf.summary.create_file_writer", "belongs to TensorFlow 2"),
        ("tf.nn..relu", "not a dotted name"),
    ],
)
def test_an_unknown_name_is_refused_with_advice(spelling, advice):
    with pytest.raises(UsageError, match=re.escape(advice)):
        explain(spelling)
