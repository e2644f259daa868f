from tests.oracles.suites import scenario


def _images(given, channels=2):
    return given.rows(4, 4, channels)


def _tags(given):
    return given.fed([1, 0])


@scenario(
    batch_norm=lambda layers, given: layers.batch_norm(given.rows(3), scale=True, updates_collections=None),
    batch_norm_at_test=lambda layers, given: layers.batch_norm(given.rows(3), is_training=False),
    batch_norm_unfused=lambda layers, given: layers.batch_norm(given.sequences(3), is_training=given.fed(True, 0)),
    batch_norm_debiased=lambda layers, given: layers.batch_norm(_images(given), zero_debias_moving_mean=True),
    renorm=lambda layers, given: layers.batch_norm(given.rows(3), renorm=True),
    instance_norm=lambda layers, given: layers.instance_norm(_images(given)),
    group_norm=lambda layers, given: layers.group_norm(_images(given), 2),
    separable=lambda layers, given: layers.separable_conv2d(_images(given), 2, 3, 1),
    depthwise=lambda layers, given: layers.separable_conv2d(_images(given), None, 3, 1, rate=2),
    dilated=lambda layers, given: layers.conv2d(_images(given), 2, 3, rate=2),
    conv1d=lambda layers, given: layers.conv1d(given.sequences(3), 2, 2),
    conv3d=lambda layers, given: layers.conv3d(given.rows(2, 2, 2, 1), 2, 2),
    in_plane=lambda layers, given: layers.conv2d_in_plane(_images(given), 2),
    dense_over_time=lambda layers, given: layers.fully_connected(given.sequences(3), 2),
    dropout=lambda layers, given: layers.dropout(given.rows(3), given.fed(0.5, 0), is_training=given.fed(True, 0)),
    bias_add=lambda layers, given: layers.bias_add(given.rows(3)),
    softmax=lambda layers, given: layers.softmax(given.sequences(3)),
    spatial_softmax=lambda layers, given: layers.spatial_softmax(_images(given)),
    maxout=lambda layers, given: layers.maxout(given.rows(4), 2),
    one_hot=lambda layers, given: layers.one_hot_encoding(_tags(given), 3),
    unit_norm=lambda layers, given: layers.unit_norm(given.rows(3), 1),
    scale_gradient=lambda layers, given: layers.scale_gradient(given.rows(3), 0.5),
    regularizer=lambda layers, given: layers.apply_regularization(layers.l1_l2_regularizer(), [given.rows(3)]),
    embed=lambda layers, given: layers.embed_sequence(given.ids(), 3, 2),
    embed_unique=lambda layers, given: layers.embed_sequence(given.ids(), 3, 2, unique=True),
    bag_of_words=lambda layers, given: layers.bow_encoder(given.ids(), 3, 2),
    dense_bag_of_words=lambda layers, given: layers.bow_encoder(given.ids(), 3, 2, sparse_lookup=False),
)
def layer(tf, given, call):
    return call(tf.contrib.layers, given)


@scenario(
    optimize_loss=lambda tf, loss, step: tf.contrib.layers.optimize_loss(
        loss, step, 0.1, "Adam", 0.1, clip_gradients=1.0
    ),
    create_train_op=lambda tf, loss, step: tf.contrib.slim.learning.create_train_op(
        loss, tf.train.GradientDescentOptimizer(0.1), clip_gradient_norm=1.0
    ),
)
def training(tf, given, make):
    loss = tf.reduce_sum(tf.contrib.layers.linear(given.rows(3), 1))
    return make(tf, loss, tf.contrib.framework.get_or_create_global_step()).op


@scenario(
    softmax=lambda losses, given: losses.softmax_cross_entropy(given.rows(3), given.rows(3), label_smoothing=0.1),
    sparse=lambda losses, given: losses.sparse_softmax_cross_entropy(given.rows(3), _tags(given), given.rows()),
    sigmoid=lambda losses, given: losses.sigmoid_cross_entropy(given.rows(3), given.rows(3)),
    squares=lambda losses, given: (losses.mean_squared_error(given.rows(3), given.rows(3)), losses.get_total_loss()),
    triplet=lambda losses, given: losses.metric_learning.triplet_semihard_loss(_tags(given), given.rows(3)),
)
def loss(tf, given, call):
    return call(tf.contrib.losses, given)


@scenario(
    accuracy=lambda metrics, given: metrics.accuracy(_tags(given), _tags(given)),
    streaming_accuracy=lambda metrics, given: metrics.streaming_accuracy(_tags(given), _tags(given)),
    auc=lambda metrics, given: metrics.streaming_auc(given.rows(), _tags(given)),
    correlation=lambda metrics, given: metrics.streaming_pearson_correlation(given.rows(), given.rows()),
    recall_at_k=lambda metrics, given: metrics.streaming_recall_at_k(given.rows(3), _tags(given), 2),
)
def metric(tf, given, call):
    return [tf.stop_gradient(part) for part in tf.nest.flatten(call(tf.contrib.metrics, given))]


@scenario(
    with_shape=lambda framework, given: framework.with_shape([2, 3], given.rows(3)),
    with_same_shape=lambda framework, given: framework.with_same_shape(given.rows(3), given.rows(3)),
    reduce_sum_n=lambda framework, given: framework.reduce_sum_n([given.rows(3), given.rows()]),
    sum_of_one=lambda framework, given: framework.reduce_sum_n([given.rows(3)]),
    zero_initializer=lambda framework, given: framework.zero_initializer(framework.model_variable("v", [40, 40])).op,
)
def framework(tf, given, call):
    return call(tf.contrib.framework, given)
