"""The two-dimensional base classes of convolutional RNNs, which programs extend. Today they take a rank first."""

from typing import Any

from tf1compat._tf.v2.keras import ConvLSTMCell, ConvRNN


class ConvRNN2D(ConvRNN):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(2, *args, **kwargs)


class ConvLSTM2DCell(ConvLSTMCell):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(2, *args, **kwargs)
