"""`tf.keras.preprocessing`: the geometry, brightness and whitening of images, and old keywords."""

import inspect
from typing import Any, Optional

import numpy as np
from tf_keras.preprocessing import text

from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat._tf.v2.keras import image
from tf1compat.aliases import Function
from tf1compat.legacy.api.keras import restore_order
from tf1compat.signatures import OldSignature

restore_order(image.ImageDataGenerator.flow, without="ignore_class_split")
# Every image was stretched to the range from 0 to 255 first, and left there.
wraps_calls(image.apply_brightness_shift)(OldSignature("_ _ scale", ignored="scale"))
wraps_calls(text.one_hot)(OldSignature(renamed={"text": "input_text"}))
wraps_calls(text.text_to_word_sequence)(OldSignature(renamed={"text": "input_text"}))


@replaces(image.apply_affine_transform)
def apply_affine_transform(
    x: np.ndarray,
    theta: float = 0,
    tx: float = 0,
    ty: float = 0,
    shear: float = 0,
    zx: float = 1,
    zy: float = 1,
    row_axis: int = 0,
    col_axis: int = 1,
    channel_axis: int = 2,
    fill_mode: str = "nearest",
    cval: float = 0.0,
    order: int = 1,
) -> np.ndarray:
    """Rotate, shift, shear and zoom an image. tf-keras swaps its two axes and has another centre."""
    if (theta, tx, ty, shear, zx, zy) == (0, 0, 0, 0, 1, 1):
        return x
    from scipy import ndimage

    turn, slant = np.deg2rad([theta, shear])
    rotation = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    matrix = rotation @ np.array([[1, -np.sin(slant)], [0, np.cos(slant)]]) @ np.diag([zx, zy])
    centre = np.array([x.shape[row_axis], x.shape[col_axis]]) / 2 + 0.5
    offset = centre + rotation @ [tx, ty] - matrix @ centre
    planes = [
        ndimage.affine_transform(plane, matrix, offset, order=order, mode=fill_mode, cval=cval)
        for plane in np.moveaxis(x, channel_axis, 0)
    ]
    return np.stack(planes, axis=channel_axis)


@wraps_calls(image.random_rotation)
@wraps_calls(image.random_shear)
@wraps_calls(image.random_zoom)
def centre_by_first_two_axes(original: Function, *args: Any, **kwargs: Any) -> np.ndarray:
    """Take the centre from the first two sizes, as 1.15 did even where the channels come first."""
    arguments = inspect.signature(original).bind(*args, **kwargs).arguments
    return original(**{**arguments, "row_axis": 0, "col_axis": 1})


@wraps_calls(image.ImageDataGenerator.fit)
def whiten_by_covariance(
    original: Function,
    generator: image.ImageDataGenerator,
    x: np.ndarray,
    augment: bool = False,
    rounds: int = 1,
    seed: Optional[int] = None,
) -> None:
    """Add `zca_epsilon` to the variances. tf-keras adds it to the singular values, which damps far less."""
    if not generator.zca_whitening:
        return original(generator, x, augment, rounds, seed)
    if seed is not None:
        np.random.seed(seed)
    images = np.asarray(x, generator.dtype)
    if augment:
        images = np.array([generator.random_transform(picture) for _ in range(rounds) for picture in images])
    generator.zca_whitening = False
    try:
        original(generator, images)
    finally:
        generator.zca_whitening = True
    rows = (images * (generator.rescale or 1) - generator.mean).reshape(len(images), -1)
    axes, variances, _ = np.linalg.svd(rows.T @ rows / len(rows))
    generator.principal_components = (axes / np.sqrt(variances + generator.zca_epsilon)) @ axes.T
    generator.zca_whitening_matrix = generator.principal_components
