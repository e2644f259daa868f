"""Private names and repairs that concern TensorFlow 2 only."""
