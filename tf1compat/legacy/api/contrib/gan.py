"""`tf.contrib.gan.eval`: the Inception score and the Fréchet distance, for a classifier that the program supplies."""

from typing import Callable, Optional, Tuple

from tf1compat.aliases import Nested, Shape, Tensor
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count

INCEPTION_DEFAULT_IMAGE_SIZE = 299

Classifier = Callable[[Tensor], Tensor]


@other_op_count
def preprocess_image(
    images: Tensor,
    height: int = INCEPTION_DEFAULT_IMAGE_SIZE,
    width: int = INCEPTION_DEFAULT_IMAGE_SIZE,
    scope: Optional[str] = None,
) -> Tensor:
    if images.shape.ndims == 3:
        return preprocess_image(images[None], height, width, scope)[0]
    with tf1.name_scope(scope, "preprocess"):
        return tf1.image.resize_bilinear(images, [height, width]) / 128 - 1


@other_op_count
def image_grid(input_tensor: Tensor, grid_shape: Shape, image_shape: Shape = (32, 32), num_channels: int = 3) -> Tensor:
    """Lay out a batch of images as one image, row by row."""
    (rows, columns), (height, width) = grid_shape, image_shape
    cells = tf1.reshape(input_tensor, [rows, columns, height, width, num_channels])
    return tf1.reshape(tf1.transpose(cells, [0, 2, 1, 3, 4]), [1, rows * height, columns * width, num_channels])


def get_graph_def_from_disk(filename: str) -> "tf1.GraphDef":
    with tf1.gfile.GFile(filename, "rb") as file:
        return tf1.GraphDef.FromString(file.read())


def run_image_classifier(
    tensor: Tensor, graph_def: "tf1.GraphDef", input_tensor: str, output_tensor: Nested, scope: str = "RunClassifier"
) -> Nested:
    names = tf1.nest.flatten(output_tensor)
    outputs = tf1.import_graph_def(graph_def, {input_tensor: tensor}, names, name=scope)
    return outputs[0] if isinstance(output_tensor, str) else outputs


def classifier_score(images: Tensor, classifier_fn: Classifier, num_batches: int = 1) -> Tensor:
    return classifier_score_from_logits(_classify(images, classifier_fn, num_batches))


@other_op_count
def classifier_score_from_logits(logits: Tensor) -> Tensor:
    """Return the exponential of the mean divergence of each example's prediction from the average prediction."""
    rows = _double_matrix(logits)
    predictions = tf1.nn.softmax(rows)
    log_ratios = tf1.nn.log_softmax(rows) - tf1.log(tf1.reduce_mean(predictions, 0))
    return tf1.cast(tf1.exp(tf1.reduce_mean(tf1.reduce_sum(predictions * log_ratios, 1))), logits.dtype)


def frechet_classifier_distance(
    real_images: Tensor, generated_images: Tensor, classifier_fn: Classifier, num_batches: int = 1
) -> Tensor:
    return frechet_classifier_distance_from_activations(
        _classify(real_images, classifier_fn, num_batches), _classify(generated_images, classifier_fn, num_batches)
    )


@other_op_count
def frechet_classifier_distance_from_activations(real_activations: Tensor, generated_activations: Tensor) -> Tensor:
    """Return the squared Fréchet distance between the Gaussians fitted to the two sets of rows."""
    mean, covariance = _fit_gaussian(real_activations)
    other_mean, other_covariance = _fit_gaussian(generated_activations)
    root = _square_root(covariance)
    spread = tf1.trace(covariance + other_covariance - 2 * _square_root(root @ other_covariance @ root))
    return tf1.cast(tf1.reduce_sum(tf1.square(mean - other_mean)) + spread, real_activations.dtype)


def _classify(images: Tensor, classifier: Classifier, batches: int) -> Tensor:
    """Run the classifier on one batch at a time, to bound the memory."""
    outputs = tf1.map_fn(classifier, tf1.stack(tf1.split(images, batches)), parallel_iterations=1, back_prop=False)
    return tf1.concat(tf1.unstack(outputs), 0)


def _double_matrix(values: Tensor) -> Tensor:
    values.shape.assert_has_rank(2)
    return tf1.cast(values, tf1.float64)


def _fit_gaussian(activations: Tensor) -> Tuple[Tensor, Tensor]:
    rows = _double_matrix(activations)
    mean = tf1.reduce_mean(rows, 0)
    scatter = tf1.matmul(rows - mean, rows - mean, transpose_a=True)
    return mean, scatter / tf1.cast(tf1.shape(rows)[0] - 1, tf1.float64)


def _square_root(symmetric: Tensor) -> Tensor:
    values, left, right = tf1.svd(symmetric)
    # Singular values that are only rounding error would gain weight from a root.
    return tf1.matmul(left * tf1.where(values < 1e-10, values, tf1.sqrt(values)), right, transpose_b=True)
