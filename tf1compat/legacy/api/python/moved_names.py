"""Names under `tensorflow.python` that have moved, or that stand for a public name."""

from pathlib import Path
from typing import Dict, Iterator

from tf1compat.legacy.registry import register
from tf1compat.locations import Location
from tf1compat.name_tables import NameTable, Origin, moved
from tf1compat.signatures import OldSignature

_GENERATED_ROWS = Path(__file__).parents[2] / "data" / "private_names.tsv"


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


_PYTHON = "tensorflow.python"
_OPS_LIBRARY = "tf1compat._tf.v2.ops_library"

register(
    *_generated(),
    NameTable(
        modules={
            "python.ops.standard_ops": ["tf"],
            "python.summary.event_accumulator": ["tensorboard.backend.event_processing.event_accumulator"],
            "python.summary.event_multiplexer": ["tensorboard.backend.event_processing.event_multiplexer"],
        },
        names={
            "pywrap_tensorflow": "tf.python.pywrap_tensorflow",
            "python.ops.array_ops._SliceHelper": "tf.python.ops.array_ops._slice_helper",
            "python.ops.nn._compute_sampled_logits": f"{_PYTHON}.ops.nn_impl:_compute_sampled_logits",
            "python.ops.variable_scope.variable": "tf.Variable",
            # The class that takes `collections`, as this one did until 1.11.
            "python.ops.variables.Variable": "tf.Variable",
            "python.summary.writer.writer_cache.SummaryWriterCache": "tf.summary.FileWriterCache",
        },
        on_tf1=True,
    ),
    NameTable(
        names={
            "python.framework.op_def_library.OpDefLibrary": f"{_OPS_LIBRARY}:OpDefLibrary",
            "python.framework.op_def_registry.get_registered_ops": f"{_OPS_LIBRARY}:get_registered_ops",
            "python.framework.op_def_registry.register_op_list": f"{_OPS_LIBRARY}:register_op_list",
            "python.data.util.nest.is_sequence": f"{_PYTHON}.data.util.nest:is_nested",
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
            **_reordered("max_pool _max_pool", "_ _ _ _ data_format name"),
            **_reordered("max_pool_grad _max_pool_grad", "_ _ _ _ _ _ data_format name"),
            **_reordered(
                "fused_batch_norm _fused_batch_norm fused_batch_norm_v2 _fused_batch_norm_v2 fused_batch_norm_v3",
                "_ _ _ _ _ _ data_format is_training name",
            ),
        },
    ),
)
