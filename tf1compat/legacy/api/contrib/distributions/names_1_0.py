"""Distributions that also take the keywords, and have the attributes and methods, that they had up to 1.0."""

import operator
from typing import Type

from tf1compat.legacy.api.contrib.distributions import multivariate_normal as normals
from tf1compat.legacy.api.contrib.distributions import scalars
from tf1compat.legacy.api.contrib.distributions.base import Distribution, MethodsOf1_0
from tf1compat.legacy.namespace import tf1
from tf1compat.signatures import OldSignature, wrapped


def _with_old_names(distribution: Type[Distribution], **renamed: str) -> type:
    """Return a subclass in which each old name in `renamed` is a keyword and an attribute."""
    members = {old: property(operator.attrgetter(new)) for old, new in renamed.items()}
    initialize = wrapped(distribution.__init__, OldSignature(renamed=renamed))
    bases = (distribution,) if issubclass(distribution, MethodsOf1_0) else (MethodsOf1_0, distribution)
    return type(distribution.__name__, bases, {"__init__": initialize, "__module__": __name__, **members})


_core = tf1.distributions

Bernoulli = _with_old_names(_core.Bernoulli, p="probs")
Beta = _with_old_names(_core.Beta, a="concentration1", b="concentration0")
Categorical = _with_old_names(_core.Categorical, p="probs")
Dirichlet = _with_old_names(_core.Dirichlet, alpha="concentration")
DirichletMultinomial = _with_old_names(_core.DirichletMultinomial, n="total_count", alpha="concentration")
Exponential = _with_old_names(_core.Exponential, lam="rate")
Gamma = _with_old_names(_core.Gamma, alpha="concentration", beta="rate")
Laplace = _with_old_names(_core.Laplace)
Multinomial = _with_old_names(_core.Multinomial, n="total_count", p="probs")
MultivariateNormalCholesky = _with_old_names(normals.MultivariateNormalTriL, mu="loc", chol="scale_tril")
MultivariateNormalDiag = _with_old_names(normals.MultivariateNormalDiag, mu="loc", diag_stdev="scale_diag")
MultivariateNormalFull = _with_old_names(normals.MultivariateNormalFullCovariance, mu="loc", sigma="covariance_matrix")
Normal = _with_old_names(_core.Normal, mu="loc", sigma="scale")
Poisson = _with_old_names(scalars.Poisson, lam="rate")
StudentT = _with_old_names(_core.StudentT, mu="loc", sigma="scale")
Uniform = _with_old_names(_core.Uniform, a="low", b="high")
