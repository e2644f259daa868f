"""One module per part of the old API, each with a list `BLOCKS`. They hold strings, and import nothing heavy."""
