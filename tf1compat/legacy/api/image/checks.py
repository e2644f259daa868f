"""The checks of shapes and sizes that the functions of `tf.image` share."""

from typing import List, Tuple

from tf1compat import changes
from tf1compat._tf import v1
from tf1compat._tf.internals import control_flow_ops, image_ops_impl
from tf1compat._tf.swapping import replaces
from tf1compat.aliases import Operation, Tensor, TensorLike


@replaces(image_ops_impl._CheckAtLeast3DImage)
def check_images(image: Tensor, require_static: bool = True) -> List[Operation]:
    """Return assertions on the sizes that are not known yet. Today the batch size is not among them."""
    if require_static or image.shape.is_fully_defined() or image.shape.ndims in (0, 1, 2):
        return NotImplemented
    checks = [v1.assert_positive(v1.shape(image), ["Each size of an image must be positive."])]
    if changes.IMAGE_RANK_CHECKED.happened:
        checks.append(v1.assert_greater_equal(v1.rank(image), 3, message="An image needs three axes."))
    return checks


@replaces(image_ops_impl._AssertAtLeast3DImage)
def checked_single_image(image: Tensor) -> Tensor:
    """Take a tensor of unknown rank for one image. Today flips and rotations branch on the rank."""
    checked = checked_images(image)
    if checked.shape.ndims is None:
        checked.set_shape([None] * 3)
    return checked


def checked_images(images: Tensor) -> Tensor:
    """Return the images behind the assertions on their shape. Before 1.2 these were built, but nothing ran them."""
    checks = image_ops_impl._CheckAtLeast3DImage(images, require_static=False)
    return control_flow_ops.with_dependencies(checks, images) if changes.IMAGE_CHECKS_RUN.happened else images


def as_batch(image: TensorLike) -> Tuple[Tensor, bool]:
    """Return `image` with a batch axis, and whether that had to be added."""
    image = v1.convert_to_tensor(image, name="image")
    if image.shape.ndims == 4:
        return image, False
    batch = v1.expand_dims(image, 0)
    batch.set_shape([None] * 4)
    return batch, True


def check(condition: TensorLike, message: str) -> List[Operation]:
    """Raise ValueError if `condition` is false, or return the assertion of a condition that is a tensor."""
    return image_ops_impl._assert(condition, ValueError, message)
