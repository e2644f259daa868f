"""Real TensorFlow 1.15, the official recipe and tf1compat, taking turns on the same programs.

Each figure is the median of the rounds' ratios to the peer, with the lowest and highest in brackets.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
MODELS = ["tiny", "mlp", "conv", "lstm64", "lstm256"]
REAL_MODELS = ["resnet50", "bert", "estimator", "agent"]


def run(command):
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, env={**os.environ, "MPLBACKEND": "Agg"}
        )
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return done.stdout


def workloads(runner, *names):
    return json.loads(run([*runner, str(HERE / "workloads.py"), *names]).splitlines()[-1])


def one_round(runner, script):
    began = time.time()
    measured = workloads(runner, "first_run", "building", *MODELS, "peak_mib", *REAL_MODELS)
    measured["first_run"] -= began
    measured["geometric mean"] = float(np.exp(np.mean([np.log(measured[name]) for name in MODELS])))
    began = time.perf_counter()
    run([*runner, *script])
    measured["whole script"] = time.perf_counter() - began
    return measured


def print_table(title, rounds, peer, names):
    others = [runner for runner in rounds if runner != peer]
    print(f"\n{title}\n\n| | {peer} | {' | '.join(others)} |\n{'|---' * (len(others) + 2)}|")
    for name in names:
        cells = [f"{statistics.median(it[name] for it in rounds[peer]):.4g}"]
        for runner in others:
            ratios = [ours[name] / theirs[name] for ours, theirs in zip(rounds[runner], rounds[peer]) if ours[name]]
            cells.append(f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})" if ratios else "-")
        print(f"| {name} | {' | '.join(cells)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tf1", default=HERE.parent / ".tox/tf115/bin/python", help="a Python with TensorFlow 1.15")
    parser.add_argument("--script", required=True, help="a TF1 script, and its arguments, to time from start to end")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--memory", action="store_true", help="also run a million steps, and 10,000 fetch lists")
    options = parser.parse_args()
    path, *arguments = shlex.split(options.script)
    ours = [sys.executable, "-m", "tf1compat", "run"]
    runners = {
        "real 1.15": [os.path.abspath(options.tf1)],
        "recipe": [sys.executable, str(HERE / "recipe.py")],
        "tf1compat": ours,
        "--fast": [*ours, "--fast"],
    }
    rounds = {name: [] for name in runners}
    for _ in range(options.rounds):
        for name, runner in runners.items():
            rounds[name].append(one_round(runner, [os.path.abspath(path), *arguments]))
    print_table("Steps per second; higher is better", rounds, "real 1.15", [*MODELS, "geometric mean", *REAL_MODELS])
    costs = ["first_run", "building", "whole script", "peak_mib"]
    print_table("Seconds and MiB; lower is better", rounds, "real 1.15", costs)
    if options.memory:
        print("\nMiB of growth after the first tenth\n")
        print("a million steps, tf1compat:", workloads(ours, "million_steps")["million_steps"])
        for name in ("recipe", "tf1compat"):
            print(f"10,000 fetch lists, {name}:", workloads(runners[name], "fetch_lists")["fetch_lists"])


if __name__ == "__main__":
    main()
