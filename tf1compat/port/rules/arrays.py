"""Shapes, slices, and the other ops that only move elements."""

from typing import TYPE_CHECKING, Any, List

import numpy as np

from tf1compat._tf import tf
from tf1compat.port.literals import decoded
from tf1compat.port.rules.arithmetic import filled, unless
from tf1compat.port.rules.registry import Code, Decline, call_rule, op_rule
from tf1compat.port.tracing import Call
from tf1compat.session import op_types

if TYPE_CHECKING:
    from tf1compat.port.lifting import Scope

# Ops whose TF2 function takes a tensor and then sizes or axes.
_WITH_SIZES = {
    **{"Reshape": "reshape", "Transpose": "transpose", "ExpandDims": "expand_dims", "Tile": "tile", "Pad": "pad"},
    **{"Slice": "slice", "ReverseV2": "reverse", "BroadcastTo": "broadcast_to", "Roll": "roll", "Rank": "rank"},
    **{"ZerosLike": "zeros_like", "OnesLike": "ones_like", "Where": "where", "GatherNd": "gather_nd"},
    **{"SpaceToBatchND": "space_to_batch", "BatchToSpaceND": "batch_to_space"},
    **{"BroadcastArgs": "broadcast_dynamic_shape"},
}
_AS_THEY_ARE = {
    **{"ScatterNd": "scatter_nd", "Range": "range", "LinSpace": "linspace", "Gather": "gather", "Unique": "unique"},
    **{"TensorScatterUpdate": "tensor_scatter_nd_update", "TensorScatterAdd": "tensor_scatter_nd_add"},
}


def sizes(s: "Scope", tensor: Any) -> Any:
    """A shape as a list, even if some of its sizes are known only at run time."""
    if tensor.op.type == "Pack" and tensor.shape.rank == 1 and tensor not in s.lifter.pinned:
        return [s.static(it) for it in tensor.op.inputs]
    return s.static(tensor) if tensor.dtype.is_integer else tensor


@op_rule(*op_types.ALIASES, "PlaceholderWithDefault", "PreventGradient", "EnsureShape", "LoopCond")
def alias(s: "Scope", op: Any) -> Code:
    # Both outputs of a Switch are its input.
    return Code(s(op.inputs[0]), inline=True)


@op_rule("IdentityN")
def aliases(s: "Scope", op: Any) -> Code:
    return Code(s.tensors(list(op.inputs)), outputs=list(op.outputs))


@op_rule("NoOp", "ControlTrigger")
def group(s: "Scope", op: Any) -> Code:
    return Code("None", inline=True)


@op_rule(*_WITH_SIZES)
def with_sizes(s: "Scope", op: Any) -> str:
    return f"tf.{_WITH_SIZES[op.type]}({s(op.inputs[0], *(sizes(s, it) for it in op.inputs[1:]))})"


@op_rule(*_AS_THEY_ARE)
def as_it_is(s: "Scope", op: Any) -> str:
    return f"tf.{_AS_THEY_ARE[op.type]}({s(*op.inputs)})"


@op_rule("Shape", "Size")
def shape(s: "Scope", op: Any) -> str:
    return f"tf.{op.type.lower()}({s(op.inputs[0], out_type=unless(op.outputs[0].dtype, tf.int32))})"


@op_rule("ShapeN")
def shapes(s: "Scope", op: Any) -> Code:
    return Code(f"tf.shape_n({s(list(op.inputs), op.outputs[0].dtype)})", outputs=list(op.outputs))


@op_rule("Fill")
def fill(s: "Scope", op: Any) -> str:
    return filled(s, sizes(s, op.inputs[0]), s.static(op.inputs[1]), op.outputs[0].dtype)


@op_rule("Squeeze")
def squeeze(s: "Scope", op: Any) -> str:
    return f"tf.squeeze({s(op.inputs[0], axis=op.get_attr('squeeze_dims') or None)})"


@op_rule("ConcatV2", "Concat")
def concat(s: "Scope", op: Any) -> str:
    axis, parts = (op.inputs[0], op.inputs[1:]) if op.type == "Concat" else (op.inputs[-1], op.inputs[:-1])
    return f"tf.concat({s(list(parts), axis=s.static(axis))})"


@op_rule("Pack")
def stack(s: "Scope", op: Any) -> str:
    return f"tf.stack({s(list(op.inputs), axis=op.get_attr('axis') or None)})"


@op_rule("Unpack")
def unstack(s: "Scope", op: Any) -> Code:
    return Code(f"tf.unstack({s(op.inputs[0], len(op.outputs), axis=op.get_attr('axis') or None)})", list(op.outputs))


@op_rule("Split", "SplitV")
def split(s: "Scope", op: Any) -> Code:
    x, how, axis = op.inputs if op.type == "SplitV" else (op.inputs[1], len(op.outputs), op.inputs[0])
    return Code(f"tf.split({s(x, s.static(how), axis=s.static(axis))})", list(op.outputs))


@op_rule("GatherV2", "ResourceGather")
def gather(s: "Scope", op: Any) -> str:
    axis = unless(s.static(op.inputs[2]), 0) if op.type == "GatherV2" else None
    return f"tf.gather({s(*op.inputs[:2], axis=axis, batch_dims=op.get_attr('batch_dims') or None)})"


@op_rule("OneHot")
def one_hot(s: "Scope", op: Any) -> str:
    indices, depth, on, off = op.inputs[0], *map(s.static, op.inputs[1:])
    options = dict(on_value=unless(on, 1), off_value=unless(off, 0), axis=unless(op.get_attr("axis"), -1))
    return f"tf.one_hot({s(indices, depth, **options, dtype=unless(op.outputs[0].dtype, tf.float32))})"


@op_rule("PadV2")
def pad_with(s: "Scope", op: Any) -> str:
    return f"tf.pad({s(op.inputs[0], s.static(op.inputs[1]), constant_values=op.inputs[2])})"


@op_rule("MirrorPad")
def mirror_pad(s: "Scope", op: Any) -> str:
    return f"tf.pad({s(op.inputs[0], s.static(op.inputs[1]), decoded(op.get_attr('mode')))})"


@op_rule("ReverseSequence")
def reverse_sequence(s: "Scope", op: Any) -> str:
    return f"tf.reverse_sequence({s(*op.inputs, seq_axis=op.get_attr('seq_dim'), batch_axis=op.get_attr('batch_dim'))})"


@op_rule("DynamicStitch")
def dynamic_stitch(s: "Scope", op: Any) -> str:
    count = op.get_attr("N")
    return f"tf.dynamic_stitch({s(list(op.inputs[:count]), list(op.inputs[count:]))})"


@op_rule("DynamicPartition")
def dynamic_partition(s: "Scope", op: Any) -> Code:
    return Code(f"tf.dynamic_partition({s(*op.inputs, len(op.outputs))})", list(op.outputs))


@op_rule("CheckNumerics")
def check_numerics(s: "Scope", op: Any) -> str:
    return f"tf.debugging.check_numerics({s(op.inputs[0], decoded(op.get_attr('message')))})"


@op_rule("Print")
def printed(s: "Scope", op: Any) -> str:
    return f"printed({s(op.inputs[0], decoded(op.get_attr('message')), *op.inputs[1:])})"


@op_rule("StridedSlice")
def subscript(s: "Scope", op: Any) -> str:
    begin, end, strides = (_entries(s, it) for it in op.inputs[1:])
    parts = []
    for axis, (first, last, step) in enumerate(zip(begin, end, strides)):
        masks = {it for it in ("begin", "end", "ellipsis", "new_axis", "shrink_axis") if _is_masked(op, it, axis)}
        if "ellipsis" in masks or "new_axis" in masks:
            parts.append("..." if "ellipsis" in masks else "tf.newaxis")
        elif "shrink_axis" in masks:
            parts.append(first)
        else:
            bounds = ["" if "begin" in masks else first, "" if "end" in masks else last]
            parts.append(":".join(bounds + [step] * (step != "1")))
    return f"{s.tensor(op.inputs[0])}[{', '.join(parts) or '...'}]"


def _is_masked(op: Any, mask: str, axis: int) -> bool:
    return bool(op.get_attr(f"{mask}_mask") >> axis & 1)


def _entries(s: "Scope", vector: Any) -> List[str]:
    known = sizes(s, vector)
    if isinstance(known, (list, np.ndarray)):
        return [s(it) for it in known]
    if vector.shape.num_elements() is None:
        raise Decline
    return [f"{s(vector)}[{index}]" for index in range(vector.shape.num_elements())]


@call_rule("zeros", "ones")
def zeros(s: "Scope", call: Call, shape: Any, dtype: Any) -> str:
    if call.result.dtype in (tf.string, tf.bool):
        raise Decline
    return filled(s, shape, int(call.name == "ones"), call.result.dtype)


@call_rule("ones_like_impl")
def ones_like(s: "Scope", call: Call, tensor: Any, dtype: Any, **_: Any) -> str:
    return f"tf.ones_like({s(tensor, dtype=dtype and tf.as_dtype(dtype))})"


@call_rule("boolean_mask")
def boolean_mask(s: "Scope", call: Call, tensor: Any, mask: Any, axis: Any = None) -> str:
    return f"tf.boolean_mask({s(tensor, mask, axis=axis)})"


@call_rule("sequence_mask")
def sequence_mask(s: "Scope", call: Call, lengths: Any, maxlen: Any, dtype: Any) -> str:
    return f"tf.sequence_mask({s(lengths, maxlen=maxlen, dtype=unless(call.result.dtype, tf.bool))})"


@call_rule("eye")
def eye(s: "Scope", call: Call, num_rows: Any, num_columns: Any, batch_shape: Any, dtype: Any) -> str:
    dtype = unless(call.result.dtype, tf.float32)
    return f"tf.eye({s(num_rows, num_columns=num_columns, batch_shape=batch_shape, dtype=dtype)})"


@call_rule("_indexed_slices_to_tensor")
def densify(s: "Scope", call: Call, value: Any, **_: Any) -> str:
    return f"tf.convert_to_tensor({s(value)})"
