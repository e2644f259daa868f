"""The ResNets and VGG nets that came with slim, with their old variable names."""

import tensorflow as tf

from tf1compat.port.support.initializers import he_initializer, l2_regularizer
from tf1compat.port.support.scopes import current_scope, layer_scope
from tf1compat.port.support.slim import arg_scope, batch_norm, fully_connected, max_pool2d, slim_conv2d, slim_dropout


def resnet_arg_scope(weight_decay=0.0001, batch_norm_decay=0.997, batch_norm_epsilon=1e-5, batch_norm_scale=True):
    norm = {"decay": batch_norm_decay, "epsilon": batch_norm_epsilon, "scale": batch_norm_scale}
    weights = {"weights_regularizer": l2_regularizer(weight_decay), "weights_initializer": he_initializer()}
    with arg_scope([slim_conv2d], normalizer_fn=batch_norm, normalizer_params=norm, **weights):
        with arg_scope([batch_norm], **norm), arg_scope([max_pool2d], padding="SAME") as scope:
            return scope


def _centred_conv2d(inputs, depth, size, stride, rate=1, **options):
    """A convolution whose padding does not depend on the size of the image."""
    if stride == 1:
        return slim_conv2d(inputs, depth, size, rate=rate, **options)
    margin = [(size - 1) * rate // 2, ((size - 1) * rate + 1) // 2]
    padded = tf.pad(inputs, [[0, 0], margin, margin, [0, 0]])
    return slim_conv2d(padded, depth, size, stride, "VALID", rate, **options)


def _bottleneck(inputs, width, stride, rate, version):
    linear = {"activation_fn": None} if version == 1 else {"activation_fn": None, "normalizer_fn": None}
    hidden = inputs if version == 1 else batch_norm(inputs, activation_fn=tf.nn.relu, scope="preact")
    if inputs.shape[-1] == 4 * width:
        shortcut = inputs[:, ::stride, ::stride]
    else:
        shortcut = slim_conv2d(hidden, 4 * width, 1, stride, scope="shortcut", **linear)
    hidden = _centred_conv2d(slim_conv2d(hidden, width, 1, scope="conv1"), width, 3, stride, rate, scope="conv2")
    outputs = shortcut + slim_conv2d(hidden, 4 * width, 1, scope="conv3", **linear)
    return tf.nn.relu(outputs) if version == 1 else outputs


def _resnet(version, lengths):
    name = f"resnet_v{version}_{3 * sum(lengths) + 2}"
    plain = {"activation_fn": None, "normalizer_fn": None}

    def net(inputs, num_classes=None, is_training=True, global_pool=True, output_stride=None, reuse=None, scope=name):
        """Return the output, and a dict with that of each unit and block."""
        ends, reduction, rate = {}, 4, 1
        with layer_scope(scope, reuse=reuse), arg_scope([batch_norm], is_training=is_training):
            hidden = _centred_conv2d(inputs, 64, 7, 2, scope="conv1", **(plain if version == 2 else {}))
            ends[current_scope().path("conv1")] = hidden
            hidden = max_pool2d(hidden, 3)
            for block, length in enumerate(lengths, 1):
                for unit in range(1, length + 1):
                    stride = 2 if unit == length and block < 4 else 1
                    # Once the image is as small as it may get, dilation takes the place of strides.
                    is_dilated = reduction == output_stride
                    with layer_scope(f"block{block}/unit_{unit}/bottleneck_v{version}") as inner:
                        hidden = _bottleneck(hidden, 32 * 2**block, 1 if is_dilated else stride, rate, version)
                    ends[inner.name] = hidden
                    reduction, rate = (reduction, rate * stride) if is_dilated else (reduction * stride, rate)
                ends[current_scope().path(f"block{block}")] = hidden
            hidden = batch_norm(hidden, activation_fn=tf.nn.relu, scope="postnorm") if version == 2 else hidden
            hidden = tf.reduce_mean(hidden, [1, 2], keepdims=True) if global_pool else hidden
            if num_classes is not None:
                hidden = ends[current_scope().path("logits")] = slim_conv2d(
                    hidden, num_classes, 1, scope="logits", **plain
                )
                ends["predictions"] = tf.nn.softmax(hidden)
        return hidden, ends

    return net


resnet_v1_50 = _resnet(1, (3, 4, 6, 3))
resnet_v1_101 = _resnet(1, (3, 4, 23, 3))
resnet_v1_152 = _resnet(1, (3, 8, 36, 3))
resnet_v2_50 = _resnet(2, (3, 4, 6, 3))
resnet_v2_101 = _resnet(2, (3, 4, 23, 3))
resnet_v2_152 = _resnet(2, (3, 8, 36, 3))


def vgg_arg_scope(weight_decay=0.0005):
    with arg_scope([slim_conv2d, fully_connected], weights_regularizer=l2_regularizer(weight_decay)) as scope:
        return scope


def _vgg(lengths):
    name = f"vgg_{sum(lengths) + 3}"

    def net(inputs, num_classes=1000, is_training=True, dropout_keep_prob=0.5, spatial_squeeze=True, scope=name):
        """Return the logits, and a dict with the output of each layer."""
        ends, hidden = {}, inputs

        def end(name, value):
            ends[current_scope().path(name)] = value
            return value

        with layer_scope(scope):
            for block, length in enumerate(lengths, 1):
                for layer in [f"conv{block}/conv{block}_{count}" for count in range(1, length + 1)]:
                    hidden = end(layer, slim_conv2d(hidden, min(32 * 2**block, 512), 3, scope=layer))
                hidden = end(f"pool{block}", max_pool2d(hidden, 2))
            for layer, size in (("fc6", 7), ("fc7", 1)):
                hidden = end(layer, slim_conv2d(hidden, 4096, size, padding="VALID", scope=layer))
                hidden = slim_dropout(hidden, dropout_keep_prob, is_training=is_training)
            hidden = slim_conv2d(hidden, num_classes, 1, activation_fn=None, normalizer_fn=None, scope="fc8")
            return end("fc8", tf.squeeze(hidden, [1, 2]) if spatial_squeeze else hidden), ends

    return net


vgg_16 = _vgg((2, 2, 3, 3, 3))
vgg_19 = _vgg((2, 2, 4, 4, 4))
