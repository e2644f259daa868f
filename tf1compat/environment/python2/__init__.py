"""Running Python 2 source: translated in memory, with the builtins, imports and division of Python 2."""
