"""Calls whose results have changed since NumPy 1.16."""

import collections
import copy
import io
import math
import pickle

import numpy as np

RAGGED = [[1, 2], [3], [4, 5, 6]]
WEIGHTS = [np.ones(2), np.arange(3.0)]
MIXED = [2.0, np.ones(1)]
SINGLE = np.float32([0.1, 0.2, 0.7])
PIXELS = np.uint8([200, 100, 250])
TIES = np.random.RandomState(0).randint(0, 4, 40)
SCORES = np.random.RandomState(0).rand(300)


def _grid():
    return np.arange(12).reshape(3, 4)


def _star_import(module):
    names = {"__name__": "__main__"}
    exec("from %s import *" % module, names)
    return names


def scalar_arithmetic():
    return (
        0.0 + SINGLE[0],
        SINGLE * np.sqrt(2),
        sum(PIXELS),
        PIXELS * 256,
        PIXELS * -1,
        np.where(PIXELS > 150, PIXELS, -1),
    )


def array_of_one_element_as_number():
    history = np.zeros(2)
    history[0] = np.ones(1)
    return float(np.ones(1)), "%.2f" % np.ones((1, 1)), math.sqrt(np.ones(1)), history, bool(np.zeros(0))


def built_in_round():
    return round(np.float64(2.5)), str(round(np.float32(2.6))), round(np.float64("nan")), round(SINGLE[2], 1)


def printing():
    np.set_printoptions(precision=3)
    return str([SINGLE[0], np.int64(3), np.True_, np.str_("a")]), "%r" % SINGLE[1], str([SINGLE[0], SINGLE / 3])


def aliases_of_built_in_types():
    return np.bool is bool, np.long is int, np.float is float


def star_imports():
    built_in = ["abs", "bool", "float", "int", "max", "min", "pow", "round", "signal", "str", "sum", "zeros"]
    return [[name for name in built_in if name in _star_import(module)] for module in ("numpy", "scipy")]


def ragged_conversions():
    return [convert(RAGGED) for convert in (np.array, np.asarray, np.asanyarray, np.shape, np.copy, np.zeros_like)]


def ragged_in_another_sequence():
    return np.array(collections.deque([(np.ones(2), 1, False)] * 2), copy=False)


def ragged_rearranged():
    return np.array_split(RAGGED, 2), np.delete(RAGGED, 0), np.take(RAGGED, [2]), np.reshape(RAGGED, (3, 1))


def ragged_joined():
    joins = (np.concatenate, np.vstack, np.hstack, np.stack, np.column_stack)
    return [join([RAGGED, RAGGED]) for join in joins], np.concatenate(RAGGED), np.append(RAGGED, [[7], []])


def ragged_arithmetic():
    return np.mean([WEIGHTS, WEIGHTS], axis=0), np.add(WEIGHTS, WEIGHTS), np.divide(WEIGHTS, 2), np.sum(RAGGED)


def ragged_compared():
    return np.array_equal(RAGGED, copy.deepcopy(RAGGED)), np.unique(RAGGED)


def ragged_drawn():
    generator = np.random.RandomState(0)
    return [(source.permutation(RAGGED), source.choice(RAGGED, 2)) for source in (np.random, generator)]


def ragged_saved():
    file = io.BytesIO()
    np.savez(file, plain=[1], rows=RAGGED)
    file.seek(0)
    return sorted(np.load(file).items())


def numbers_among_arrays():
    return np.array(MIXED), np.array(MIXED, np.float32), np.asarray([MIXED, MIXED], int), np.mean(MIXED)


def joining_iterators():
    return [join(row for row in ([1], [2])) for join in (np.vstack, np.hstack, np.row_stack, np.column_stack)]


def indexing_by_lists():
    grid, rows, columns = _grid(), np.array([0, 1]), [1, 2]
    return grid[[rows, columns]], grid[[rows]], grid[list(zip((0, 1), (2, 3)))], grid[[0, 2]], grid[[rows, 1]]


def indexing_by_a_built_list():
    index = [slice(None)] * 2
    index[1] = slice(1, 2)
    return _grid()[index], _grid()[np.meshgrid([0, 1], [2, 3])]


def indexing_by_a_list_from_elsewhere():
    def diagonal():
        return [[0, 1], [0, 1]]

    def pick(values, where):
        return values[where]

    found = diagonal()
    return pick(_grid(), found), _grid()[found], _grid()[diagonal()], pick(_grid(), 1), pick({1: 2}, 1)


def indexing_by_a_long_list():
    return _grid()[[[0]] * 32].shape


def indexing_what_is_no_array():
    class Echo:
        def __getitem__(self, index):
            return type(index).__name__

    return Echo()[[[0], [1]]], np.zeros(1, "i4,f4,i2")[["f0", "f2"]].dtype.names


def assigning_by_lists():
    grid = _grid()
    grid[[[0, 1], [1, 2]]] = -1
    grid[[[2], [3]]] += 100
    return grid


def comparing_with_a_list():
    return SINGLE == [], SINGLE != [], _grid() == [1, 2], PIXELS == [200, 0, 0], RAGGED == []


def order_of_ties():
    dtypes = ("f4", "f8", "i2", "i4", "i8", "u1", "u4")
    return [np.argsort(TIES.astype(dtype)) for dtype in dtypes], np.argsort(list(TIES[:10] / 2))


def order_of_ties_by_method():
    return (-TIES).argsort(), TIES.reshape(20, 2).argsort(axis=0), TIES.argsort(kind="mergesort")


def order_of_large_integers():
    return np.argsort(np.int64([2**62 + 1, 2**62, 2**62 + 2]))


def order_in_a_partition():
    in_place = SCORES.copy()
    in_place.partition(50)
    picked = np.argpartition(TIES, -5), SCORES.astype("f4").argpartition(50), np.partition(SCORES, 50), in_place
    return [order[:20] for order in picked]


def random_streams():
    random = np.random
    draws = random.rand(2), random.randn(2), random.randint(0, 9, 3), random.choice(3, 4, p=SINGLE)
    return draws, random.permutation(6), random.binomial(90, 0.3), random.beta(0.2, 0.2), random.dirichlet([0.1, 2])


def deleting():
    return [np.delete(SINGLE, index) for index in (-1, [0, -1], [1, 7], [1.0], SINGLE > 0.5, slice(1), [])]


def expanding_past_the_end():
    return np.expand_dims(_grid(), 3).shape, np.expand_dims(_grid(), axis=-1).shape


def histograms():
    unequal = np.histogram(SINGLE, [0, 0.15, 1], normed=True)
    return unequal, np.histogram(TIES, "auto"), np.histogram2d(TIES, TIES, 2, normed=True)


def families_of_dtypes():
    families = (float, int, "float", np.float64, np.dtype("f8"), np.floating, bool, str)
    return [[np.issubdtype(dtype, family) for family in families] for dtype in ("f4", "i4", "u1", "?", "S1")]


def linear_algebra():
    stacked = np.linalg.solve([2 * np.eye(2), np.eye(2)], np.ones((2, 2)))
    return stacked, np.linalg.lstsq(np.diag([1, 5e-16, 1]), np.ones(3))[2]


def fourier_transforms():
    return np.fft.rfft(SINGLE), np.fft.fft2(_grid().astype("f4")), np.fft.irfft(SINGLE.astype("c8"))


def rounding_integers():
    return np.ceil(7 // 2), np.floor(_grid()), np.trunc(PIXELS), np.fix([1]), np.floor(SINGLE)


def even_spacing():
    integers = np.linspace(-3, 3, 5, dtype=int)
    return integers, np.linspace(SINGLE[0], SINGLE[2], 3.0, retstep=True), np.logspace(0, 1, 3.0)


def percentiles():
    narrow = np.int8([-100, 100])
    return np.percentile(narrow, 30), np.percentile(narrow, 30, interpolation="lower"), np.percentile([True, False], 30)


def unique_values():
    return np.unique([np.nan, 1, np.nan]), np.unique(_grid() % 3, return_inverse=True, return_counts=True)


def renamed_keywords():
    return np.unravel_index(5, dims=(3, 4)), np.reshape(a=SINGLE, newshape=(3, 1))


def removed_methods():
    grid = _grid()
    grid.itemset(5, -1)
    grid.itemset((0, 1), -2)
    grid.itemset(2, 3, -3)
    return grid, grid.ptp(0), np.int16([1]).newbyteorder().tolist(), PIXELS.tostring()


def reading_text():
    with open("labels.txt", "w") as file:
        file.write("n01 tench, Tinca\nn02 goldfish, carp\n")
    labels = [np.loadtxt("labels.txt", str, delimiter=delimiter).tolist() for delimiter in ("\n", ", ")]
    converted = np.loadtxt(["a 2"], converters={0: {b"a": 7}.get})
    return labels, converted, np.genfromtxt(["a 1", "b 2"], None, unpack=True).tolist()


def functions_as_objects():
    copies = pickle.loads(pickle.dumps(np.mean)), copy.deepcopy(np.mean)
    return [function is np.mean for function in copies], isinstance(np.add, np.ufunc), np.add.reduce([1, 2])


def patching_and_restoring():
    original = np.argsort
    np.argsort = lambda keys: original(keys)[::-1]
    patched = np.argsort(TIES)
    np.argsort = original
    return patched, np.argsort(TIES)
