"""Normalizing flows, the rarer distributions, and differential equations."""

import sys

import numpy as np

from tests.legacy.api.contrib.helpers import numbers
from tests.oracles.suites import scenario


def _both_ways(tf, bijector, x, rank):
    y = tf.identity(bijector.forward(tf.constant(x)))
    return [
        y,
        bijector.inverse(y),
        bijector.forward_log_det_jacobian(x, rank),
        bijector.inverse_log_det_jacobian(y, bijector.inverse_min_event_ndims),
    ]


@scenario()
def rare_bijectors(tf):
    b, x = tf.contrib.distributions.bijectors, np.sort(np.abs(np.tanh(numbers(2, 3))), -1)
    of_numbers = [
        b.Gumbel(0.5, 2.0),
        b.Kumaraswamy(2.0, 3.0),
        b.PowerTransform(0.5),
        b.SinhArcsinh(0.3, 1.5),
        b.Softsign(),
        b.Square(),
    ]
    of_vectors = [b.Ordered(), b.Permute([2, 0, 1]), b.ScaleTriL(), b.Chain([b.CholeskyOuterProduct(), b.ScaleTriL()])]
    of_vectors += [b.Reshape([3, 1], [3]), b.Affine(x[0], scale_diag=x[1], scale_perturb_factor=x.T)]
    return [_both_ways(tf, it, x, rank) for rank, group in enumerate([of_numbers, of_vectors]) for it in group]


@scenario()
def flows(tf):
    b = tf.contrib.distributions.bijectors
    fixed = {"kernel_initializer": lambda shape, dtype=None, partition_info=None: 0.4 * numbers(*map(int, shape))}
    made = [b.MaskedAutoregressiveFlow(b.masked_autoregressive_default_template([7, 6], **fixed))]
    made += [b.RealNVP(1, b.real_nvp_default_template([4], **fixed)), b.BatchNormalization()]
    results = [_both_ways(tf, flow, numbers(4, 3), 1) for flow in made]
    return results, sorted(variable.op.name for variable in tf.global_variables())


@scenario()
def rare_distributions(tf):
    d, two = tf.contrib.distributions, np.float32([2.5, 4.0])
    made = {
        "log_prob cdf entropy mode": [d.Cauchy(0.5, two)],
        "log_prob cdf entropy mean variance": [
            d.HalfNormal(two),
            d.Chi2(two),
            d.InverseGamma(two, 2.0),
            d.Geometric(probs=1 / two),
        ],
        "log_prob cdf mean variance mode": [d.NegativeBinomial(two, probs=0.3)],
        "log_prob cdf": [d.SinhArcsinh(0.5, two, 0.2, 1.5), d.QuantizedDistribution(d.Normal(0.5, two), -1.0, 2.0)],
        "log_prob mean covariance": [d.MultivariateNormalDiagPlusLowRank(two, two, None, two[:, None])],
    }
    values = {"log_prob": [np.float32([1, 2])], "cdf": [np.float32([1, 2])]}
    results = [
        getattr(it, name)(*values.get(name, []))
        for names, group in made.items()
        for it in group
        for name in names.split()
    ]
    binomial, kumaraswamy = d.Binomial(5.0, probs=1 / two), d.Kumaraswamy(two, 2.0)
    results += [
        binomial.log_prob(2.0),
        binomial.cdf(2.0),
        binomial.mode(),
        kumaraswamy.log_prob(0.3),
        kumaraswamy.variance(),
    ]
    return results, [it.sample(2, seed=3) for group in made.values() for it in group]


@scenario()
def differential_equations(tf):
    rate, start, times = tf.constant(0.7, tf.float64), np.array([1.0, 0.2]), np.linspace(0, 3, 4)

    def pendulum(state, time):
        return tf.stack([state[1], -rate * tf.sin(state[0]) + 0.1 * time])

    solution, info = tf.contrib.integrate.odeint(pendulum, start, times, full_output=True)
    fixed = [
        tf.contrib.integrate.odeint_fixed(pendulum, start, times, dt, method)
        for dt, method in ((None, "rk4"), (0.25, "midpoint"))
    ]
    return solution, info, fixed, tf.gradients(fixed[0][-1, 0], rate), tf.gradients(solution[-1, 0], rate)


@scenario()
def colours_and_regions(tf):
    image = tf.contrib.image
    colours = sys.modules.get("tensorflow.contrib.image.python.ops.distort_image_ops", image)
    adjusted = colours.adjust_hsv_in_yiq(np.abs(numbers(2, 2, 3)), 0.4, 1.2, 0.9)
    return adjusted, image.connected_components(numbers(2, 6, 7) > 0)


@scenario()
def whole_floats_as_sizes(tf):
    return tf.zeros((2, 6 / 2)), tf.placeholder(tf.float32, [None, 4.0]).shape.as_list()


_ROOTS = np.tril(numbers(2, 3, 3)) + 2 * np.eye(3, dtype=np.float32)


@scenario(full=("WishartFull", False), cholesky=("WishartCholesky", False), of_factors=("WishartCholesky", True))
def wishart(tf, case):
    kind, of_factors = case
    squares = np.matmul(_ROOTS, _ROOTS.transpose(0, 2, 1))
    made = getattr(tf.contrib.distributions, kind)(5.0, squares if kind == "WishartFull" else _ROOTS, of_factors)
    statistics = [getattr(made, name)() for name in "mean mode variance entropy mean_log_det scale".split()]
    return statistics, made.log_prob((_ROOTS if of_factors else squares)[::-1]), made.sample(2, seed=3)


@scenario()
def reshaped_batch(tf):
    d = tf.contrib.distributions
    made = d.BatchReshape(d.MultivariateNormalDiag(numbers(6, 2), 1 + numbers(6, 2) ** 2), [3, -1])
    statistics = [getattr(made, name)() for name in "mean stddev covariance entropy batch_shape_tensor".split()]
    return statistics, made.log_prob(numbers(4, 3, 2, 2)), made.sample(2, seed=3)


@scenario()
def more_rare_distributions(tf):
    d, loc = tf.contrib.distributions, numbers(2, 3)
    exponential = d.VectorExponentialDiag(loc, [1.0, 2.0, 3.0])
    almost_symmetric = np.float32([[2, 1], [1 + 1e-7, 2]])
    return [
        [getattr(exponential, name)() for name in "mean mode stddev covariance".split()],
        exponential.log_prob(loc + 1),
        exponential.sample(2, seed=3),
        d.VectorDeterministic(loc, 0.1).prob(loc + [[0, 0, 0], [0, 1, 0]]),
        d.Chi2WithAbsDf([-2.5, 3.5]).mean(),
        d.QuantizedDistribution(d.Uniform(0.0, 4.0)).prob([-3.0, 2.0, 9.0]),
        d.MultivariateNormalFullCovariance(None, almost_symmetric, validate_args=True).stddev(),
        _both_ways(tf, d.bijectors.MatrixInverseTriL(), _ROOTS, 2),
    ]


@scenario()
def statistics_of_samples(tf):
    d, series = tf.contrib.distributions, numbers(5, 3)
    updates = [d.normal_conjugates_known_scale_posterior, d.normal_conjugates_known_scale_predictive]
    normals = [update(d.Normal(1.0, 2.0), 3.0, tf.constant([4.0, 5.0]), 2) for update in updates]
    stream = d.SeedStream(d.SeedStream(7, "a"), "b")
    return [
        d.auto_correlation(series, axis=0, max_lags=2),
        d.auto_correlation(series, center=False, normalize=False),
        [(normal.loc, normal.scale) for normal in normals],
        [str(stream()), str(stream()), str(d.SeedStream(None, "a")())],
    ]


@scenario()
def moving_statistics(tf):
    d, value = tf.contrib.distributions, tf.placeholder(tf.float32, [2])
    in_logs = d.assign_log_moving_mean_exp(tf.Variable([0.0, 1.0], trainable=False), value, 0.8)
    updates = [d.moving_mean_variance(value, 0.8), in_logs]
    return lambda sess: [sess.run(updates, {value: row}) for row in numbers(3, 2)]
