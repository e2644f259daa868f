"""Each scenario gives the variables, shapes, values and gradients that it gave on real old TensorFlow."""

import warnings

import pytest

import tf1compat.v1 as tf
from tests.legacy.api.contrib.suite import SCENARIOS
from tests.oracles.comparison import assert_agrees, within
from tf1compat.errors import KnownDifferenceWarning
from tf1compat.versions import emulating

pytestmark = pytest.mark.tf2_only  # On 1.15 these modules are TensorFlow's own.

#: The scenarios that use a piece with another number of ops, and how the warning names it.
OTHER_COUNTS = {
    "distributions.bijector-chain": "Chain",
    "distributions.bijector-softmax": "SoftmaxCentered",
    "distributions.mixture_of_scalars": "Mixture",
    "distributions.percentiles": "percentile",
    "image.geometry-dense_warp": "dense_image_warp",
    "image.geometry-sparse_warp": "interpolate_spline",
    "image.geometry-spline": "interpolate_spline",
    "image.geometry-still_warp": "dense_image_warp",
    "image.resampler": "resampler",
    "image.resampler_on_whole_pixels": "resampler",
    "moved.activations": "sparsemax",
    "moved.eager_metrics": "Mean",
    "moved.more_data": "read_batch_features",
    "training.rejection": "rejection_sample",
    "training.resampling": "resample_at_rate",
    "training.stratification": "stratified_sample",
}


def known_sizes(shapes):
    """Return (tensor's index, axis, size) for each size that the static shapes hold."""
    sizes = {(index, axis, size) for index, shape in enumerate(shapes) for axis, size in enumerate(shape or [])}
    return {(index, axis, size) for index, axis, size in sizes if size is not None}


@pytest.mark.parametrize(("suite", "name"), [(suite, name) for suite in SCENARIOS for name in suite.functions], ids=str)
def test_scenario_gives_the_old_answer(graph, suite, name):
    with emulating(suite.oracle), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", KnownDifferenceWarning)
        observed = suite.functions[name](tf)
    expected, cause = dict(suite.answers[name]), OTHER_COUNTS.get(f"{suite.name}.{name}")
    about_seeds = [str(warning.message) for warning in caught if "draw other numbers" in str(warning.message)]
    if cause is None:
        assert about_seeds == []
    else:
        assert f"another number for tf.contrib's {cause}." in about_seeds[0]
        del observed["seeds"], expected["seeds"]
    # Knowing more of a shape does no harm.
    assert known_sizes(observed.pop("static_shapes")) >= known_sizes(expected.pop("static_shapes"))
    assert_agrees(observed, expected, within(2e-4, 2e-5))
