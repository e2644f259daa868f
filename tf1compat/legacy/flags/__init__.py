"""`tf.flags`, which was argparse until 1.4 and has been absl since."""
