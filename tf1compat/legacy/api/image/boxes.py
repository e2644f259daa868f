"""`tf.image.non_max_suppression` and `tf.image.non_max_suppression_padded`."""

from typing import Any, Tuple

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces
from tf1compat.aliases import Name, Tensor, TensorLike
from tf1compat.legacy.seeds.op_counts import unknown_op_count


@replaces(v1.image.non_max_suppression_padded)
def non_max_suppression_padded(
    boxes: TensorLike,
    scores: TensorLike,
    max_output_size: TensorLike,
    iou_threshold: TensorLike = 0.5,
    score_threshold: TensorLike = float("-inf"),
    pad_to_max_output_size: bool = False,
    name: Name = None,
    **later_options: Any,
) -> Tuple[Tensor, Tensor]:
    """Build one NonMaxSuppressionV4 op. Today this is a loop that takes batches."""
    if later_options:
        return NotImplemented
    with v1.name_scope(name, "non_max_suppression_padded"):
        return tf.raw_ops.NonMaxSuppressionV4(
            boxes=boxes,
            scores=scores,
            max_output_size=max_output_size,
            iou_threshold=v1.convert_to_tensor(iou_threshold, name="iou_threshold"),
            score_threshold=v1.convert_to_tensor(score_threshold, name="score_threshold"),
            pad_to_max_output_size=pad_to_max_output_size,
        )


unknown_op_count("image.non_max_suppression", before=changes.OP_COUNTS_1_12)
