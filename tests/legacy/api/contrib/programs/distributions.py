import numpy as np

from tests.legacy.api.contrib.helpers import numbers
from tests.oracles.suites import scenario

MOMENTS = "mean mode variance stddev entropy"


def _weights(tf, name, *shape):
    return tf.identity(tf.get_variable(name, shape))


@scenario(
    diagonal=(lambda d, w: d.MultivariateNormalDiag(w("loc", 2, 3), w("scale", 3) + 2), f"{MOMENTS} covariance"),
    spherical=(lambda d, w: d.MultivariateNormalDiag(w("loc", 3), scale_identity_multiplier=[1.0, 2.0]), "stddev"),
    standard=(lambda d, w: d.MultivariateNormalDiag(w("loc", 3)), "stddev"),
    softplus=(lambda d, w: d.MultivariateNormalDiagWithSoftplusScale(w("loc", 3), w("scale", 3)), "stddev"),
    triangular=(lambda d, w: d.MultivariateNormalTriL(w("loc", 2, 3), w("scale", 3, 3) + 2), f"{MOMENTS} covariance"),
    full=(lambda d, w: d.MultivariateNormalFullCovariance(w("loc", 2), [[2.0, 1.0], [1.0, 3.0]]), "variance"),
    one_hot=(lambda d, w: d.OneHotCategorical(w("logits", 2, 3)), "mode entropy"),
    one_hot_spread=(lambda d, w: d.OneHotCategorical(probs=[0.2, 0.8]), "variance covariance"),
    relaxed=(lambda d, w: d.RelaxedOneHotCategorical(0.7, w("logits", 2, 3)), ""),
    log_relaxed=(lambda d, w: d.ExpRelaxedOneHotCategorical(0.7, probs=[0.2, 0.3, 0.5]), ""),
    relaxed_bernoulli=(lambda d, w: d.RelaxedBernoulli(0.7, w("logits", 3)), ""),
    logistic=(lambda d, w: d.Logistic(w("loc", 3), 2.0), MOMENTS),
    poisson=(lambda d, w: d.Poisson([0.5, 4.0]), "mean mode variance"),
    deterministic=(lambda d, w: d.Deterministic([0.5, 4.0]), "mean mode variance"),
    independent=(lambda d, w: d.Independent(d.Normal(w("loc", 2, 3), 2.0)), MOMENTS),
    normal=(lambda d, w: d.Normal(w("loc", 2), 2.0), MOMENTS),
    categorical=(lambda d, w: d.Categorical(w("logits", 2, 3)), "entropy"),
    bernoulli=(lambda d, w: d.Bernoulli(probs=[0.2, 0.9]), MOMENTS),
)
def distribution(tf, variant):
    make, statistics = variant
    tf.set_random_seed(1)
    made = make(tf.contrib.distributions, lambda *spec: _weights(tf, *spec))
    sample = made.sample(2, seed=3)
    shapes = made.batch_shape.as_list(), made.event_shape.as_list(), made.batch_shape_tensor()
    return (
        shapes,
        sample,
        made.log_prob(tf.stop_gradient(sample)),
        [getattr(made, name)() for name in statistics.split()],
    )


@scenario()
def cumulative(tf):
    d, points = tf.contrib.distributions, [0.2, 0.9]
    logistic = d.Logistic(0.5, 2.0)
    others = (
        d.Poisson(2.0).cdf([0.0, 3.0]),
        d.RelaxedBernoulli(0.5, probs=0.3).cdf(points),
        d.Deterministic(0.5).cdf(points),
    )
    return logistic.cdf(points), logistic.survival_function(points), others


@scenario(
    diagonal=lambda d, a, b: d.MultivariateNormalDiag(a, b + 2),
    triangular=lambda d, a, b: d.MultivariateNormalTriL(a, b[:, None] * b[:, :, None] + 2),
    one_hot=lambda d, a, b: d.OneHotCategorical(a),
    independent=lambda d, a, b: d.Independent(d.Normal(a, b + 2), 1),
)
def divergence(tf, make):
    d, first, second = tf.contrib.distributions, _weights(tf, "first", 2, 3), _weights(tf, "second", 2, 3)
    return d.kl_divergence(make(d, first, second), make(d, second, first))


@scenario(
    listed=lambda d, choice, locs: d.Mixture(choice, [d.MultivariateNormalDiag(locs[:, i]) for i in range(3)]),
    same_family=lambda d, choice, locs: d.MixtureSameFamily(choice, d.MultivariateNormalDiag(locs)),
)
def mixture(tf, make):
    d = tf.contrib.distributions
    made = make(d, d.Categorical(_weights(tf, "logits", 2, 3)), _weights(tf, "locs", 2, 3, 4))
    return made.log_prob(numbers(5, 2, 4)), made.mean(), tf.shape(made.sample(5))


@scenario()
def mixture_of_scalars(tf):
    d = tf.contrib.distributions
    made = d.Mixture(d.Categorical(probs=[0.3, 0.7]), [d.Normal(-1.0, 0.5), d.Normal(2.0, 1.5)])
    same = d.MixtureSameFamily(made.cat, d.Normal([-1.0, 2.0], [0.5, 1.5]))
    return made.stddev(), made.log_cdf(0.5), made.entropy_lower_bound(), same.variance(), same.cdf(0.5)


@scenario(
    exp=lambda b, w: b.Exp(),
    sigmoid=lambda b, w: b.Sigmoid(),
    softplus=lambda b, w: b.Softplus(0.5),
    softmax=lambda b, w: b.SoftmaxCentered(),
    scalar=lambda b, w: b.AffineScalar(w("shift", 3), -2.0),
    shift=lambda b, w: b.Affine(w("shift", 3)),
    diagonal=lambda b, w: b.Affine(w("shift", 3), 2.0, w("diagonal", 3)),
    triangular=lambda b, w: b.Affine(scale_diag=[2.0, 3.0, 4.0], scale_tril=w("triangle", 3, 3)),
    chain=lambda b, w: b.Chain([b.Invert(b.Softplus()), b.Exp(), b.Affine(scale_identity_multiplier=0.5)]),
)
def bijector(tf, make):
    tf.set_random_seed(1)
    d = tf.contrib.distributions
    made = make(d.bijectors, lambda *spec: _weights(tf, *spec))
    transformed = d.TransformedDistribution(d.Normal(0.0, 1.0), made, event_shape=[3])
    points = tf.constant(numbers(2, 3))
    mapped = made.forward(points) + 0  # A new tensor, so that the inverse is computed and not remembered.
    volume = made.forward_log_det_jacobian(points, 1) + tf.zeros([2])
    return made.inverse(mapped), volume, transformed.log_prob(mapped), transformed.sample(2, seed=3)


@scenario()
def log_normal(tf):
    d = tf.contrib.distributions
    made = d.TransformedDistribution(d.Normal(_weights(tf, "loc", 2), 2.0), d.bijectors.Exp())
    return made.log_prob([0.5, 2.0]), made.cdf([0.5, 2.0]), made.batch_shape.as_list(), made.event_shape.as_list()


@scenario()
def percentiles(tf):
    percentile, values = tf.contrib.distributions.percentile, numbers(2, 3, 4)
    return (
        [percentile(np.arange(4.0), 50, interpolation=way) for way in ("lower", "higher", "nearest")],
        percentile(values, 30, [0, -1], keep_dims=True),
        percentile(values, 100, 1),
        percentile(values, 0, keep_dims=True),
    )
