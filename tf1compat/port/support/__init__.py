"""Source for the support module of a port. It needs only TensorFlow 2, Keras 3, NumPy and absl."""
