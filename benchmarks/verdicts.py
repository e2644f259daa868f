"""The two error rates of `tf1compat compare`: false alarms on unchanged models, and seeded faults that it misses.

Each model in `verdict_models.py` is recorded several times on real TensorFlow 1.15, and compared here each time. Its
last recording is also compared with the model under each fault.
"""

import argparse
import concurrent.futures
import os
import subprocess
import sys
import tempfile
from pathlib import Path

SCRIPT = Path(__file__).with_name("verdict_models.py")
MODELS = (
    *("wide_convnet", "residual", "language_model", "bidirectional_gru", "mlp", "convnet", "dcgan"),
    *("wasserstein_gan", "dqn", "ddpg", "queues", "dataset", "estimator", "keras"),
)
FAULTS = {
    "gradient": "a custom gradient is 1% too large",
    "override": "the override of that gradient is lost",
    "initializer": "an initializer's deviation is 10% too large",
    "input": "the input is divided by 250, not by 255",
    "update": "an update op does not run",
}


def tf1compat(folder, *arguments, fault=""):
    command = [sys.executable, "-m", "tf1compat", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=dict(os.environ, FAULT=fault), capture_output=True, text=True)


def try_model(model, options):
    """Return the exit statuses of its comparisons: those without a fault, and one for each fault."""

    def compare(fault, expected):
        done = tf1compat(folder, "compare", "run.rec", SCRIPT, model, fault=fault)
        if done.returncode != expected:
            print(f"{model} {fault}: status {done.returncode}\n{done.stdout[-1500:]}{done.stderr[-1500:]}", flush=True)
        return done.returncode

    clean = []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(options.times):
            tf1compat(folder, "record", "--python", options.python, "-o", "run.rec", SCRIPT, model).check_returncode()
            clean.append(compare("", 0))
        faulty = [compare(fault, 1) for fault in FAULTS]
    print(f"{model:18} unchanged: {clean}  with faults: {faulty}", flush=True)
    return clean, faulty


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=os.path.abspath, help="a Python that has TensorFlow 1.15")
    parser.add_argument("models", nargs="*", default=MODELS)
    parser.add_argument("--times", type=int, default=5, help="recordings of each model (default: %(default)s)")
    options = parser.parse_args()
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda model: try_model(model, options), options.models))
    clean, faulty = ([status for result in results for status in result[part]] for part in (0, 1))
    print(f"False alarms: {clean.count(1)} of {len(clean)}. No verdict: {sum(status > 1 for status in clean)}.")
    print(f"Faults caught: {faulty.count(1)} of {len(faulty)}.")
    return int(any(clean) or set(faulty) != {1})


if __name__ == "__main__":
    sys.exit(main())
