"""The ops that old TensorFlow built for each call: their types, names, number and gradients.

Overrides go by an op's type, old code finds tensors by name, and seeds go by the number of ops.
"""
