"""Writes the same weights in three formats, in the working folder."""

import collections
import pickle

import numpy as np

weights = {
    "conv": [np.arange(6, dtype="f4").reshape(2, 3).T, np.array([200, -1], ">i2")],
    "ordered": collections.OrderedDict([("rate", np.float64(0.1)), ("byte", np.uint8(200))]),
    "others": ({1}, frozenset([2]), 1j, None, np.array([True]), np.array(["ab"], "U"), np.zeros(0)),
}
np.save("weights.npy", weights)
np.savez_compressed("weights.npz", weights=weights, plain=[1, 2])
with open("weights.pkl", "wb") as file:
    pickle.dump(np.array(weights), file, 0)
