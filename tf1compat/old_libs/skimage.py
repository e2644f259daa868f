"""The names of scikit-image 0.14. Its algorithms are today's."""

from typing import Any

from tf1compat import targets
from tf1compat.aliases import Function
from tf1compat.name_tables import moved
from tf1compat.old_libs.tables import LibraryTable, wrapping
from tf1compat.signatures import OldSignature


def compare_ssim(X: Any, Y: Any, win_size: object = None, multichannel: bool = False, **options: Any) -> object:
    if X.dtype.kind == "f" and options.get("data_range") is None:
        options["data_range"] = 2  # Floating images were taken to reach from -1 to 1.
    similarity = targets.load("skimage.metrics:structural_similarity")
    return similarity(X, Y, win_size=win_size, channel_axis=-1 if multichannel else None, **options)


def compare_psnr(im_true: object, im_test: object, data_range: object = None) -> object:
    return targets.load("skimage.metrics:peak_signal_noise_ratio")(im_true, im_test, data_range=data_range)


def _resize(real: Function, image: Any, *args: Any, **kwargs: Any) -> object:
    """Interpolate a boolean image as numbers, and do not blur before shrinking."""
    options = OldSignature("output_shape order mode cval clip preserve_range anti_aliasing").keywords(args, kwargs)
    given = {name: value for name, value in options.items() if value is not None}
    image = image.astype(float) if getattr(image, "dtype", None) == bool else image  # noqa: E721
    return real(image, **{"order": 1, "mode": "constant", "anti_aliasing": False, **given})


TABLES = [
    wrapping("skimage.transform", "resize", _resize, since="0.15"),
    LibraryTable(
        only_if_missing=True,
        names={
            **moved("skimage.measure", ".skimage", "compare_psnr compare_ssim"),
            **moved("skimage.measure", "skimage.metrics", "compare_mse=mean_squared_error"),
            "skimage.color.rgb2grey": "skimage.color:rgb2gray",
        },
    ),
]
