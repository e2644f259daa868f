"""Undoing what changed in Keras between 1.15 and tf-keras, while TF1 behaviour is on."""


def repair() -> None:
    from tf1compat._tf.v2.keras import formulas, images, layers, notices, signatures  # noqa: F401
