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
    relaxed_bernoulli relaxed_onehot_categorical sample_stats transformed_distribution uniform
    autoregressive binomial cauchy chi2 geometric half_normal inverse_gamma kumaraswamy mvn_diag_plus_low_rank
    negative_binomial quantized_distribution sinh_arcsinh vector_laplace_diag
    batch_reshape moving_stats normal_conjugate_posteriors seed_stream vector_exponential_diag wishart"""
_BIJECTOR_FILES = """absolute_value affine affine_linear_operator affine_scalar batch_normalization chain
    cholesky_outer_product exp fill_triangular gumbel inline invert kumaraswamy masked_autoregressive ordered permute
    power_transform real_nvp reshape scale_tril sigmoid sinh_arcsinh softmax_centered softplus softsign square
    transform_diagonal matrix_inverse_tril"""
_OURS = """.names_1_0 .derived .mixtures .multivariate_normal .one_hot .scalars .rare_scalars .reshaped .statistics
    .wishart"""
_MODULES = {
    "": [*_OURS.split(), "tf.distributions"],
    **submodules(
        "", "bijectors python.ops.bijectors", ".affine", ".bijectors", ".elementwise", ".flows", ".structured"
    ),
    **submodules("python.ops.bijectors", _BIJECTOR_FILES, "tf.contrib.distributions.bijectors"),
    "python.ops.distribution_util": [f"{_CORE}.util"],
    **submodules("python.ops", _FILES, "tf.contrib.distributions"),
}
register(
    NameTable("contrib.distributions", _NAMES, _MODULES),
    NameTable(modules={"python.ops.distributions.transformed_distribution": ["tf.contrib.distributions"]}),
)
