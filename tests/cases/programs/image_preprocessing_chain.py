# oracle: 1.15
# An evaluation input pipeline: JPEG bytes, decode, crop, every resize method, and standardisation.
import json

import numpy as np
import tensorflow as tf

rows, columns = np.mgrid[:21, :30]
picture = np.stack([rows * 12, columns * 8, (rows * columns) % 256], -1).astype(np.uint8)
decoded = tf.image.decode_jpeg(tf.image.encode_jpeg(picture, quality=80), channels=3)
floats = tf.image.convert_image_dtype(decoded, tf.float32)
steps = {
    "decoded": decoded,
    "central": tf.image.resize_bilinear(tf.image.central_crop(floats, 0.875)[None], [8, 8], align_corners=False),
    "padded": tf.image.resize_image_with_pad(floats, 10, 10),
    "aspect": tf.image.resize_images(floats, [9, 9], preserve_aspect_ratio=True),
    "standard_float": tf.image.per_image_standardization(tf.to_float(decoded)),
    "standard_uint8": tf.image.per_image_standardization(decoded),
    "grey": tf.image.rgb_to_grayscale(decoded),
    "brighter": tf.image.adjust_brightness(decoded, 0.2),
    "gamma": tf.image.adjust_gamma(floats, 0.7),
    "requantised": tf.image.adjust_jpeg_quality(floats, 40),
    "back_to_bytes": tf.image.convert_image_dtype(tf.image.resize_images(floats, [7, 11]), tf.uint8),
}
for method in ["BILINEAR", "NEAREST_NEIGHBOR", "BICUBIC", "AREA"]:
    for corners in [False, True]:
        steps["%s %s" % (method, corners)] = tf.image.resize_images(
            decoded, [13, 47], getattr(tf.image.ResizeMethod, method), corners
        )
with tf.Session() as sess:
    results = sess.run(steps)
print(
    json.dumps(
        {
            name: [str(a.dtype), list(a.shape), float(np.abs(a.astype("d")).mean()), float(a.astype("d").std())]
            for name, a in results.items()
        }
    )
)
