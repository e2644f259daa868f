"""The image functions of `scipy.misc`, which SciPy 1.3 removed.

Their trait that matters for the numbers: anything but 8-bit data is stretched to fill 0..255.
"""

import numbers
from typing import IO, Any, Optional, Union

import numpy as np
from PIL import Image, ImageFilter

_RESAMPLING = {"nearest": 0, "lanczos": 1, "bilinear": 2, "bicubic": 3, "cubic": 3}
_FILTERS = (
    *("blur", "contour", "detail", "edge_enhance", "edge_enhance_more"),
    *("emboss", "find_edges", "smooth", "smooth_more", "sharpen"),
)


def bytescale(
    data: np.ndarray, cmin: Optional[float] = None, cmax: Optional[float] = None, high: int = 255, low: int = 0
) -> Any:
    if data.dtype == np.uint8:
        return data
    if not 0 <= low <= high <= 255:
        raise ValueError("bytescale needs 0 <= low <= high <= 255")
    darkest = data.min() if cmin is None else cmin
    span = float((data.max() if cmax is None else cmax) - darkest)
    if span < 0:
        raise ValueError("bytescale needs cmin <= cmax")
    stretched = (data - darkest) * ((high - low) / (span or 1)) + low
    return np.floor(stretched.clip(low, high) + 0.5).astype(np.uint8)


def toimage(
    arr: np.ndarray,
    high: int = 255,
    low: int = 0,
    cmin: Optional[float] = None,
    cmax: Optional[float] = None,
    pal: Optional[np.ndarray] = None,
    mode: Optional[str] = None,
    channel_axis: Optional[int] = None,
) -> Image.Image:
    data = np.asarray(arr)
    if data.ndim == 3 and {3, 4} & set(data.shape):
        return _in_colour(bytescale(data, cmin, cmax, high, low), mode, channel_axis)
    if data.ndim != 2:
        raise ValueError(f"an array of shape {data.shape} is no image: it needs 2 axes, or 3 with 3 or 4 channels")
    if mode == "F":
        return Image.fromarray(data.astype(np.float32))
    if mode == "I":
        darkest = data.min() if cmin is None else cmin
        brightest = data.max() if cmax is None else cmax
        return Image.fromarray(((data * 1.0 - darkest) * (high - low) / (brightest - darkest) + low).astype(np.int32))
    if mode == "1":
        return Image.fromarray(data > high)
    if mode not in (None, "L", "P"):
        raise ValueError(f"mode {mode} does not fit an array with one channel")
    image = Image.fromarray(bytescale(data, cmin, cmax, high, low))
    if pal is not None or mode == "P":
        image.putpalette(np.asarray(np.arange(256).repeat(3) if pal is None else pal, np.uint8).tobytes())
    return image


def _in_colour(data: np.ndarray, mode: Optional[str], channel_axis: Optional[int]) -> Image.Image:
    if channel_axis is None:
        channel_axis = data.shape.index(3 if 3 in data.shape else 4)
    pixels = np.moveaxis(data, channel_axis, -1)
    rows, columns, channels = pixels.shape
    mode = mode or ("RGB" if channels == 3 else "RGBA")
    if Image.getmodebands(mode) != channels:
        raise ValueError(f"mode {mode} does not fit an array with {channels} channels")
    return Image.frombytes(mode, (columns, rows), pixels.tobytes())


def fromimage(im: Image.Image, flatten: bool = False, mode: Optional[str] = None) -> Any:
    if mode is None and im.mode == "P":
        mode = "RGBA" if "transparency" in im.info else "RGB"
    if mode == "L" and im.mode in ("RGB", "RGBA"):  # Pillow rounds the grey level now; it truncated it then.
        im = Image.fromarray((np.asarray(im)[..., :3] @ [19595, 38470, 7471] >> 16).astype(np.uint8))
    elif mode is not None:
        im = im.convert(mode)
    if flatten or im.mode == "1":
        im = im.convert("F" if flatten else "L")
    return np.array(im)


def imread(name: Union[str, IO[bytes]], flatten: bool = False, mode: Optional[str] = None) -> Any:
    with Image.open(name) as image:
        return fromimage(image, flatten, mode)


def imsave(name: Union[str, IO[bytes]], arr: np.ndarray, format: Optional[str] = None) -> None:
    toimage(arr, channel_axis=2).save(name, format)


def imresize(arr: np.ndarray, size: Any, interp: str = "bilinear", mode: Optional[str] = None) -> Any:
    """Resize an image. `size` is (rows, columns), a fraction, or, if it is an integer, a percentage."""
    image = toimage(arr, mode=mode)
    if isinstance(size, numbers.Real):
        factor = float(size) / 100 if isinstance(size, numbers.Integral) else float(size)
        size = (image.height * factor, image.width * factor)
    return fromimage(image.resize((int(size[1]), int(size[0])), _RESAMPLING[interp]))


def imrotate(arr: np.ndarray, angle: float, interp: str = "bilinear") -> Any:
    return fromimage(toimage(arr).rotate(angle, Image.Resampling(_RESAMPLING[interp])))


def imfilter(arr: np.ndarray, ftype: str) -> Any:
    if ftype not in _FILTERS:
        raise ValueError(f"unknown filter {ftype!r}; choose from {', '.join(_FILTERS)}")
    return fromimage(toimage(arr).filter(getattr(ImageFilter, ftype.upper())))
