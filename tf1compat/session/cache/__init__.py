"""The fast path of `Session.run`, through cached callables.

TensorFlow checks and converts the fetches and feeds anew on every call, which is most of a small step. The cache does
that once for each signature. It leaves whatever is unusual, errors in the arguments included, to TensorFlow's `run`.
"""
