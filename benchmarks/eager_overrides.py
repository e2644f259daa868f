"""What gradient_override_map costs each eager op, inside a block and outside.

Each figure is the median of the rounds' ratios to the same op in stock TensorFlow, with the quartiles in
brackets. Within a round the three conditions take turns, and times are this thread's CPU time.
"""

import argparse
import contextlib
import statistics
import time

import tensorflow as tf
from tensorflow.python.eager import execute

STOCK = {name: getattr(execute, name) for name in ("execute", "record_gradient", "must_record_gradient")}

import tf1compat  # noqa: E402 (after the stock functions are saved)
import tf1compat.v1  # noqa: E402

LIMITS = {"outside": 1.02, "inside": 1.25}
X = tf.constant([1.0, -2.0, 3.0])
OPS = {
    "op that the map names": lambda: tf.nn.relu(X),
    "other op": lambda: tf.nn.elu(X),
    "op off the fast path": lambda: tf.raw_ops.Pack(values=[X, [1.0, 2.0, 3.0]]),
}


@contextlib.contextmanager
def stock():
    """Takes out the hooks that the first block left on the path of eager ops."""
    hooks = {name: getattr(execute, name) for name in STOCK}
    vars(execute).update(STOCK)
    yield
    vars(execute).update(hooks)


@contextlib.contextmanager
def inside():
    with tf1compat.gradient_override_map({"Relu": "Identity"}):
        tf.nn.relu(X)
        yield


CONDITIONS = {"stock": stock, "outside": contextlib.nullcontext, "inside": inside}


def seconds_per_op(op, condition, taped, count):
    with CONDITIONS[condition](), tf.GradientTape() if taped else contextlib.nullcontext() as tape:
        if taped:
            tape.watch(X)
        began = time.thread_time()
        for _ in range(count):
            op()
        return (time.thread_time() - began) / count


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=150)
    parser.add_argument("--ops", type=int, default=100, help="ops in one measurement")
    options = parser.parse_args()
    with inside():
        pass

    print(f"TensorFlow {tf.__version__}; limits: {LIMITS}")
    print(f"{'':38}{'stock, µs':>10}{'outside':>22}{'inside':>22}")
    names, too_slow = list(CONDITIONS), False
    for taped in (True, False):
        for label, op in OPS.items():
            rounds = [
                {name: seconds_per_op(op, name, taped, options.ops) for name in names[turn % 3 :] + names[: turn % 3]}
                for turn in range(options.rounds)
            ]
            row = f"{label + (', under a tape' if taped else ''):38}"
            row += f"{1e6 * statistics.median(times['stock'] for times in rounds):10.1f}"
            for name, limit in LIMITS.items():
                low, median, high = statistics.quantiles([times[name] / times["stock"] for times in rounds])
                row += f"{median:.2f} [{low:.2f}, {high:.2f}]".rjust(22)
                too_slow |= median > limit
            print(row)
    return int(too_slow)


if __name__ == "__main__":
    raise SystemExit(main())
