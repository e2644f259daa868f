"""`tf.contrib.distributions`: `tf.distributions`, and the commonly used distributions that it lacks."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved, submodules

_CORE = "tensorflow.python.ops.distributions"
_NAMES = {
    "kl": "tf.distributions.kl_divergence",
    "BetaWithSoftplusConcentration": f"{_CORE}.beta:BetaWithSoftplusConcentration",
    "ExponentialWithSoftplusRate": f"{_CORE}.exponential:ExponentialWithSoftplusRate",
    "GammaWithSoftplusConcentrationRate": f"{_CORE}.gamma:GammaWithSoftplusConcentrationRate",
    "LaplaceWithSoftplusScale": f"{_CORE}.laplace:LaplaceWithSoftplusScale",
    "NormalWithSoftplusScale": f"{_CORE}.normal:NormalWithSoftplusScale",
    "StudentTWithAbsDfSoftplusScale": f"{_CORE}.student_t:StudentTWithAbsDfSoftplusScale",
    **moved("", f"{_CORE}.util", "fill_triangular fill_triangular_inverse matrix_diag_transform"),
    **moved("", f"{_CORE}.util", "reduce_weighted_logsumexp softplus_inverse tridiag"),
}
_FILES = """bernoulli beta categorical deterministic dirichlet distribution gamma independent kullback_leibler logistic
    mixture mixture_same_family mvn mvn_diag mvn_full_covariance mvn_tril normal onehot_categorical poisson
    relaxed_bernoulli relaxed_onehot_categorical sample_stats transformed_distribution uniform"""
_MODULES = {
    "": [".names_1_0", ".derived", ".mixtures", ".multivariate_normal", ".one_hot", ".scalars", "tf.distributions"],
    **submodules("", "bijectors python.ops.bijectors", ".affine", ".bijectors"),
    **submodules("python.ops", _FILES, "tf.contrib.distributions"),
}
register(NameTable("contrib.distributions", _NAMES, _MODULES))
