"""The steps per second of each program in timed/ after `port`, as a ratio to `run`. The two take turns."""

import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROUNDS, STEPS = 3, "60"
OURS = [sys.executable, "-m", "tf1compat"]


def output(command, folder):
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def speed_up(script, folder):
    old = float(output([*OURS, "run", script, STEPS], folder))
    return old / float(output([sys.executable, script, STEPS], Path(folder, "ported")))


if __name__ == "__main__":
    for path in sorted(Path(__file__).with_name("timed").glob("*.py")):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(path, folder)
            output([*OURS, "port", "-o", "ported", path.name, "3"], folder)
            ratios = [speed_up(path.name, folder) for _ in range(ROUNDS)]
        print(f"{path.stem}: {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})", flush=True)
