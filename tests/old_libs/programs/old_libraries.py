import collections
import fractions
import imp
import inspect
import json
import random
import time
import warnings
from collections import Iterable, OrderedDict

import numpy as np
import scipy.misc
from numpy import product
from scipy.ndimage.filters import uniform_filter
from scipy.sparse.linalg.eigen.arpack import eigsh

warnings.simplefilter("ignore")
answers = {}
with open("settings.cfg", "w") as settings:
    settings.write("rate = 3")
answers["standard"] = [
    isinstance([], Iterable) and isinstance(OrderedDict(), collections.Mapping),
    inspect.getargspec(lambda a, b=1, *c: 0),
    time.clock() > 0,
    fractions.gcd(4, -6),
    imp.load_source("settings", "settings.cfg").rate,
    random.sample({4}, 1),
    random.randint(2.0, 2.0),
]

np.save("weights.npy", {"w": 1})
ragged = np.array([(np.zeros(3), np.zeros(2))] * 4)
answers["numpy"] = [
    [np.zeros(1, alias).dtype.name for alias in (np.float, np.int, np.bool, np.object, np.float_)],
    [np.Inf > 0, np.NINF < 0, int(product([2, 3])), np.asscalar(np.ones(1)), np.math.factorial(3)],
    [ragged.shape, ragged.dtype.name, np.array([1], copy=False).tolist(), np.cast["int32"](2.5).tolist()],
    np.fromstring(np.arange(3, dtype=np.uint8).tostring(), np.uint8).tolist(),
    np.load("weights.npy").item(),
    np.vstack(row for row in ([1], [2])).tolist(),
    np.linspace(0, 1, 3.0).tolist(),
    np.in1d([[1, 2]], [2]).tolist(),
]

grey = np.random.RandomState(0).randn(5, 6)
colour = np.random.RandomState(1).rand(6, 5, 3)
scipy.misc.imsave("colour.png", colour)
images = [
    scipy.misc.bytescale(grey, high=200, low=10),
    scipy.misc.imread("colour.png"),
    scipy.misc.imread("colour.png", mode="L"),
    scipy.misc.imread("colour.png", flatten=True).round(2),
    scipy.misc.imresize(grey, (3, 4)),
    scipy.misc.imresize(grey, 50, "nearest"),
    scipy.misc.imresize(colour, 1.5, "bicubic"),
    scipy.misc.imresize(grey, (2, 2), mode="F").round(2),
    scipy.misc.imrotate(grey, 30),
    scipy.misc.imfilter(colour, "edge_enhance"),
    scipy.misc.fromimage(scipy.misc.toimage(colour.transpose(2, 0, 1), cmin=0.2, cmax=0.8)),
]
answers["images"] = [[image.dtype.name, image.tolist()] for image in images]
answers["scipy"] = [
    round(float(scipy.misc.logsumexp([0.0, 0.0])), 6),
    uniform_filter(np.array([0.0, 3.0, 0.0]), 3).tolist(),
    round(float(eigsh(np.diag([1.0, 2.0, 5.0]), 1)[0][0]), 6),
]
print(json.dumps(answers, sort_keys=True))
