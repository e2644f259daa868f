"""The private functions and classes that the old API replaces or builds on, under TensorFlow's own names."""

from types import SimpleNamespace
from typing import Any

from tf1compat._tf import IS_TF1, private


class _Unused(type):
    """Stands for every private name on real 1.15, where nothing is replaced but the replacements are still imported."""

    def __getattr__(cls, name: str) -> "_Unused":
        if name.startswith("__"):
            raise AttributeError(name)
        return cls


def _module(path: str, names: str = "") -> Any:
    """Return a module below `tensorflow.python`, limited to `names` if there are any. Fail if one of them is gone."""
    if IS_TF1:
        return _Unused(path, (), {})
    module = private.require("The old ops", f".{path}")
    members = {}
    for name in names.split():
        private.require("The old ops", f".{path}:{name}")
        owner = name.partition(".")[0]
        members[owner] = getattr(module, owner)
    return SimpleNamespace(**members) if names else module


# The generated functions, each of which builds exactly one op.
gen_array_ops = _module("ops.gen_array_ops")
gen_dataset_ops = _module("ops.gen_dataset_ops")
gen_experimental_dataset_ops = _module("ops.gen_experimental_dataset_ops")
gen_image_ops = _module("ops.gen_image_ops")
gen_linalg_ops = _module("ops.gen_linalg_ops")
gen_math_ops = _module("ops.gen_math_ops")
gen_nn_ops = _module("ops.gen_nn_ops")
gen_parsing_ops = _module("ops.gen_parsing_ops")
gen_spectral_ops = _module("ops.gen_spectral_ops")

adadelta = _module(
    "training.adadelta",
    "AdadeltaOptimizer._apply_dense AdadeltaOptimizer._apply_sparse AdadeltaOptimizer._resource_apply_dense",
)
array_grad = _module("ops.array_grad", "_IndexedSlicesToTensorNoWarning")
array_ops = _module("ops.array_ops", "batch_gather_nd _constant_if_small repeat_with_axis zeros_like_impl")
backprop_util = _module("eager.backprop_util", "AggregateIndexedSlicesGradients IsTrainable")
check_ops = _module("ops.check_ops", "_binary_assert")
checkpoint = _module("checkpoint.checkpoint", "get_session")
concrete_function = _module("eager.polymorphic_function.concrete_function", "ConcreteFunction._call_flat")
confusion_matrix = _module("ops.confusion_matrix", "remove_squeezable_dimensions")
control_flow_ops = _module("ops.control_flow_ops", "with_dependencies")
control_flow_state = _module("ops.control_flow_state", "_GradLoopState.AddBackpropAccumulatedValue _ZerosLikeV1")
dataset_ops = _module(
    "data.ops.dataset_ops",
    "DatasetV1._make_initializable_iterator DatasetV1._make_one_shot_iterator DatasetV1Adapter "
    "DatasetV2._apply_debug_options DatasetV2._as_serialized_graph DatasetV2._functions UnaryUnchangedStructureDataset "
    "DatasetV2.enumerate _VariantDataset",
)
default_gradient = _module("ops.default_gradient", "shape_and_dtype")
embedding_ops = _module("ops.embedding_ops", "embedding_lookup_sparse_impl")
feature_column = _module("feature_column.feature_column", "_BiasLayer.build _FCLinearWrapper.build")
feature_column_v2 = _module("feature_column.feature_column_v2", "IdentityCategoricalColumn._transform_input_tensor")
ftrl = _module("training.ftrl", "FtrlOptimizer._create_slots FtrlOptimizer._prepare")
function = _module("framework.function", "Defun")
functional_saver = _module("checkpoint.functional_saver", "MultiDeviceSaver.save")
gradient_descent = _module(
    "training.gradient_descent", "GradientDescentOptimizer._resource_apply_sparse_duplicate_indices"
)
gradients_util = _module("ops.gradients_util", "_AggregatedGrads _DefaultGradYs _GradientsHelper _PendingCount")
image_ops_impl = _module(
    "ops.image_ops_impl",
    "_assert _AssertAtLeast3DImage _CheckAtLeast3DImage _ImageDimensions "
    "non_max_suppression_padded_v1 _resize_image_with_pad_common _resize_images_common",
)
importer = _module("framework.importer", "_ProcessGraphDefParam")
linalg_grad = _module("ops.linalg_grad", "_SafeReciprocal")
linalg_impl = _module("ops.linalg.linalg_impl", "_tridiagonal_solve_compact_format")
losses_impl = _module("ops.losses.losses_impl", "_safe_mean")
math_grad = _module("ops.math_grad", "_GatherDropNegatives")
math_ops = _module(
    "ops.math_ops", "_add_dispatch _as_indexed_slices mod reduced_shape _ReductionDims _unsorted_segment_N"
)
moving_averages = _module("training.moving_averages", "_zero_debias assign_moving_average")
nn_fused_batch_norm_grad = _module("ops.nn_fused_batch_norm_grad", "_BatchNormGrad")
nn_ops = _module(
    "ops.nn_ops", "Convolution convolution_internal _flatten_outer_dims _get_noise_shape _wrap_2d_function"
)
op_def_library = _module("framework.op_def_library", "apply_op _ExtractInputsAndAttrs")
op_def_registry = _module("framework.op_def_registry", "get")
ops = _module("framework.ops", "Operation._init SymbolicTensor")
optimizer = _module("training.optimizer", "Optimizer._apply_sparse_duplicate_indices")
ref_variable = _module("ops.ref_variable", "RefVariable._init_from_args")
resource_variable_ops = _module(
    "ops.resource_variable_ops", "BaseResourceVariable is_resource_variable ResourceVariable._init_from_args"
)
rnn = _module("ops.rnn", "_dynamic_rnn_loop _rnn_step")
save = _module("saved_model.save")
save_steps = _module("saved_model.save", "_fill_meta_graph_def _iterate_op_types")
saver = _module(
    "training.saver",
    "BaseSaverBuilder._AddShardedSaveOpsForV2 BaseSaverBuilder._build_internal BulkSaverBuilder.bulk_restore",
)
shape_ops = _module("ops.signal.shape_ops", "_infer_frame_shape")
sort_ops = _module("ops.sort_ops", "_ascending_sort _descending_sort")
special_math_ops = _module("ops.special_math_ops", "_einsum_v1")
tensor_array_grad = _module("ops.tensor_array_grad", "_GetGradSource")
tensor_array_ops = _module("ops.tensor_array_ops", "_GraphTensorArray")
tensor_util = _module("framework.tensor_util", "constant_value_as_shape _ConstantValue")
tf_export = _module("util.tf_export", "get_v1_names get_v2_names")
util_ops = _module("ops.signal.util_ops", "gcd")
variable_scope = _module(
    "ops.variable_scope", "_VariableStore._get_default_initializer _VariableStore._get_single_variable"
)
variables = _module("ops.variables", "_try_guard_against_uninitialized_dependencies")

# Real 1.15 needs these too.
internal_convert_to_tensor = private.require("as_ref=True", ".framework.ops:internal_convert_to_tensor")
reverse_steps = private.require("tf.nn.bidirectional_rnn", ".ops.rnn:_reverse_seq")
slot_creator = private.require("Slots under reuse", ".training.slot_creator")
