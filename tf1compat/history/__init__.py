"""What each old release had, as surveyed in the releases themselves by `tools/`. It does not import TensorFlow."""
