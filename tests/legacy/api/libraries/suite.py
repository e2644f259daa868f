"""Small uses of RNN cells, `tf.layers`, slim, Keras, estimators and `contrib.learn`.

A scenario in programs/ returns numbers, text and containers of them.
"""

from pathlib import Path

from tests.legacy.api.libraries import programs
from tests.oracles.answers import plain
from tests.oracles.suites import Files, modules_in, scenarios_in

HERE = Path(__file__).parent


def _observe(tf, function):
    return plain(function(tf), digits=7)


SCENARIOS = [
    suite for topic, module in modules_in(programs).items() for suite in scenarios_in(module, HERE, topic, _observe)
]
VOCABULARY = Files(HERE, "scripts/vocabulary.py", name="saved_vocabulary")
SUITES = [*SCENARIOS, VOCABULARY]
