"""`tf1compat explain`: the history of a name of the old API, and the parts of its shim."""
