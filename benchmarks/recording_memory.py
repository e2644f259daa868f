"""The peak memory of `tf1compat record` and `compare` at some number of steps and at ten times as many.

The model is an MLP with dropout, trained by Adam on new data at each step. Each figure is the peak
resident size of one fresh process; `tf1compat run` on the same script is the peer.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

LIMIT = 1.05
SCRIPT = """
import sys
import numpy as np
import tensorflow as tf

x, y = tf.placeholder(tf.float32, [None, 256]), tf.placeholder(tf.float32, [None, 1])
hidden = tf.nn.dropout(tf.nn.relu(tf.matmul(x, tf.get_variable("first", [256, 64]))), 0.8)
loss = tf.reduce_mean((tf.matmul(hidden, tf.get_variable("second", [64, 1])) - y) ** 2)
train = tf.train.AdamOptimizer().minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(int(sys.argv[1])):
        batch = np.random.randn(64, 256)
        sess.run([train, loss], {x: batch, y: batch[:, :1]})
"""


def peak_megabytes(*arguments):
    command = [sys.executable, "-m", "tf1compat", *map(str, arguments)]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=100, help="the smaller number of steps (default: %(default)s)")
    fewer = parser.parse_args().steps
    sizes = {"run": [], "record": [], "compare": [], "the file": []}
    with tempfile.TemporaryDirectory() as folder:
        script, recording = Path(folder, "train.py"), Path(folder, "run.rec")
        script.write_text(SCRIPT)
        for steps in (fewer, 10 * fewer):
            sizes["run"].append(peak_megabytes("run", script, steps))
            sizes["record"].append(peak_megabytes("record", "-o", recording, "--steps", steps, script, steps))
            sizes["compare"].append(peak_megabytes("compare", recording, script, steps))
            sizes["the file"].append(recording.stat().st_size / 1e6)
    print(f"{'MB':10}{fewer:>6} steps{10 * fewer:>6} steps   ratio")
    for name, (small, large) in sizes.items():
        print(f"{name:10}{small:12.0f}{large:12.0f}{large / small:8.3f}")
    return int(any(sizes[name][1] > LIMIT * sizes[name][0] for name in ("record", "compare")))


if __name__ == "__main__":
    sys.exit(main())
