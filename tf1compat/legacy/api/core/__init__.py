"""The names that are directly in `tf`."""
