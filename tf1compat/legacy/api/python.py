"""The private paths below `tensorflow.python` and the other real packages, and the names that moved or went."""

from pathlib import Path
from typing import Any, Dict, Iterator, List, Optional, Tuple

import numpy as np

from tf1compat._tf import internals, tf
from tf1compat.aliases import Function, Message
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.registry import adapts, provides, register
from tf1compat.locations import Location
from tf1compat.name_tables import NameTable, Origin, moved
from tf1compat.signatures import OldSignature

_GENERATED_ROWS = Path(__file__).parents[1] / "data" / "private_names.tsv"
_PYTHON = "tensorflow.python"
_CANNED = "tensorflow_estimator.python.estimator.canned"
_RESOURCES = "ResourceTracker TrackableResource resource_tracker_scope"
_BROADCASTING_SOLVERS = """cholesky_solve_with_broadcast=cholesky_solve
    matrix_triangular_solve_with_broadcast=triangular_solve"""

_dense_types = [tf.Tensor, tf.Variable]


def _generated() -> Iterator[NameTable]:
    """Yield a table for each line of the generated file. Its first column lists the major versions that need it."""
    for number, line in enumerate(_GENERATED_ROWS.read_text("utf-8").splitlines()[1:], 2):
        applies_on, old_module, new_module, names = line.split("\t")
        origin = Origin(__package__, Location(str(_GENERATED_ROWS), number))
        yield NameTable(
            names=moved(old_module, new_module, names), on_tf1="1" in applies_on, generated=True, origin=origin
        )


def _reordered(ops: str, order: str) -> Dict[str, OldSignature]:
    """Return the wrappers that give these generated functions of `gen_nn_ops` their old order of parameters."""
    return {f"python.ops.gen_nn_ops.{name}": OldSignature(order) for name in ops.split()}


register(
    *_generated(),
    NameTable(
        modules={
            **{package: [f"tensorflow.{package}"] for package in ("python", "core", "compiler", "tools")},
            "python.ops.standard_ops": ["tf"],
            "python.summary.event_accumulator": ["tensorboard.backend.event_processing.event_accumulator"],
            "python.summary.event_multiplexer": ["tensorboard.backend.event_processing.event_multiplexer"],
        },
        names={
            **moved("", "tensorflow", "__file__ __path__"),
            "_api": "tensorflow._api",
            "pywrap_tensorflow": "tf.python.pywrap_tensorflow",
            "python.eager.context.in_eager_mode": "tensorflow:executing_eagerly",
            "python.ops.array_ops._SliceHelper": "tf.python.ops.array_ops._slice_helper",
            "python.ops.nn._compute_sampled_logits": f"{_PYTHON}.ops.nn_impl:_compute_sampled_logits",
            "python.ops.variable_scope.variable": "tf.Variable",
            "python.summary.writer.writer_cache.SummaryWriterCache": "tf.summary.FileWriterCache",
        },
        on_tf1=True,
    ),
    NameTable(
        modules={
            "python.autograph.core.naming": [f"{_PYTHON}.autograph.pyct.naming"],
            "python.autograph.pyct.compiler": [f"{_PYTHON}.autograph.pyct.loader"],
            "python.eager.execution_callbacks": [".eager_errors"],
            "python.ops.losses.loss_reduction": ["tf_keras.src.utils.losses_utils"],
            "python.training.tensorboard_logging": [".tensorboard_logging"],
        },
        names={
            "python.data.util.nest.is_sequence": f"{_PYTHON}.data.util.nest:is_nested",
            **moved("python.eager.function", "tf.contrib.eager", "defun"),
            **moved("python.feature_column.dense_features", "tf.keras.layers", "DenseFeatures"),
            **moved("python.feature_column.dense_features_v2", "tf.keras.layers", "DenseFeatures"),
            **moved("python.training.tracking.data_structures", f"{_PYTHON}.trackable.data_structures", "_DictWrapper"),
            "python.training.tracking.graph_view.ObjectGraphView": f"{_PYTHON}.checkpoint.graph_view:ObjectGraphView",
            "python.feature_column.sequence_feature_column.SequenceFeatures": "tf.keras.experimental.SequenceFeatures",
            "python.feature_column.feature_column_v2.LinearModel": f"{_CANNED}.linear:LinearModel",
            "python.training.tracking.util.add_variable": f"{_PYTHON}.checkpoint.checkpoint:add_variable",
            **moved(
                "python.training.tensorboard_logging",
                ".tensorboard_logging",
                "DEBUG INFO WARN ERROR FATAL debug info warn error fatal _clear_summary_writer",
            ),
            **moved("python.feature_column.feature_column_lib", "tf.keras.layers", "DenseFeatures"),
            **moved("python.feature_column.feature_column_lib", "tf.keras.experimental", "SequenceFeatures"),
            **moved("python.feature_column.feature_column_lib", f"{_CANNED}.linear", "LinearModel"),
            "core.protobuf.config_pb2.RPCOptions": "tensorflow.core.protobuf.rpc_options_pb2:RPCOptions",
            "python.framework.ops._default_session_stack": f"{_PYTHON}.framework.stack:_default_session_stack",
            "python.framework.tensor_util.shape_tensor": f"{_PYTHON}.ops.shape_util:shape_tensor",
            "python.layers.utils.get_reachable_from_inputs": "tf_keras.src.utils.tf_utils:get_reachable_from_inputs",
            **moved("python.ops.image_ops", "tensorflow.python.ops.image_ops_impl", "ResizeMethod"),
            **moved("python.ops.image_ops_impl", "tensorflow.python.ops.image_ops_impl", "ResizeMethod"),
            **moved("python.ops.linalg.linear_operator_util", "tf.linalg", _BROADCASTING_SOLVERS),
            "python.ops.nn_impl.l2_normalize_v2": "tensorflow:math.l2_normalize",
            **moved("python.training.tracking.tracking", f"{_PYTHON}.trackable.resource", _RESOURCES),
            "python.training.tracking.tracking.TrackableAsset": "tensorflow:saved_model.Asset",
            **moved("python.training.tracking.tracking", "tf_keras.src.utils.layer_utils", "cached_per_instance"),
            "python.framework.ops._TensorLike": f"{_PYTHON}.types.internal:NativeObject",
            "python.framework.tensor_like._TensorLike": "tf.python.framework.ops._TensorLike",
            "python.ops.array_ops._slice_helper": "tensorflow:Tensor.__getitem__",
            "python.ops.control_flow_ops.ControlFlowState": f"{_PYTHON}.ops.control_flow_state:_ControlFlowState",
            "python.ops.control_flow_ops.GradLoopState": f"{_PYTHON}.ops.control_flow_state:_GradLoopState",
            "python.ops.control_flow_ops.ZerosLikeOutsideLoop": f"{_PYTHON}.ops.control_flow_state:ZerosLike",
            "python.ops.gradients_impl._IndexedSlicesToTensor": (
                f"{_PYTHON}.framework.indexed_slices:_indexed_slices_to_tensor"
            ),
            "python.ops.gradients_impl._IsTrainable": f"{_PYTHON}.eager.backprop_util:IsTrainable",
            "python.ops.resource_variable_ops._from_proto_fn": f"{_PYTHON}.ops.ref_variable:_from_proto_fn",
            "python.pywrap_tensorflow.EventsWriter": f"{_PYTHON}.client._pywrap_events_writer:EventsWriter",
            "python.util.nest.is_sequence": f"{_PYTHON}.util.nest:is_nested",
        },
        # TensorFlow 2 put a new attribute before `data_format`.
        wrappers={
            "config.experimental.set_virtual_device_configuration": OldSignature(
                renamed={"virtual_devices": "logical_devices"}
            ),
            "python.framework.test_util.run_in_graph_and_eager_modes": OldSignature(ignored="reset_test"),
            **dict.fromkeys(
                [f"python.debug.{name}" for name in ("DumpingDebugHook", "wrappers.hooks.DumpingDebugHook")],
                OldSignature(ignored="log_usage"),
            ),
            **_reordered("max_pool _max_pool", "_ _ _ _ data_format name"),
            **_reordered("max_pool_grad _max_pool_grad", "_ _ _ _ _ _ data_format name"),
            **_reordered(
                "fused_batch_norm _fused_batch_norm fused_batch_norm_v2 _fused_batch_norm_v2 fused_batch_norm_v3",
                "_ _ _ _ _ _ data_format is_training name",
            ),
        },
    ),
)


@provides("python.eager.context.in_graph_mode", on_tf1=True)
def in_graph_mode() -> bool:
    return not tf.executing_eagerly()


@provides("python.eager.context.list_devices", "config.experimental_list_devices")
def list_devices() -> List[str]:
    return [f"/job:localhost/replica:0/task:0{device.name}" for device in tf.config.list_logical_devices()]


@provides("python.framework.tensor_shape.scalar")
def scalar() -> tf.TensorShape:
    return tf.TensorShape([])


@provides("python.framework.tensor_shape.vector")
def vector(length: Optional[int]) -> tf.TensorShape:
    return tf.TensorShape([length])


@provides("python.framework.tensor_shape.matrix")
def matrix(rows: Optional[int], cols: Optional[int]) -> tf.TensorShape:
    return tf.TensorShape([rows, cols])


@provides("python.framework.ops.is_dense_tensor_like")
def is_dense_tensor_like(t: object) -> bool:
    return isinstance(t, tuple(_dense_types))


@provides("python.framework.ops.register_dense_tensor_like_type")
def register_dense_tensor_like_type(tensor_type: type) -> None:
    _dense_types.append(tensor_type)


@provides("python.framework.op_def_registry.get_registered_ops")
def get_registered_ops() -> Dict[str, Message]:
    found = {name: internals.op_def_registry.get(name) for name in dir(tf.raw_ops)}
    return {name: op_def for name, op_def in found.items() if op_def is not None}


@provides("python.framework.op_def_registry.register_op_list")
def register_op_list(op_list: Message) -> None:
    """Do nothing. Python now reads the runtime's registry, which an op joins as its library loads."""


@provides("python.saved_model.nested_structure_coder.StructureCoder")
def StructureCoder() -> object:
    """Return the module whose functions were this class's methods."""
    return tf1.python.saved_model.nested_structure_coder


@provides("python.framework.op_def_library.OpDefLibrary")
class OpDefLibrary:
    """The registry of op types that old generated op wrappers use."""

    add_op = add_op_list = staticmethod(register_op_list)
    apply_op = staticmethod(internals.op_def_library.apply_op)


@adapts("python.ops.gradient_checker_v2.compute_gradient")
def jacobians_by_input(original: Function, *args: Any, **kwargs: Any) -> Tuple[Tuple[np.ndarray, ...], ...]:
    """Give each Jacobian a row for each element of the input. Today it has one for each element of the output."""
    return tuple(tuple(jacobian.T for jacobian in jacobians) for jacobians in original(*args, **kwargs))


@adapts("python.util.tf_inspect.getfullargspec")
def as_it_was_declared(original: Function, function: Function) -> object:
    """Leave out the annotations, the `layout` and the open `out_type` that TensorFlow's functions have gained.

    TensorFlow Probability demands that they equal those of its own functions.
    """
    found = original(function)
    if not getattr(function, "__module__", "").startswith(("tensorflow.", "tf1compat.")):
        return found
    if found.args[-1:] == ["layout"]:
        found = found._replace(args=found.args[:-1], defaults=found.defaults[:-1])
    if found.args[-2:] == ["out_type", "name"] and found.defaults == (None, None):
        found = found._replace(defaults=(tf.int32, None))
    return found._replace(annotations={})
