"""The number of ops in `tf.train.Saver` and `tf.train.Checkpoint`. `legacy/saved_files` restores renamed variables."""

from typing import Any, List

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.internals import functional_saver, saver
from tf1compat._tf.swapping import wraps_calls
from tf1compat.aliases import Function, Operation, Tensor
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_as, extra_ops

extra_ops(saver.BaseSaverBuilder._build_internal, -2, before=changes.SAVER_FILENAME_FED)
# Today three ops choose the suffix of the temporary files.
extra_ops(saver.BaseSaverBuilder._AddShardedSaveOpsForV2, -3)


@wraps_calls(saver.BulkSaverBuilder.bulk_restore, before=changes.BULK_RESTORE)
def restore(original: Function, *args: Any, **kwargs: Any) -> List[Tensor]:
    """Count a RestoreV2 op with two constants for each tensor. Today one op restores them all."""
    tensors = original(*args, **kwargs)
    count_unbuilt(3 * (len(tensors) - 1))
    return tensors


@wraps_calls(functional_saver.MultiDeviceSaver.save)
def save_objects(original: Function, *args: Any, **kwargs: Any) -> Operation:
    """Count a `Checkpoint`'s saving as five ops, and five more for each device. Today each variable is read again."""
    graph = v1.get_default_graph()
    first = len(graph.get_operations())
    with counted_as(5):
        saving = original(*args, **kwargs)
    built = set(graph.get_operations()[first:])
    saved = [tensor for op in built for tensor in op.inputs if tensor.op not in built and tensor.dtype != tf.string]
    # The description of the objects is saved from the CPU.
    count_unbuilt(5 * len({"/device:CPU:0", *(tensor.device for tensor in saved)}))
    return saving
