"""One file or folder for each module of the old API."""
