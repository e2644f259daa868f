"""`python -m tests.oracles.worker FOLDER SUITE` runs a suite of scenarios in an oracle and prints the answers."""

import json
import sys
from pathlib import Path

from tests.oracles.suites import declared_in


def main(folder, wanted):
    sys.modules["tf1compat"] = None  # Importing it now fails, so no answer can pass through it.
    import tensorflow as tf

    (suite,) = [suite for suite in declared_in(Path(folder)) if str(suite) == wanted]
    found = {}
    for name, function in suite.functions.items():
        try:
            with tf.Graph().as_default():
                found[name] = function(tf)
        except Exception as error:
            print(f"TensorFlow {suite.oracle} cannot run {name}: {error!r:.200}", file=sys.stderr)
            if not suite.may_fail:
                raise
    print("\n" + json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
