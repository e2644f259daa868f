"""The MNIST reader of TensorFlow 1's tutorials."""
