"""Distributions that also take the keywords, and have the attributes and methods, that they had up to 1.0."""

import functools
import operator
from typing import Any

from tf1compat.legacy.api.contrib.distributions import multivariate_normal, scalars
from tf1compat.legacy.api.contrib.distributions.base import EarlyMethods
from tf1compat.legacy.namespace import tf1

__all__ = [
    "Bernoulli",
    "Beta",
    "Categorical",
    "Dirichlet",
    "DirichletMultinomial",
    "Exponential",
    "Gamma",
    "Laplace",
    "Multinomial",
    "MultivariateNormalCholesky",
    "MultivariateNormalDiag",
    "MultivariateNormalFull",
    "Normal",
    "Poisson",
    "StudentT",
    "Uniform",
]


def _also(distribution: Any, **later_names: str) -> Any:
    @functools.wraps(distribution.__init__)
    def initialize(self: Any, *args: Any, **kwargs: Any) -> None:
        distribution.__init__(self, *args, **{later_names.get(name, name): value for name, value in kwargs.items()})

    attributes = {early: property(operator.attrgetter(later)) for early, later in later_names.items()}
    members = {"__init__": initialize, "__module__": __name__, **attributes}
    bases = (distribution,) if issubclass(distribution, EarlyMethods) else (EarlyMethods, distribution)
    return type(distribution)(distribution.__name__, bases, members)


_core = tf1.distributions

Bernoulli = _also(_core.Bernoulli, p="probs")
Beta = _also(_core.Beta, a="concentration1", b="concentration0")
Categorical = _also(_core.Categorical, p="probs")
Dirichlet = _also(_core.Dirichlet, alpha="concentration")
DirichletMultinomial = _also(_core.DirichletMultinomial, n="total_count", alpha="concentration")
Exponential = _also(_core.Exponential, lam="rate")
Gamma = _also(_core.Gamma, alpha="concentration", beta="rate")
Laplace = _also(_core.Laplace)
Multinomial = _also(_core.Multinomial, n="total_count", p="probs")
MultivariateNormalCholesky = _also(multivariate_normal.MultivariateNormalTriL, mu="loc", chol="scale_tril")
MultivariateNormalDiag = _also(multivariate_normal.MultivariateNormalDiag, mu="loc", diag_stdev="scale_diag")
MultivariateNormalFull = _also(
    multivariate_normal.MultivariateNormalFullCovariance, mu="loc", sigma="covariance_matrix"
)
Normal = _also(_core.Normal, mu="loc", sigma="scale")
Poisson = _also(scalars.Poisson, lam="rate")
StudentT = _also(_core.StudentT, mu="loc", sigma="scale")
Uniform = _also(_core.Uniform, a="low", b="high")
