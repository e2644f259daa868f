"""Flags that can be read before `app.run` has parsed them, and hyperparameters."""

import sys

from absl import flags


class _ParsedOnFirstUse:
    def __getattr__(self, name):
        if not flags.FLAGS.is_parsed():
            flags.FLAGS(sys.argv, known_only=True)
        return getattr(flags.FLAGS, name)

    def __setattr__(self, name, value):
        setattr(flags.FLAGS, name, value)


FLAGS = _ParsedOnFirstUse()
