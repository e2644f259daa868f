from tests.legacy.api.contrib.helpers import numbers
from tests.oracles.suites import scenario


@scenario(
    rotate=lambda image, x: image.rotate(x, [0.4, -2.0], "bilinear"),
    rotate_one=lambda image, x: image.rotate(x[0, :, :, 0], 0.7),
    translate=lambda image, x: image.translate(x[0], [1.0, -0.5], "BILINEAR"),
    composed=lambda image, x: image.transform(
        x, image.compose_transforms([1, 0.2, 0, 0, 1, 0, 0.1, 0], [0.5, 0, 1, 0, 1, 0, 0, 0.1]), output_shape=[2, 2]
    ),
    dense_warp=lambda image, x: image.dense_image_warp(x, x * [2.0, -3.0]),
    still_warp=lambda image, x: image.dense_image_warp(x, (x - x) * [1.0, 1.0]),
    sparse_warp=lambda image, x: image.sparse_image_warp(
        x[:1], [[[1.0, 1.0], [1.5, 2.0]]], [[[1.2, 0.6], [1.1, 2.4]]], num_boundary_points=2
    ),
    spline=lambda image, x: image.interpolate_spline(x[:, 0], x[:, 1], x[:, 2], 3, 0.1),
)
def geometry(tf, make):
    return make(tf.contrib.image, tf.identity(tf.get_variable("images", [2, 3, 4, 1])))


@scenario()
def resampler(tf):
    points = tf.get_variable("points", [2, 12, 2]) * 3 + 1
    return tf.contrib.resampler.resampler(tf.get_variable("images", [2, 3, 4, 1]), points)


@scenario()
def resampler_on_whole_pixels(tf):
    points = tf.constant([[[0.0, 0.0], [3.0, 2.0], [-1.0, 1.0], [4.0, 1.0]]])
    values = tf.contrib.resampler.resampler(numbers(1, 3, 4, 1), points)
    return values, tf.gradients(values, points)
