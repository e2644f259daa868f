"""NumPy as it was in 1.16 to 1.18. A function whose first parameter is `real` is a wrapper of `table.WRAPPED`."""
