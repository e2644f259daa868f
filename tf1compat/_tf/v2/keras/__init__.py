"""Undoing what changed in Keras between 1.15 and tf-keras, for as long as a TF1 graph is built."""


def repair() -> None:
    from tf1compat._tf.v2.keras import formulas, images, layers, notices, signatures  # noqa: F401
