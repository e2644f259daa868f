"""Each program gives the variables, shapes, values and gradients that it gave on real old TensorFlow."""

import warnings

import pytest

import tf1compat.v1 as tf
from tests.contrib import oracle
from tf1compat.errors import KnownDifferenceWarning
from tf1compat.versions import emulating

pytestmark = pytest.mark.tf2_only  # On 1.15 these blocks are TensorFlow's own.

#: The programs that use a piece with another number of ops, and how the warning names it.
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


def flattened(value, path=""):
    if isinstance(value, (dict, list)) and value:
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {key: leaf for name, item in items for key, leaf in flattened(item, f"{path}/{name}").items()}
    return {path: repr(value) if isinstance(value, (dict, list)) else value}


def differences(observed, expected):
    new, old = flattened(observed), flattened(expected)
    for path in {**new, **old}:
        value, answer = new.get(path, "absent"), old.get(path, "absent")
        if path.startswith("/static_shapes") and not isinstance(answer, int):
            continue  # Knowing more of a shape does no harm.
        if value != (pytest.approx(answer, rel=2e-4, abs=2e-5, nan_ok=True) if isinstance(answer, float) else answer):
            yield path, value, answer


@pytest.mark.parametrize(("file", "name"), [(file, name) for file in oracle.FILES for name in oracle.programs(file)])
def test_program_gives_the_old_answer(graph, file, name):
    with emulating(oracle.release(file)), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", KnownDifferenceWarning)
        observed = oracle.observe(tf, oracle.programs(file)[name], oracle.is_seeded(file))
    expected, cause = dict(oracle.answers(file)[name]), OTHER_COUNTS.get(f"{file}.{name}")
    about_seeds = [str(warning.message) for warning in caught if "draw other numbers" in str(warning.message)]
    if cause is None:
        assert about_seeds == []
    else:
        assert f"another number for tf.contrib's {cause}." in about_seeds[0]
        del observed["seeds"], expected["seeds"]
    assert list(differences(observed, expected)) == []
