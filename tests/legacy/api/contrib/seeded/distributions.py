from tests.oracles.suites import scenario


def _choice(d, given):
    return d.Categorical(given.rows(2))


@scenario(
    diagonal=(lambda d, given: d.MultivariateNormalDiag(given.rows(3), given.rows(3)), "entropy mean stddev"),
    triangular=(lambda d, given: d.MultivariateNormalTriL(given.rows(3), given.rows(3, 3)), "entropy"),
    one_hot=(lambda d, given: d.OneHotCategorical(given.rows(3)), "entropy mode"),
    relaxed=(lambda d, given: d.RelaxedOneHotCategorical(0.5, given.sequences(3)), ""),
    independent=(lambda d, given: d.Independent(d.Bernoulli(given.rows(3)), 1), "batch_shape_tensor"),
    log_normal=(lambda d, given: d.TransformedDistribution(d.Normal(given.rows(), 1.0), d.bijectors.Exp()), ""),
    mixture=(lambda d, given: d.Mixture(_choice(d, given), [d.Normal(given.rows(), 1.0) for _ in "ab"]), "mean"),
    same_family=(lambda d, given: d.MixtureSameFamily(_choice(d, given), d.Normal(given.rows(2), 1.0)), "mean"),
)
def distribution(tf, given, variant):
    make, statistics = variant
    made = make(tf.contrib.distributions, given)
    sample = made.sample()
    return sample, made.log_prob(tf.identity(sample)), [getattr(made, name)() for name in statistics.split()]


@scenario()
def latent_code(tf, given):
    d = tf.contrib.distributions
    posterior, prior = (
        d.MultivariateNormalDiag(given.rows(3), given.rows(3)),
        d.MultivariateNormalDiag([0.0] * 3, [1.0] * 3),
    )
    code = posterior.sample(given.batch_size())
    return posterior.log_prob(code), prior.prob(code), d.kl_divergence(posterior, prior)
