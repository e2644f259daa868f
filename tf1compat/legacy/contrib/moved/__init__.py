"""What the blocks that moved into TensorFlow proper left behind, or took under another signature."""
