"""Small uses of `tf.contrib`, and whole seeded models.

A scenario in programs/ builds a graph and returns any structure of tensors and plain values, or a function of the
session that returns values. observation.py notes what it computes. Those in seeded/ are built but not run, for
op_counts.py.
"""

import functools
from pathlib import Path

from tests.legacy.api.contrib import observation, op_counts, programs, seeded
from tests.oracles.suites import Script, modules_in, scenarios_in

HERE = Path(__file__).parent

SCENARIOS, OP_COUNTS = [], []
for topic, module in modules_in(programs).items():
    # Op counts are kept for 1.15 alone. The graph editor builds what it is told to, and the last three keep none.
    is_seeded = not topic.startswith("release_") and topic not in ("graph_editor", "compression", "factoring", "flows")
    SCENARIOS += scenarios_in(module, HERE, topic, functools.partial(observation.observe, seeded=is_seeded))
for topic, module in modules_in(seeded).items():
    OP_COUNTS += scenarios_in(module, HERE, f"op_counts_{topic}", op_counts.observe)
SEEDED_MODELS = Script(HERE, "scripts/seeded_models.py")
SUITES = [*SCENARIOS, *OP_COUNTS, SEEDED_MODELS]
