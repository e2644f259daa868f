"""`python -m port_test` prints what the test finds, as JSON."""

import json

from tf1compat.port.proof.check.running import run_all

if __name__ == "__main__":
    print(json.dumps(run_all()))
