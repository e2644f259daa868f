"""The time and the peak memory of each command on one script, as ratios to `run`.

Usage: python benchmarks/tools_at_size.py OLD_PYTHON SCRIPT
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def cost(command, folder):
    """Return a command's seconds, and the GB of its largest process."""
    began = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1e6


def main(old_python, path):
    old_python, script, ours = os.path.abspath(old_python), Path(path), [sys.executable, "-m", "tf1compat"]
    commands = {
        "run": [*ours, "run"],
        "verify": [*ours, "verify"],
        "record": [*ours, "record", "--python", old_python, "-o", "run.rec"],
        "compare": [*ours, "compare", "run.rec"],
        "port": [*ours, "port", "-o", "ported"],
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, script.name).write_bytes(script.read_bytes())
        print("| | Seconds | Ratio | GB | Ratio |\n|---|---|---|---|---|")
        costs = {}
        for name, command in [*commands.items(), ("the port", [sys.executable])]:
            seconds, size = costs[name] = cost([*command, script.name], Path(folder, "ported" * (name == "the port")))
            time_ratio, size_ratio = seconds / costs["run"][0], size / costs["run"][1]
            print(f"| {name} | {seconds:.0f} | {time_ratio:.2f} | {size:.2f} | {size_ratio:.2f} |", flush=True)
        print(f"\nThe recording has {Path(folder, 'run.rec').stat().st_size / 1e6:.0f} MB.")


if __name__ == "__main__":
    main(*sys.argv[1:])
