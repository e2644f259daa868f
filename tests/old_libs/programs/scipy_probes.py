"""Calls whose results have changed since SciPy 1.2."""

import numpy as np
import scipy
from scipy import integrate, linalg, misc, optimize, sparse, special, stats
from scipy.ndimage.filters import *
from scipy.spatial import distance

VALUES = np.random.RandomState(0).rand(4, 6)
LABELS = np.array([[1, 2, 2], [3, 2, 1], [3, 1, 1]])


def simpsons_rule():
    points = np.cumsum(VALUES[0])
    by_end = [integrate.simps(VALUES, points, even=even) for even in ("avg", "first", "last")]
    return by_end, [integrate.simps(VALUES[:count], dx=2, axis=0) for count in (2, 3, 4)]


def derivatives():
    return [misc.derivative(np.power, 1.5, 0.5, n, (5,), order) for n, order in ((1, 3), (2, 5), (3, 7))]


def incomplete_beta():
    return special.betainc(np.float32([0, 1, 2]), np.float32([1, 0, 3]), np.float32(0.5)), special.betainc(2, 3, 0.5)


def modes():
    return stats.mode([1, 2, 2]), stats.mode(LABELS, 1), stats.mode(LABELS, None), stats.mode(["a", "b", "b"])


def ranks():
    return [stats.rankdata([2, np.nan, 0, 2, np.nan], method) for method in ("average", "min", "dense", "ordinal")]


def distances_of_rows():
    return distance.cosine(VALUES[:1], VALUES[1:2]), float(distance.euclidean(1, 3))


def some_eigenvalues():
    return linalg.eigh(VALUES.dot(VALUES.T), eigvals=(0, 1))[0]


def minimizing_from_a_matrix():
    return optimize.minimize(lambda x: (x**2).sum(), LABELS).x.shape


def sparse_attributes():
    return sparse.csr_matrix(LABELS).A, sparse.coo_matrix(LABELS * 1j).H.A


def names_from_elsewhere():
    return scipy.rand(2), scipy.sqrt(-4), scipy.mat([1]), maximum_filter(LABELS, 2)
