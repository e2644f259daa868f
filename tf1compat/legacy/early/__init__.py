"""The names, argument orders and keywords of TensorFlow 0.x and early 1.x."""
