"""`tf.signal`: Fourier transforms and the framing of signals."""

import inspect
from typing import Any, List

import numpy as np

from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Axes, Function, Name, Tensor, TensorLike
from tf1compat.legacy.seeds.op_counts import computes_extra_ops


@computes_extra_ops(internals.gen_spectral_ops.rfft)
@computes_extra_ops(internals.gen_spectral_ops.rfft2d)
@computes_extra_ops(internals.gen_spectral_ops.rfft3d)
@computes_extra_ops(internals.gen_spectral_ops.irfft)
@computes_extra_ops(internals.gen_spectral_ops.irfft2d)
@computes_extra_ops(internals.gen_spectral_ops.irfft3d)
def real_transform(signal: Tensor, fft_length: TensorLike, *args: Any, **kwargs: Any) -> int:
    """Count one op fewer for a known length, which today is made a constant a second time."""
    return -1 if isinstance(fft_length, np.ndarray) else 0


@swapping.wraps_calls(v1.signal.linear_to_mel_weight_matrix)
def mel_weights(original: Function, *args: Any, **kwargs: Any) -> Tensor:
    """Make a float constant of an integer sample rate. Today it takes a Cast."""
    arguments = inspect.signature(original).bind(*args, **kwargs).arguments
    rate = arguments.get("sample_rate", 8000)
    return original(**{**arguments, "sample_rate": float(rate) if isinstance(rate, int) else rate})


@swapping.replaces(v1.signal.frame)
def frame(
    signal: TensorLike,
    frame_length: TensorLike,
    frame_step: TensorLike,
    pad_end: bool = False,
    pad_value: TensorLike = 0,
    axis: Axes = -1,
    name: Name = None,
) -> Tensor:
    """Cut the signal into the longest pieces that frames are made of, and gather those. Every size is a tensor."""
    with v1.name_scope(name, "frame", [signal, frame_length, frame_step, pad_value]):
        signal, axis = v1.convert_to_tensor(signal, name="signal"), v1.convert_to_tensor(axis, name="axis")
        length = v1.convert_to_tensor(frame_length, name="frame_length")
        step = v1.convert_to_tensor(frame_step, name="frame_step")
        known_shape = internals.shape_ops._infer_frame_shape(signal, length, step, pad_end, axis)
        rank = v1.rank(signal)
        axis = v1.range(rank)[axis]
        shape = v1.shape(signal)
        outer, samples, inner = v1.split(shape, [axis, 1, rank - 1 - axis])
        samples = v1.reshape(samples, [])
        outer_rank, inner_rank = v1.size(outer), v1.size(inner)

        def shape_with(*sizes: Tensor) -> Tensor:
            return v1.concat([outer, list(sizes), inner], 0)

        if pad_end:
            filler = v1.convert_to_tensor(pad_value, signal.dtype)
            frames = -(-samples // step)
            lacking = v1.maximum(0, length + step * (frames - 1) - samples)
            before, after = (v1.zeros([axes, 2], tf.int32) for axes in (outer_rank, inner_rank))
            signal = v1.pad(signal, v1.concat([before, [[0, lacking]], after], 0), constant_values=filler)
            shape = v1.shape(signal)
            samples = shape[axis]
        else:
            frames = v1.maximum(0, 1 + (samples - length) // step)
        piece = internals.util_ops.gcd(length, step)
        per_frame, per_step, count = length // piece, step // piece, samples // piece
        whole_pieces = v1.strided_slice(signal, v1.zeros_like(shape), shape_with(count * piece))
        pieces = v1.reshape(whole_pieces, shape_with(count, piece))
        firsts = v1.reshape(v1.range(frames) * per_step, [frames, 1])
        chosen = firsts + v1.reshape(v1.range(per_frame), [1, per_frame])
        framed = v1.reshape(v1.gather(pieces, chosen, axis=axis), shape_with(frames, length))
        framed.set_shape(known_shape)
        return framed


@swapping.replaces(v1.signal.overlap_and_add)
def overlap_and_add(signal: TensorLike, frame_step: TensorLike, name: Name = None) -> Tensor:
    """Cut each frame into steps, shift the n-th steps of all frames by n, and sum. Every size is a tensor."""
    with v1.name_scope(name, "overlap_and_add", [signal, frame_step]):
        signal, step = v1.convert_to_tensor(signal, name="signal"), v1.convert_to_tensor(frame_step, name="frame_step")
        shape = v1.shape(signal)
        outer = shape[:-2]
        outer_rank, length, frames = v1.size(outer), shape[-1], shape[-2]
        samples = length + step * (frames - 1)

        def reshaped(tensor: Tensor, sizes: List[Tensor]) -> Tensor:
            return v1.reshape(tensor, v1.concat([outer, sizes], 0))

        known_step = tf.get_static_value(step)
        if known_step is not None and signal.shape.ndims and signal.shape.as_list()[-1] == known_step:
            return reshaped(signal, [samples])
        steps = -(-length // step)
        room = [[0, steps], [0, steps * step - length]]
        padded = v1.pad(signal, v1.concat([v1.zeros([outer_rank, 2], tf.int32), room], 0))
        by_frame = reshaped(padded, [frames + steps, steps, step])
        order = v1.concat([v1.range(outer_rank), outer_rank + np.array([1, 0, 2], np.int32)], 0)
        by_step = v1.transpose(by_frame, order)
        # Rows that are one shorter move each next row one step to the right.
        in_line = reshaped(by_step, [(frames + steps) * steps, step])[..., : (frames + steps - 1) * steps, :]
        summed = v1.reduce_sum(reshaped(in_line, [steps, frames + steps - 1, step]), -3)
        return reshaped(summed, [(frames + steps - 1) * step])[..., :samples]
