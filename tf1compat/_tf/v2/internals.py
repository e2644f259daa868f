"""The private functions that old compositions replace or build on."""

from tf1compat._tf.private import require

# The generated functions, each of which builds exactly one op.
gen_array = require("Old compositions", "tensorflow.python.ops.gen_array_ops")
gen_math = require("Old compositions", "tensorflow.python.ops.gen_math_ops")
gen_nn = require("Old compositions", "tensorflow.python.ops.gen_nn_ops")

add_operator = require("Old compositions", "tensorflow.python.ops.math_ops:_add_dispatch")
mod_operator = require("Old compositions", "tensorflow.python.ops.math_ops:mod")
reduction_axes = require("Old compositions", "tensorflow.python.ops.math_ops:_ReductionDims")
reduced_shape = require("Old compositions", "tensorflow.python.ops.math_ops:reduced_shape")
constant_if_small = require("Old compositions", "tensorflow.python.ops.array_ops:_constant_if_small")
zeros_like = require("Old compositions", "tensorflow.python.ops.array_ops:zeros_like_impl")
dropout_noise_shape = require("Old compositions", "tensorflow.python.ops.nn_ops:_get_noise_shape")
is_resource_variable = require("Old compositions", "tensorflow.python.ops.resource_variable_ops:is_resource_variable")
default_upstream = require("Old compositions", "tensorflow.python.ops.gradients_util:_DefaultGradYs")
gather_non_negative = require("Old compositions", "tensorflow.python.ops.math_grad:_GatherDropNegatives")
einsum_by_matmul = require("Old compositions", "tensorflow.python.ops.special_math_ops:_einsum_v1")
Convolution = require("Old compositions", "tensorflow.python.ops.nn_ops:Convolution")
GraphTensorArray = require("Old compositions", "tensorflow.python.ops.tensor_array_ops:_GraphTensorArray")
one_shot_iterator = require("Old shuffles", "tensorflow.python.data.ops.dataset_ops:DatasetV1._make_one_shot_iterator")
initializable_iterator = require(
    "Old shuffles", "tensorflow.python.data.ops.dataset_ops:DatasetV1._make_initializable_iterator"
)
adadelta_dense = require("Old optimizers", "tensorflow.python.training.adadelta:AdadeltaOptimizer._apply_dense")
ftrl_slots = require("Old optimizers", "tensorflow.python.training.ftrl:FtrlOptimizer._create_slots")
densify = require("Old compositions", "tensorflow.python.ops.array_grad:_IndexedSlicesToTensorNoWarning")
gradient_source = require("Old compositions", "tensorflow.python.ops.tensor_array_grad:_GetGradSource")
flatten_to_matrix = require("Old compositions", "tensorflow.python.ops.nn_ops:_flatten_outer_dims")
mean_of_losses = require("Old compositions", "tensorflow.python.ops.losses.losses_impl:_safe_mean")
default_initializer = require(
    "Old compositions", "tensorflow.python.ops.variable_scope:_VariableStore._get_default_initializer"
)
is_trainable = require("Old compositions", "tensorflow.python.eager.backprop_util:IsTrainable")
find_ops_between = require("Old compositions", "tensorflow.python.ops.gradients_util:_PendingCount")
backpropagate = require("Old compositions", "tensorflow.python.ops.gradients_util:_GradientsHelper")
zeros_for_branch = require("Old compositions", "tensorflow.python.ops.control_flow_state:_ZerosLikeV1")
batch_norm_backward = require("Old compositions", "tensorflow.python.ops.nn_fused_batch_norm_grad:_BatchNormGrad")
apply_repeated_rows = require(
    "Old compositions", "tensorflow.python.training.optimizer:Optimizer._apply_sparse_duplicate_indices"
)
adadelta_sparse = require("Old compositions", "tensorflow.python.training.adadelta:AdadeltaOptimizer._apply_sparse")
ftrl_prepare = require("Old compositions", "tensorflow.python.training.ftrl:FtrlOptimizer._prepare")
descend_resource_rows = require(
    "Old compositions",
    "tensorflow.python.training.gradient_descent:GradientDescentOptimizer._resource_apply_sparse_duplicate_indices",
)
RefVariable = require("Old compositions", "tensorflow.python.ops.ref_variable:RefVariable")
make_ref_variable = require("Old compositions", "tensorflow.python.ops.ref_variable:RefVariable._init_from_args")
bulk_restore = require("Old compositions", "tensorflow.python.training.saver:BulkSaverBuilder.bulk_restore")
build_saver = require("Old compositions", "tensorflow.python.training.saver:BaseSaverBuilder._build_internal")
Dataset = require("Old compositions", "tensorflow.python.data.ops.dataset_ops:DatasetV2")
adadelta_resource = require(
    "Old compositions", "tensorflow.python.training.adadelta:AdadeltaOptimizer._resource_apply_dense"
)
make_resource_variable = require(
    "Old compositions", "tensorflow.python.ops.resource_variable_ops:ResourceVariable._init_from_args"
)
sharded_save = require("Old compositions", "tensorflow.python.training.saver:BaseSaverBuilder._AddShardedSaveOpsForV2")
guard_initial_value = require(
    "Old compositions", "tensorflow.python.ops.variables:_try_guard_against_uninitialized_dependencies"
)
assign_moving_average = require("Old compositions", "tensorflow.python.training.moving_averages:assign_moving_average")
gen_parsing = require("Old compositions", "tensorflow.python.ops.gen_parsing_ops")
gen_spectral = require("Old compositions", "tensorflow.python.ops.gen_spectral_ops")
with_dependencies = require("Old compositions", "tensorflow.python.ops.control_flow_ops:with_dependencies")
check_images = require("Old compositions", "tensorflow.python.ops.image_ops_impl:_CheckAtLeast3DImage")
checked_images = require("Old compositions", "tensorflow.python.ops.image_ops_impl:_AssertAtLeast3DImage")
image_sizes = require("Old compositions", "tensorflow.python.ops.image_ops_impl:_ImageDimensions")
image_assertion = require("Old compositions", "tensorflow.python.ops.image_ops_impl:_assert")
resize_images = require("Old compositions", "tensorflow.python.ops.image_ops_impl:_resize_images_common")
resize_with_pad = require("Old compositions", "tensorflow.python.ops.image_ops_impl:_resize_image_with_pad_common")
ascending_sort = require("Old compositions", "tensorflow.python.ops.sort_ops:_ascending_sort")
descending_sort = require("Old compositions", "tensorflow.python.ops.sort_ops:_descending_sort")
repeat_with_axis = require("Old compositions", "tensorflow.python.ops.array_ops:repeat_with_axis")
safe_reciprocal = require("Old compositions", "tensorflow.python.ops.linalg_grad:_SafeReciprocal")
greatest_common_divisor = require("Old compositions", "tensorflow.python.ops.signal.util_ops:gcd")
frames_shape = require("Old compositions", "tensorflow.python.ops.signal.shape_ops:_infer_frame_shape")
sum_gradients = require("Old compositions", "tensorflow.python.ops.gradients_util:_AggregatedGrads")
pop_forward_value = require(
    "Old compositions", "tensorflow.python.ops.control_flow_state:_GradLoopState.AddBackpropAccumulatedValue"
)
sparse_lookup = require("Old compositions", "tensorflow.python.ops.embedding_ops:embedding_lookup_sparse_impl")
ResourceVariable = require("Old compositions", "tensorflow.python.ops.resource_variable_ops:BaseResourceVariable")
get_single_variable = require(
    "Old compositions", "tensorflow.python.ops.variable_scope:_VariableStore._get_single_variable"
)
squeeze_alike = require("Old compositions", "tensorflow.python.ops.confusion_matrix:remove_squeezable_dimensions")
identity_column_ids = require(
    "Old compositions",
    "tensorflow.python.feature_column.feature_column_v2:IdentityCategoricalColumn._transform_input_tensor",
)
build_linear_weights = require(
    "Old compositions", "tensorflow.python.feature_column.feature_column:_FCLinearWrapper.build"
)
build_linear_bias = require("Old compositions", "tensorflow.python.feature_column.feature_column:_BiasLayer.build")
gen_datasets = require("Old compositions", "tensorflow.python.ops.gen_dataset_ops")
gen_experimental_datasets = require("Old compositions", "tensorflow.python.ops.gen_experimental_dataset_ops")
OldStyleDataset = require("Old compositions", "tensorflow.python.data.ops.dataset_ops:DatasetV1Adapter")
constant_of = require("Old compositions", "tensorflow.python.framework.tensor_util:_ConstantValue")
segment_sizes = require("Old compositions", "tensorflow.python.ops.math_ops:_unsorted_segment_N")
batch_gather_nd = require("Old compositions", "tensorflow.python.ops.array_ops:batch_gather_nd")
convert_inputs = require("Old compositions", "tensorflow.python.framework.op_def_library:_ExtractInputsAndAttrs")
compare_assertion = require("Old compositions", "tensorflow.python.ops.check_ops:_binary_assert")
sum_sparse_gradients = require(
    "Old compositions", "tensorflow.python.eager.backprop_util:AggregateIndexedSlicesGradients"
)
as_indexed_slices = require("Old compositions", "tensorflow.python.ops.math_ops:_as_indexed_slices")
rnn_step = require("Old compositions", "tensorflow.python.ops.rnn:_rnn_step")
rnn_loop = require("Old compositions", "tensorflow.python.ops.rnn:_dynamic_rnn_loop")
along_last_axis = require("Old compositions", "tensorflow.python.ops.nn_ops:_wrap_2d_function")
save_objects = require("Old compositions", "tensorflow.python.checkpoint.functional_saver:MultiDeviceSaver.save")
