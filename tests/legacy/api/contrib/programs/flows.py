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
