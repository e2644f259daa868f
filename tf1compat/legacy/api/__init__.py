"""One file or folder for each module of the old API, with its rows, old signatures and old ops."""
