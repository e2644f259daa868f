"""How the releases from 0.12 to 1.15 differ in what they build and compute, each with the release it came in."""

from tf1compat.emulation import Change

AVERAGES_BIASED = Change("1.0", "the moving average of a tensor is no longer corrected for starting at zero")
BOOLEAN_MASK_COUNTS_ROWS = Change("1.0", "boolean_mask computes the number of rows that it flattens to")
CONCAT_V2 = Change("1.0", "concat builds ConcatV2, whose last input is the axis, not Concat")
CROSS_ENTROPY_GRADIENT_FINAL = Change("1.0", "the gradients of the cross-entropy ops refuse a second gradient")
DUPLICATE_ROWS_SUMMED = Change("1.0", "optimizers sum the sparse gradients of a repeated row before applying them")
FLOOR_DIVISION = Change("1.0", "div and mod of integers round down; Div and Mod become RealDiv, FloorDiv and FloorMod")
GLOROT_BY_DEFAULT = Change("1.0", "get_variable's default initializer is Glorot's, not uniform unit scaling")
INITIALIZER_FIRST = Change("1.0", "get_variable builds the initializer's ops before the variable's")
MOMENTS_SHIFTED = Change("1.0", "moments subtracts the mean before it sums")
SLIM_ON_LAYERS = Change("1.0", "contrib's dense and convolution layers stand on tf.layers")

CROSS_ENTROPY_SECOND_GRADIENT = Change("1.1", "softmax cross-entropy has a second gradient")
GAMMA_POSITIVE = Change("1.1", "random_gamma raises its draws to the smallest positive number")
INITIALIZED_VALUE_CHECKS = Change("1.1", "initialized_value reads a variable that is initialized already")

CELLS_ARE_LAYERS = Change("1.2", "RNN cells are layers, and name their ops after their class")
DEPENDENT_YS = Change("1.2", "gradients is right when one of several ys depends on another")
MOMENTS_FROM_MEANS = Change("1.2", "moments takes means instead of sums")
SPLIT_CONVERTS_COUNT = Change("1.2", "split makes a constant of the number of parts")
ZEROS_LIKE_CONSTANT = Change("1.2", "zeros_like of a known shape is a constant")

ELU_SECOND_GRADIENT_BY_INPUT = Change("1.3", "the second gradient of elu is right with respect to its input")
GATHER_GRADIENT_CASTS = Change("1.3", "the gradient of gather takes the table's shape as int64")
INITIAL_VALUES_GUARDED = Change("1.3", "a variable waits for the variables that its initial value reads")
MOMENTS_TWO_PASSES = Change("1.3", "moments takes the variance around the final mean")

BATCH_NORM_EPSILON_FLOOR = Change("1.4", "fused_batch_norm raises epsilon to 1.001e-5")
BATCH_NORM_FUSED = Change("1.4", "batch norm layers are fused by default, so the moving variance is unbiased")
CONVOLUTION_NAMED_CONV2D = Change("1.4", "the op of a convolution layer is named Conv2D, not convolution")
FLATTEN_LAYER = Change("1.4", "contrib's flatten stands on tf.layers")
LOGSUMEXP_FINITE_MAXIMUM = Change("1.4", "reduce_logsumexp subtracts only a finite maximum")
MAXIMUM_GRADIENT_ONE_MASK = Change("1.4", "the gradients of maximum and minimum don't negate their mask")

ADADELTA_MOVES_FIRST = Change("1.5", "Adadelta moves the variable before it updates its step accumulator")
BATCH_NORM_LAYER_CONDS = Change("1.5", "batch norm layers choose between training and inference with cond")
BOOLEAN_MASK_AXIS = Change("1.5", "boolean_mask takes an axis, and slices the shape once more")
CELLS_BUILD_FIRST = Change("1.5", "GRU and LSTM cells make all their variables before their first op")
CLIP_BY_NORM_DIVIDES = Change("1.5", "clip_by_norm divides by the norm instead of using rsqrt")
CROSS_ENTROPY_LABEL_GRADIENT = Change("1.5", "the softmax cross-entropy op has a gradient for its labels")
CROSS_ENTROPY_SCOPED = Change("1.5", "softmax cross-entropy has a scope and stops its labels' gradient")
SAME_SHAPE_ADD_GRADIENT = Change("1.5", "the gradients of Add and Mul skip broadcasting when the shapes are equal")
SHAPE_N_CONSTANTS = Change("1.5", "shape_n gives a constant for each known shape")
STATIC_MEAN_GRADIENT = Change("1.5", "the gradient of Mean divides by a constant when the shape is known")
UPSTREAM_NAMED = Change("1.5", "gradients passes each of grad_ys through an Identity")

BULK_RESTORE = Change("1.6", "a Saver restores all variables with one op")
LOGSUMEXP_RESHAPES = Change("1.6", "reduce_logsumexp reshapes the maximum instead of squeezing the result")
SAME_SHAPE_SUB_GRADIENT = Change("1.6", "the gradient of Sub skips broadcasting when the shapes are equal")
SHUFFLE_RING = Change("1.6", "Dataset.shuffle keeps its buffer in a ring, which gives another order")
ZEROS_FILLED = Change("1.6", "zeros and ones of a known shape are a Fill, not a constant")

SEGMENTS_DROP_NEGATIVES = Change("1.7", "the gradients of unsorted segment ops skip negative ids")

CLIP_BY_VALUE_OP = Change("1.8", "clip_by_value is one op")
GATHER_V2 = Change("1.8", "gather along the first axis builds GatherV2, not Gather")
SMALL_ZEROS_CONSTANT = Change("1.8", "zeros and ones of fewer than 1000 elements are a constant again")

CLIP_BY_VALUE_COMPOSED = Change("1.9", "clip_by_value is a Minimum and a Maximum again")
DROPOUT_SKIPS_FLOAT_ONE = Change("1.9", "dropout with keep_prob=1.0 builds nothing")
GRADIENTS_STOP_AT_INTEGERS = Change("1.9", "backpropagation does not enter tensors that are not floating-point")
LEAKY_RELU_NAMED = Change("1.9", "the result of leaky_relu bears the name of its scope")
LOGSUMEXP_PLAIN_OPS = Change("1.9", "reduce_logsumexp calls add and subtract instead of the operators")
SHAPE_N_PLAIN = Change("1.9", "shape_n is one op again")

GAMMA_GRADIENTS = Change("1.10", "igamma, igammac and random_gamma have a gradient for their shape parameter")
TRUNCATION_CORRECTED = Change("1.10", "variance scaling makes up for the variance that truncation takes")

EMBEDDING_IDENTITY = Change("1.11", "embedding_lookup passes its result through an Identity")
GLOBAL_NORM_CHECKED = Change("1.11", "clip_by_global_norm fails on a norm that is not finite")
SEVERAL_YS_DIRECT = Change("1.11", "gradients no longer wraps each of several ys in an Identity")
SOFTMAX_ANY_RANK = Change("1.11", "the softmax ops take any rank, so nothing is reshaped around them")
TOP_K_SECOND_GRADIENT = Change("1.11", "top_k has a second gradient")
UNTAKEN_BRANCH_PIVOT = Change("1.11", "the zero gradient of an untaken branch waits on an Identity")

CLIP_BY_NORM_GUARDED = Change("1.12", "clip_by_norm has a finite gradient at zero")

BATCH_NORM_SECOND_GRADIENT = Change("1.13", "the second gradient of fused batch norm counts no path twice")
DROPOUT_RATE = Change("1.13", "dropout works from the rate, not from keep_prob")
FLATTEN_STATIC_BATCH = Change("1.13", "flatten uses a known batch size as a constant")
LEAKY_RELU_OP = Change("1.13", "leaky_relu is one op, not a Maximum")
LOSSES_DIV_NO_NAN = Change("1.13", "tf.losses averages with DivNoNan")
POW_GRADIENT_GUARDED = Change("1.13", "the gradient of pow takes no logarithm of a base that is not positive")
RESOURCE_VARIABLES_AS_IN_1_15 = Change("1.13", "a resource variable no longer reads itself twice as it is made")
SAVER_FILENAME_FED = Change("1.13", "a Saver's file name is a placeholder with a default")
SHUFFLE_FUSED = Change("1.13", "iterators optimize their dataset, fusing shuffle with a repeat that follows it")
STATIC_TRANSPOSE = Change("1.13", "transpose of a known rank has a constant permutation")
TRANSPOSED_LAYER_THROUGH_BACKEND = Change(
    "1.13", "the conv2d_transpose layer slices its output shape to look at the batch size"
)
ZERO_FRACTION_COUNTS = Change("1.13", "zero_fraction counts in integers")

BATCH_MATMUL_V2 = Change("1.14", "matmul of batches builds BatchMatMulV2, not BatchMatMul")
DATASETS_BUILD_AT_ONCE = Change("1.14", "a dataset builds its ops when it is made, not when it gets an iterator")
DROPOUT_COMPARES = Change("1.14", "dropout compares its noise with the rate instead of rounding down")
ELU_SECOND_GRADIENT = Change("1.14", "the second gradients of elu and selu are right")
GLOBAL_NORM_NAN = Change("1.14", "clip_by_global_norm gives NaN for a norm that is not finite")
SOFTPLUS_GRADIENT_SIGMOID = Change("1.14", "the gradient of softplus is built from sigmoid")
SPARSE_TO_DENSE_GRADIENT = Change("1.14", "sparse_to_dense has a gradient")

ADD_V2 = Change("1.15", "the + operator builds AddV2, not Add")
FUSED_BATCH_NORM_V3 = Change("1.15", "fused_batch_norm builds FusedBatchNormV3, which has six outputs")
HSV_GRADIENT = Change("1.15", "rgb_to_hsv has a gradient")
KERAS_AS_IN_1_15 = Change("1.15", "tf.keras layers build what they build in 1.15")
SPARSE_CROSS_ENTROPY_AS_IN_1_15 = Change("1.15", "sparse cross-entropy checks a higher rank as 1.15 does")
STATIC_BROADCAST_GRADIENTS = Change("1.15", "gradients work out broadcasts and reductions of known shapes in advance")
